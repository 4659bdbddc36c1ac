"""Rows in named groups, by one column or by two crossed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.core import formats
from workbench.core.arrays import Floats, Ints
from workbench.core.data.names import names_a_person
from workbench.core.data.table import Column, ColumnType
from workbench.core.evaluation.periods import date_text

MOST_GROUPS = 60
LEAST_NAMED = 10  # in whatever leaves the analyst's desk, no smaller group or level is named
_BANDS = 4
_MOST_UNBANDED = 8  # a number with so few values has a group for each
_MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Grouping:
    columns: tuple[str, ...]
    names: tuple[str, ...]
    codes: Ints  # each row's index into `names`; -1 where it is withheld
    least: int = 1
    pooled: int = 0  # groups that were too small or too many to be named

    @property
    def title(self) -> str:
        return " × ".join(self.columns)

    @property
    def withheld(self) -> int:
        return int((self.codes < 0).sum())

    @property
    def note(self) -> str:
        if not self.pooled:
            return ""
        if self.withheld:
            return f"Groups of fewer than {self.least:,} are withheld."
        limit = f"none of fewer than {self.least:,}" if self.least > 1 else f"only the largest {MOST_GROUPS}"
        return f"The smallest groups are pooled: {limit} are named."


def group_rows(columns: Sequence[Column], least: int = 1, entities: Ints | None = None) -> Grouping:
    """Groups of fewer than `least` rows, or entities where there are any, are pooled; too small a pool is withheld."""
    parts = [levels_of(column) for column in columns]
    shape = [len(names) for _, names in parts]
    present, codes = _compact(np.ravel_multi_index(tuple(codes for codes, _ in parts), shape))
    sizes = _sizes(codes, entities if least > 1 else None)
    largest = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    kept = np.sort(largest[sizes[largest] >= least])
    names = [
        " · ".join(part[1][level] for part, level in zip(parts, np.unravel_index(cell, shape), strict=True))
        for cell in present[kept]
    ]
    renumbered = np.full(len(present), len(kept))
    renumbered[kept] = np.arange(len(kept))
    codes, pooled = renumbered[codes], len(present) - len(kept)
    if pooled and _sizes(codes, entities)[-1] >= least:
        names.append(f"({formats.counted(pooled, 'smaller group')})")
    codes[codes == len(names)] = -1
    return Grouping(tuple(column.name for column in columns), tuple(names), codes, least, pooled)


@dataclass(frozen=True)
class Bands:
    """Named stretches of a number or a date, of about equal size. Each edge is the start of a band."""

    edges: tuple[float, ...]
    names: tuple[str, ...]

    @classmethod
    def of(cls, column: Column, count: int = _BANDS) -> Bands:
        known, is_date = column.values[~column.missing], column.type is ColumnType.DATE
        write = date_text if is_date else _exact
        distinct = np.unique(np.floor(known) if is_date else known)
        if len(distinct) <= _MOST_UNBANDED:
            return cls(tuple(distinct[1:].tolist()), tuple(map(write, distinct)) or ("any",))
        edges = _edges(known, distinct, count, is_date)
        if is_date:
            inner = [f"{write(low)} to {write(high - 1)}" for low, high in pairwise(edges)]
            names = [f"before {write(edges[0])}", *inner, f"from {write(edges[-1])}"]
        else:
            whole = bool((distinct == distinct.round()).all())
            first = write(distinct[0]) if distinct[0] < edges[0] <= distinct[1] else f"under {write(edges[0])}"
            names = [first, *(_band(*pair, whole) for pair in pairwise(edges)), f"{write(edges[-1])} or more"]
        return cls(tuple(edges.tolist()), tuple(names))

    def __call__(self, column: Column) -> Column:
        """The column with the bands as its levels."""
        codes = np.where(column.missing, -1, np.searchsorted(self.edges, column.values, side="right"))
        return Column(replace(column.spec, type=ColumnType.ORDERED), codes, self.names)


def levels_of(column: Column, bands: int = _BANDS) -> tuple[Ints, list[str]]:
    """Each row's level and the levels' names. Numbers and dates come in bands; missing is last."""
    column = column if column.type.has_levels else Bands.of(column, bands)(column)
    return np.where(column.missing, len(column.levels), column.values.astype(int)), [*column.levels, _MISSING]


def rare_levels(column: Column, least: int, entities: Ints | None) -> set[str]:
    """The levels that fewer than `least` rows have, or entities where there are any. A person's id always is one."""
    if not column.type.has_levels or least <= 1:
        return set()
    if names_a_person(column.name):
        return set(column.levels)
    sizes = _sizes(column.values.astype(int) + 1, entities)[1:]
    return {level for code, level in enumerate(column.levels) if code >= len(sizes) or sizes[code] < least}


def _edges(known: Floats, distinct: Floats, bands: int, is_date: bool) -> Floats:
    """Quantiles, rounded as far as their spacing allows. A value that most rows share gets a band of its own."""
    quantiles = np.quantile(known, np.arange(1, bands) / bands, method="lower")
    places = np.searchsorted(distinct, np.floor(quantiles) if is_date else quantiles)
    places[1:] += places[1:] == places[:-1]
    edges = distinct[np.unique(places.clip(1, len(distinct) - 1))]
    spacing = np.diff([distinct[0], *edges, distinct[-1]])
    digits = 1 - int(np.floor(np.log10(spacing[spacing > 0].min())))
    return edges if is_date else np.unique(edges.round(digits))


def _band(low: float, high: float, whole: bool) -> str:
    if not whole:
        return f"{_exact(low)} to under {_exact(high)}"
    return _exact(low) if high - low == 1 else f"{_exact(low)} to {_exact(high - 1)}"


def _exact(value: float) -> str:
    return f"{value:z.12g}"


def _compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes in use, and each row's place among them."""
    if codes.max(initial=0) > len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.bincount(codes) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[codes]


def _sizes(codes: Ints, entities: Ints | None) -> Ints:
    if entities is None:
        return np.bincount(codes)
    count = int(codes.max(initial=0)) + 1
    own = np.where(entities < 0, -1 - np.arange(len(entities)), entities)
    return np.bincount(np.unique(own * count + codes) % count)
