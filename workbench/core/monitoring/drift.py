"""Has a column's distribution moved from what the model learned on?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from workbench.core.base import Floats, Ints, library
from workbench.core.features import MISSING, OTHER
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart
from workbench.core.subgroups import LEAST_NAMED, Bands, rare_levels
from workbench.core.table import Column, level_counts

SHIFTED, DRIFTED = 0.1, 0.2  # of the population stability index
LARGE_EFFECT = 0.3  # about what a PSI of 0.1 in the score itself amounts to
FALSE_ALARMS = 0.01  # over all columns together
_BANDS, _MOST_LEVELS = 10, 20


@dataclass(frozen=True)
class Profile:
    """A column's counts in a few bins, then of all other levels, then of missing values."""

    name: str
    bands: Bands | None
    levels: tuple[str, ...]
    counts: tuple[int, ...] = ()
    design_effect: float = 1.0  # how many rows are worth one independent row, where entities have several

    @classmethod
    def of(cls, column: Column, entities: Ints | None = None) -> Profile:
        if column.type.has_levels:
            counts = level_counts(column)
            commonest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_LEVELS])
            levels, rare = (column.levels[k] for k in commonest), rare_levels(column, LEAST_NAMED, entities)
            empty = cls(column.name, None, tuple(level for level in levels if level not in rare))
        else:
            bands = Bands.of(column, _BANDS, entities=entities)
            empty = cls(column.name, bands, bands.names)
        effect = 1.0 if entities is None else _design_effect(empty.bins(column), entities)
        return replace(empty, counts=empty.count(column), design_effect=effect)

    def bins(self, column: Column) -> Ints:
        column, other = self.bands(column) if self.bands else column, len(self.levels)
        places = {level: place for place, level in enumerate(self.levels)}
        return np.array([*(places.get(level, other) for level in column.levels), other + 1])[column.values]

    def count(self, column: Column) -> tuple[int, ...]:
        return tuple(np.bincount(self.bins(column), minlength=len(self.levels) + 2).tolist())


def _design_effect(bins: Ints, entities: Ints) -> float:
    """Rao and Scott's first-order correction to Pearson's test."""
    shares = np.bincount(bins) / len(bins)
    owners = np.where(entities < 0, entities.max() + 1 + np.arange(len(entities)), entities).astype(int)
    sizes, total = np.bincount(owners), 0.0
    for place in (filled := np.flatnonzero(shares)):
        surplus = np.bincount(owners, bins == place) - sizes * shares[place]
        total += surplus @ surplus / (len(bins) * shares[place])
    return max(1.0, float(total) / max(len(filled) - 1, 1))


@dataclass(frozen=True)
class Drift:
    name: str
    bins: tuple[str, ...]
    before: tuple[float, ...]  # shares; the last is of missing values
    after: tuple[float, ...]
    psi: float
    p_value: float
    verdict: Literal["stable", "shifted", "drifted"]
    new_levels: tuple[str, ...]
    effect: float | None = None  # on the score, in its standard deviations; weighed only where the column has moved

    @property
    def moves_score(self) -> bool:
        return self.verdict == "drifted" and (self.effect or 0) >= LARGE_EFFECT


def measure_drift(profile: Profile, column: Column, known: Collection[str], tests: int) -> Drift:
    """A move counts only if it is both large and beyond chance, allowing for how many `tests` are made."""
    counts = np.array([profile.counts, profile.count(column)], float)
    filled = counts[:, counts.any(axis=0)]
    # Half a case in each bin keeps an empty one from making the index infinite.
    before, after = (filled + 0.5) / (filled + 0.5).sum(axis=1, keepdims=True)
    psi = float((after - before) @ np.log(after / before))
    p_value = _chance(filled / profile.design_effect)
    is_real = p_value < FALSE_ALARMS / tests
    verdict: Any = "drifted" if is_real and psi >= DRIFTED else "shifted" if is_real and psi >= SHIFTED else "stable"
    new = []
    if column.type.has_levels:
        new = [
            level
            for level, count in zip(column.levels, level_counts(column), strict=True)
            if count and level not in known
        ]
    shares = map(tuple, (counts / counts.sum(axis=1, keepdims=True)).tolist())
    return Drift(
        profile.name, (*profile.levels, OTHER, MISSING), next(shares), next(shares), psi, p_value, verdict, tuple(new)
    )


def any_moved(drifts: Sequence[Drift]) -> bool:
    """By Fisher's combination of the columns' tests, which also sees many small moves."""
    statistic = -2 * np.log([max(each.p_value, 1e-300) for each in drifts]).sum()
    return bool(library("scipy.special").chdtrc(2 * len(drifts), statistic) < FALSE_ALARMS)


def _chance(counts: Floats) -> float:
    """Pearson's test that both rows of counts come from one distribution. Bins too thin for it are pooled."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    thin = expected.min(axis=0) < 1
    if thin.any():
        # Where even the pool is thin, it joins the smallest of the other bins.
        if expected[:, thin].sum(axis=1).min() < 1 and not thin.all():
            thin[np.where(thin, np.inf, expected[0]).argmin()] = True
        counts, expected = (np.column_stack([each[:, ~thin], each[:, thin].sum(axis=1)]) for each in (counts, expected))
    if counts.shape[1] < 2:
        return 1.0
    return float(library("scipy.special").chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))


def drift_chart(drift: Drift) -> Chart:
    shown = [k for k in range(len(drift.bins)) if drift.before[k] or drift.after[k]]
    places = np.arange(len(shown), dtype=float)
    marks = (
        Bars(places, np.take(drift.before, shown), 0, 0.8, True, 0.35, color="muted", label="When built"),
        Bars(places, np.take(drift.after, shown), 0, 0.36, True, label="New rows"),
    )
    subtitle = f"PSI {formats.figure(drift.psi, 2)}: {drift.verdict}."
    y = Axis(categories=tuple(drift.bins[k] for k in shown))
    return Chart(drift.name, Axis("Share of the rows", "percent"), y, marks, subtitle=subtitle)
