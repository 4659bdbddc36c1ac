"""The order of a column's levels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.base import InputError
from workbench.core.table.levels import level_key
from workbench.core.table.spec import ColumnType
from workbench.core.table.table import Column


def in_order(column: Column, levels: Sequence[str]) -> Column:
    """Makes the column ordered. Levels that are not named follow those that are."""
    places = {level_key(level): place for place, level in enumerate(column.levels)}
    places |= {level: place for place, level in enumerate(column.levels)}
    if unknown := [level for level in levels if level not in places and level_key(level) not in places]:
        raise InputError(f"“{column.name}” has no level “{unknown[0]}”. It has {', '.join(column.levels[:30])}.")
    named = [places[level if level in places else level_key(level)] for level in levels]
    ordered = with_levels(column, list(dict.fromkeys([*named, *range(len(column.levels))])))
    return replace(ordered, spec=replace(ordered.spec, type=ColumnType.ORDERED))


def with_levels(column: Column, order: Sequence[int]) -> Column:
    """With only the levels at these places, in this order."""
    codes = np.full(len(column.levels) + 1, -1, np.int32)
    codes[list(order)] = np.arange(len(order))
    levels = tuple(column.levels[place] for place in order)
    return replace(column, spec=replace(column.spec, levels=levels), values=codes[column.values], levels=levels)
