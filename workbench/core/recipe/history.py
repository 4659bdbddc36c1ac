"""What an entity's strictly earlier rows say. No row can see itself, a row of its own time, or a later one."""

from dataclasses import dataclass, field

import numpy as np
lazy import pandas as pd

from workbench.core.base import Bools, Floats, Ints
from workbench.core.recipe.formula.operations import whole_days
from workbench.core.recipe.formula.tree import Kind
from workbench.core.recipe.formula.values import Values
from workbench.core.table import ColumnType, Table, moments

_SLACK = 1e-8  # of a day: under a millisecond, and over the error in subtracting a delay


def times_of(table: Table, name: str) -> Floats:
    """The same order as the split's."""
    return moments(table[name], table.columns)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The rows that have an entity and a time, sorted by both. A row's history is then one stretch of this order."""

    order: Ints
    keys: Ints  # in that order: the entity times the number of moments, plus the moment
    starts: Ints  # where each row's entity starts
    moments: Floats  # the distinct times
    is_dated: bool
    rows: int
    _ends: dict[float, Ints] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, entity: str, time: str) -> Timeline:
        entities, is_dated = table[entity].values, table[time].type is ColumnType.DATE
        ranks, distinct = pd.factorize(times_of(table, time), sort=True)
        usable = np.flatnonzero((entities >= 0) & (ranks >= 0))
        keys = entities[usable].astype(np.int64) * len(distinct) + ranks[usable]
        places = np.argsort(keys, kind="stable")
        order = usable[places]
        return cls(order, keys[places], _run_starts(entities[order]), distinct, is_dated, len(ranks))

    def ends(self, delay: float) -> Ints:
        """Where each row's history stops."""
        if delay not in self._ends:
            ends = _run_starts(self.keys)
            if delay and len(ends):
                ranks = self.keys % len(self.moments)
                known = np.searchsorted(self.moments, self.moments - delay + _SLACK, "right")
                ends = np.minimum(ends, np.searchsorted(self.keys, self.keys - ranks + known[ranks]))
            self._ends[delay] = ends
        return self._ends[delay]

    def recall(self, function: str, values: Values | None, visible: Bools, delay: float = 0.0) -> Values:
        """Only the `visible` rows count as history. A row with no entity or no time gets a missing value."""
        ends, seen = self.ends(delay), visible[self.order]
        if function == "DAYS_SINCE_LAST":
            times = (whole_days(self.moments) if self.is_dated else self.moments)[self.keys % max(len(self.moments), 1)]
            return self._by_row(times - np.append(times, [np.nan])[self._latest(seen, ends)])
        if values is None:
            return self._by_row(self._count(seen, ends))
        if function == "PREVIOUS":
            rows = np.full(self.rows, -1)
            rows[self.order] = np.append(self.order, [-1])[self._latest(seen, ends)]
            return values.take(rows)
        numbers = values.data[self.order]
        if function == "EARLIER_COUNT":
            return self._by_row(self._count(seen & (numbers == 1), ends))
        seen &= ~np.isnan(numbers)
        # Summed within each entity: one running total would let another's large value blur this one's digits.
        totals = pd.Series(np.where(seen, numbers, 0.0)).groupby(self.starts, sort=False).cumsum().to_numpy()
        sums = np.where(ends > self.starts, totals[ends - 1], 0.0)
        return self._by_row(sums if function == "EARLIER_SUM" else sums / self._count(seen, ends))

    def _count(self, counted: Bools, ends: Ints) -> Ints:
        before = np.concatenate([[0], np.cumsum(counted)])
        return before[ends] - before[self.starts]

    def _latest(self, seen: Bools, ends: Ints) -> Ints:
        """The place of each row's last visible predecessor, or -1. Of rows that tie, it is the last in the table."""
        before = np.concatenate([[-1], np.maximum.accumulate(np.where(seen, np.arange(len(seen)), -1))])
        return np.where(before[ends] >= self.starts, before[ends], -1)

    def _by_row(self, numbers: np.ndarray) -> Values:
        data = np.full(self.rows, np.nan)
        data[self.order] = np.where(np.isinf(numbers), np.nan, numbers)
        return Values(Kind.NUMBER, data)


def _run_starts(ordered: Ints) -> Ints:
    """For each place, where its run of equal values starts."""
    is_first = np.diff(ordered, prepend=-1) != 0
    return np.maximum.accumulate(np.where(is_first, np.arange(len(ordered)), 0))
