"""Rows in named groups, by one column or by two crossed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.core.base import Ints
from workbench.core.presentation import formats
from workbench.core.subgroups.bands import BANDS, Bands
from workbench.core.subgroups.rarity import LEAST_NAMED, holders, rare_levels
from workbench.core.table import Column

__all__ = ["LEAST_NAMED", "MOST_GROUPS", "Bands", "Grouping", "group_rows", "levels_of", "rare_levels"]

MOST_GROUPS = 60
_MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Grouping:
    columns: tuple[str, ...]
    names: tuple[str, ...]
    codes: Ints  # each row's index into `names`; -1 where it is withheld
    least: int = 1
    pooled: int = 0  # groups that were too small or too many to be named
    bands: dict[str, Bands] = field(default_factory=dict)  # that its numbers and dates were cut into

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
    numbers = [column for column in columns if not column.type.has_levels]
    bands = {column.name: Bands.of(column, BANDS, least, entities) for column in numbers}
    parts = [levels_of(bands[column.name](column) if column.name in bands else column) for column in columns]
    shape = [len(names) for _, names in parts]
    present, codes = _compact(np.ravel_multi_index(tuple(codes for codes, _ in parts), shape))
    sizes = holders(codes, entities if least > 1 else None)
    largest = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    kept = np.sort(largest[sizes[largest] >= least])
    names = [
        " · ".join(part[1][level] for part, level in zip(parts, np.unravel_index(cell, shape), strict=True))
        for cell in present[kept]
    ]
    renumbered = np.full(len(present), len(kept))
    renumbered[kept] = np.arange(len(kept))
    codes, pooled = renumbered[codes], len(present) - len(kept)
    if pooled and holders(codes, entities)[-1] >= least:
        names.append(f"({formats.counted(pooled, 'smaller group')})")
    codes[codes == len(names)] = -1
    return Grouping(tuple(column.name for column in columns), tuple(names), codes, least, pooled, bands)


def levels_of(column: Column, bands: int = BANDS) -> tuple[Ints, list[str]]:
    """Each row's level and the levels' names. Numbers and dates come in bands; missing is last."""
    column = column if column.type.has_levels else Bands.of(column, bands, least=1)(column)
    return np.where(column.missing, len(column.levels), column.values.astype(int)), [*column.levels, _MISSING]


def _compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes in use, and each row's place among them."""
    if codes.max(initial=0) > len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.bincount(codes) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[codes]
