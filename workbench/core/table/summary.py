"""A column at a glance."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Ints
from workbench.core.presentation import formats
from workbench.core.table.spec import ColumnType
from workbench.core.table.table import Column
from workbench.core.table.writing import write_dates

BARS = 24


@dataclass(frozen=True, eq=False)
class Summary:
    missing: int
    distinct: int
    bars: Ints  # a histogram, or the counts of the first levels
    description: str
    mean: float | None = None


def level_counts(column: Column) -> Ints:
    return np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]


def summarise(column: Column) -> Summary:
    missing = int(np.count_nonzero(column.missing))
    if missing == len(column.values):
        return Summary(missing, 0, np.zeros(0, int), "empty")
    if column.type.has_levels:
        counts = level_counts(column)
        shown = ", ".join(level[:40] for level in column.levels[:6]) + (", …" if len(counts) > 6 else "")
        bars = counts if len(counts) <= BARS else np.sort(counts)[: -BARS - 1 : -1]
        return Summary(missing, int(np.count_nonzero(counts)), bars, shown)
    known = np.sort(column.values[~column.missing])
    distinct, (low, high) = 1 + int(np.count_nonzero(known[1:] != known[:-1])), known[[0, -1]]
    bins = int(high - low) + 1 if low > high - BARS and not (known % 1).any() else BARS
    shares = np.arange(1, bins) / bins
    bars = np.diff([0, *np.searchsorted(known, low * (1 - shares) + high * shares), len(known)])
    if column.type is ColumnType.DATE:
        return Summary(missing, distinct, bars, " to ".join(write_dates(np.floor([low, high]))))
    mean = float((known / len(known)).sum())
    description = f"{formats.interval((low, high), formats.amount)}, mean {formats.amount(mean)}"
    return Summary(missing, distinct, bars, description, mean)
