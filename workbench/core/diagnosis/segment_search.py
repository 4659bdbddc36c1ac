"""Suggesting segments: the one or two conditions under which a figure is highest. Nothing here is evidence."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

import numpy as np

from workbench.core.base import Floats, Progress
from workbench.core.diagnosis.conditions import Condition, conditions_on
from workbench.core.table import Table

LEAST_ROWS = 15
_LEAST_SHARE, _MOST_SHARE = 0.005, 0.6  # of the rows
_MOST_CONDITIONS = 400  # every pair of them is tried
_LEAST_Z = 3.0  # a weaker suggestion would only make the others harder to confirm
_SECOND_CONDITION = 0.75  # what it must add to z


def suggest(table: Table, figures: Sequence[Floats], most: int, progress: Progress) -> list[tuple[Condition, ...]]:
    """Up to `most` for each figure. Each is sought among the rows that those before it left."""
    conditions = _promising(table, figures, progress)
    if not conditions:
        return []
    members = np.array([each.holds(table) for each in conditions], np.float32)
    found = []
    for values in figures:
        for places in _in_turn(members, values, most, progress):
            found.append(tuple(conditions[place] for place in places))
    return list(dict.fromkeys(found))


def _promising(table: Table, figures: Sequence[Floats], progress: Progress) -> list[Condition]:
    """All of them or, in a wide table, those that say most by themselves."""
    centred = np.array([(each - each.mean()) / (each.std() or 1) for each in figures])

    def merits() -> Iterator[tuple[float, Condition]]:
        for column in table.columns:
            progress.check()
            for condition in conditions_on(column):
                holds = condition.holds(table)
                if LEAST_ROWS <= (size := holds.sum()) < len(table):
                    yield (centred @ holds).max() / np.sqrt(size * (1 - size / len(table))), condition

    return [condition for _, condition in nlargest(_MOST_CONDITIONS, merits(), key=lambda pair: pair[0])]


def _in_turn(members: Floats, values: Floats, most: int, progress: Progress) -> Iterator[tuple[int, ...]]:
    """`members` is conditions × rows, so its products count and sum over every pair, with singles on the diagonal."""
    least = max(LEAST_ROWS, _LEAST_SHARE * len(values))
    sizes, sums = _totals(members, values)
    left = np.ones(len(values), bool)
    for _ in range(most):
        progress.check()
        rows, mean, spread = left.sum(), values[left].mean(), values[left].std()
        is_allowed = (sizes >= least) & (sizes <= _MOST_SHARE * rows)
        if spread < 1e-9 or not is_allowed.any():
            return
        z = (sums - sizes * mean) / spread / np.sqrt(np.where(is_allowed, sizes * (1 - sizes / rows), 1))
        merits = np.where(is_allowed, z - _SECOND_CONDITION * (1 - np.eye(len(z))), -np.inf)
        first, second = sorted(np.unravel_index(merits.argmax(), merits.shape))
        if z[first, second] < _LEAST_Z:
            return
        yield tuple(dict.fromkeys((int(first), int(second))))
        taken = left & (members[first] * members[second] > 0)
        fewer, less = _totals(members[:, taken], values[taken])
        sizes, sums, left = sizes - fewer, sums - less, left & ~taken


def _totals(members: Floats, values: Floats) -> tuple[Floats, Floats]:
    return members @ members.T, (members * values.astype(np.float32)) @ members.T
