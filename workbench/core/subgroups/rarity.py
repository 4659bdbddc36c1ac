"""Which values too few people hold to be named, and round numbers to give in their place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.table import Column, names_a_person

LEAST_NAMED = 10  # in whatever leaves the analyst's desk, nothing that fewer rows or entities hold is named
_MOST_KINDS = 4  # a column such as "student" with so few levels holds kinds of people, not their ids


def holders(codes: Ints, entities: Ints | None, count: int = 0) -> Ints:
    """For each code from 0, its rows, or its entities where there are any. A row with no entity counts as one."""
    if entities is None:
        return np.bincount(codes, minlength=count)
    count = max(count, int(codes.max(initial=0)) + 1)
    pairs = np.sort(_owners(entities) * count + codes)  # many times quicker than np.unique's hashing
    return np.bincount(pairs[np.diff(pairs, prepend=pairs[:1] - 1) > 0] % count, minlength=count)


def rare_levels(column: Column, least: int, entities: Ints | None) -> set[str]:
    """The levels that fewer than `least` rows have, or entities where there are any. A person's id always is one."""
    if not column.type.has_levels or least <= 1:
        return set()
    if names_a_person(column.name) and len(column.levels) > _MOST_KINDS:
        return set(column.levels)
    sizes = holders(column.values.astype(int) + 1, entities, len(column.levels) + 1)[1:]
    return {column.levels[code] for code in np.flatnonzero(sizes < least)}


@dataclass(frozen=True, eq=False)
class Holdings:
    """A number's distinct values in order, and how many rows or entities hold each."""

    values: Floats
    rows: Ints
    least: int
    known: Floats  # row by row
    entities: Ints | None  # of those rows

    @classmethod
    def of(cls, values: Floats, entities: Ints | None, least: int = LEAST_NAMED) -> Holdings:
        known = ~np.isnan(values)
        distinct, rows = np.unique(values[known], return_counts=True)
        return cls(distinct, rows, least, values[known], None if entities is None or least <= 1 else entities[known])

    @cached_property
    def sizes(self) -> Ints:
        if self.entities is None or not len(self.values):
            return self.rows
        return holders(np.searchsorted(self.values, self.known), self.entities)

    @cached_property
    def rare(self) -> Floats:
        return self.values[self.sizes < self.least]

    @cached_property
    def common(self) -> Floats:
        return self.values[self.sizes >= self.least]

    def is_rare(self, numbers: Floats | float, tolerance: Floats | float = 0.0) -> Bools:
        """Whether each number is a value that too few hold, to twelve digits or within the tolerance."""
        reach = np.maximum(tolerance, 1e-12 * np.abs(numbers))
        return np.searchsorted(self.rare, numbers - reach) < np.searchsorted(self.rare, numbers + reach, "right")

    @cached_property
    def is_sparse(self) -> bool:
        """Whether too few hold anything but the commonest value, so that even a mean or a range describes them."""
        others = self.known != (self.values[self.sizes.argmax()] if len(self.common) else np.nan)
        return bool(holders(others.astype(int), self.entities, 2)[1] < self.least)

    @cached_property
    def inner(self) -> tuple[float, float] | None:
        """The range without its thin ends: enough hold its lower end or less, and enough its upper end or more."""
        lowest = highest = np.repeat(self.values, self.rows)
        if self.entities is not None:
            owners = _owners(self.entities)[np.argsort(self.known)]
            lowest = lowest[np.sort(np.unique(owners, return_index=True)[1])]
            highest = highest[np.sort(-1 - np.unique(owners[::-1], return_index=True)[1])]
        if len(lowest) < self.least or lowest[self.least - 1] >= highest[-self.least]:
            return None
        return float(lowest[self.least - 1]), float(highest[-self.least])


def _owners(entities: Ints) -> Ints:
    return np.where(entities < 0, -1 - np.arange(len(entities)), entities)


def round_between(low: Floats | float, high: Floats | float) -> Floats:
    """The middle, with just the digits that keep it strictly between the two."""
    gap, middle = np.subtract(high, low), np.add(low, high) / 2
    digits = -np.floor(np.log10(np.maximum(0.999 * gap, 1e-300)))
    power = 10.0 ** np.abs(digits)
    return np.where(digits > 0, np.rint(middle * power) / power, np.rint(middle / power) * power)
