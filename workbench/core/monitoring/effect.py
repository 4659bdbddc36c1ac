"""How far does a column's drift move the model's score?

The new rows are scored twice: as they are, and with the column put back to its old distribution. That needs only the
model and the column's counts, so it works without the training rows.
"""

from dataclasses import replace

import numpy as np

from workbench.core.base import Floats, Progress
from workbench.core.features import OTHER
from workbench.core.monitoring.drift import Drift, Profile
from workbench.core.scoring import Scorer
from workbench.core.table import Column, ColumnType, Table

_ROWS, _MOST_WEIGHED = 500, 100
_SUREST = 1e-6


def with_effects(
    scorer: Scorer, profiles: tuple[Profile, ...], drifts: list[Drift], table: Table, progress: Progress
) -> list[Drift]:
    """Each column that has moved gets the mean change that this makes to a case's score, in standard deviations."""
    moved = sorted((each for each in drifts if each.verdict != "stable"), key=lambda each: -each.psi)
    if not moved:
        return drifts
    random = np.random.default_rng(0)
    sample = table.take(random.choice(len(table), min(len(table), _ROWS), replace=False))
    now, by_name, effects = _scores(scorer, sample), {each.name: each for each in profiles}, {}
    for drift in moved[:_MOST_WEIGHED]:
        progress.check()
        restored = _put_back(sample[drift.name], by_name[drift.name], drift, random)
        columns = tuple(restored if each.name == drift.name else each for each in sample.columns)
        then = _scores(scorer, Table(columns))
        change = float(np.linalg.norm(now - then, axis=1).mean())
        spread = float(np.sqrt(then.var(axis=0).sum()))
        effects[drift.name] = change / max(spread, change / 10) if change else 0.0
    return [replace(each, effect=effects.get(each.name)) for each in drifts]


def _scores(scorer: Scorer, table: Table) -> Floats:
    """As log odds, on which a rare outcome's changes count as much as a common one's."""
    probabilities = scorer.probabilities(table)
    if not scorer.is_probability:
        return probabilities
    logs = np.log(np.maximum(probabilities, _SUREST))
    return logs - logs.mean(axis=1, keepdims=True)


def _put_back(column: Column, profile: Profile, drift: Drift, random: np.random.Generator) -> Column:
    """As few cases as will do leave the bins that have grown for those that have shrunk, and keep their order."""
    growth, bins = np.subtract(drift.after, drift.before), profile.bins(column)
    leaving = np.flatnonzero(random.random(len(bins)) * np.take(drift.after, bins) < growth[bins])
    room = np.maximum(-growth, 0)
    targets = np.sort(random.choice(len(room), len(leaving), p=room / room.sum()))
    if profile.bands:
        values, stand_ins = column.values.copy(), _typical(profile.bands.edges, column.type is ColumnType.COUNT)
        values[leaving[np.argsort(values[leaving])]] = np.array([*stand_ins, np.nan, np.nan])[targets]
        return replace(column, values=values)
    codes, levels = column.values.astype(int), (*column.levels, *profile.levels, OTHER)
    codes[leaving] = np.array([*range(len(column.levels), len(levels)), -1])[targets]
    return replace(column, values=codes, levels=levels)


def _typical(edges: tuple[float, ...], is_whole: bool) -> Floats:
    """A value for each band. The open ones at the ends are taken to be as wide as their neighbours."""
    if not edges:
        return np.array([np.nan])
    widths = np.diff(edges) if len(edges) > 1 else [2 * abs(edges[0]) or 1.0]
    bounds = np.array([edges[0] - widths[0], *edges, edges[-1] + widths[-1]])
    middles = (bounds[:-1] + bounds[1:]) / 2
    return np.floor(middles) if is_whole else middles
