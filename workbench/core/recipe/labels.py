"""Naming, merging and ordering a column's levels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.base import InputError
from workbench.core.recipe.formula.names import did_you_mean, nearest
from workbench.core.recipe.formula.values import Values
from workbench.core.recipe.steps import LabelLevels
from workbench.core.table import Column, ColumnType, Role, level_key, tidy_spaces

MAX_LEVELS = 2000
_FIXED_ROLES = (Role.ENTITY, Role.TIME, Role.PARTITION, Role.SCORE)


def can_label(column: Column) -> bool:
    return column.type is not ColumnType.DATE and column.role not in _FIXED_ROLES


def _levels_of(column: Column, is_replay: bool = False) -> Values:
    """The column as levels. Numbers are written out, from the least."""
    if column.role in _FIXED_ROLES:
        raise InputError(f"“{column.name}” is the {column.role} column, so its values must stay as they are.")
    if column.type is ColumnType.DATE:
        raise InputError(f"“{column.name}” holds dates, which have no levels. Add a column such as its month.")
    if not (is_replay or column.type.is_categorical) and len(np.unique(column.values)) > MAX_LEVELS:
        raise InputError(f"“{column.name}” has over {MAX_LEVELS:,} different values. Put them in bins instead.")
    return Values.of(column).as_text()


def level_rows(column: Column) -> dict[str, int]:
    levels = _levels_of(column)
    counts = np.bincount(levels.data + 1, minlength=len(levels.levels) + 1)[1:]
    return dict(zip(levels.levels, counts.tolist(), strict=True))


def labelled(column: Column, step: LabelLevels, is_replay: bool = False) -> Column:
    old = _levels_of(column, is_replay)
    if not is_replay:
        _require([level for level, _ in step.labels], old.levels, column.name)
    new = Values.texts(new_names(step, old.levels), old.data)
    if not is_replay:
        _require(step.order, new.levels, column.name)
    # The spec lists only levels that were known in training, so that a new one is given no place in the order.
    known = new_names(step, column.spec.levels) if column.type.is_categorical else []
    listed = tuple(dict.fromkeys(filter(None, [*_spelled(step.order, new.levels), *known])))
    levels = tuple(dict.fromkeys((*listed, *new.levels)))
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([*(places[level] for level in new.levels), -1], np.int32)[new.data]
    type = ColumnType.BINARY if len(levels) == 2 else ColumnType.CATEGORY
    if step.order or column.type is ColumnType.ORDERED:
        type = ColumnType.ORDERED
    return Column(replace(column.spec, type=type, levels=listed if is_replay else levels), codes, levels)


def new_names(step: LabelLevels, levels: Sequence[str]) -> list[str]:
    exact = {old: tidy_spaces(new) for old, new in step.labels}
    loose = {level_key(old): new for old, new in exact.items() if old not in levels}
    return [exact.get(level, loose.get(level_key(level), level)) for level in levels]


def renaming(levels: Sequence[str], steps: Sequence[LabelLevels]) -> dict[str, str]:
    """Each level's name after all these steps."""
    names = list(levels)
    for step in steps:
        names = new_names(step, names)
    return dict(zip(levels, names, strict=True))


def _spelled(typed: Sequence[str], levels: Sequence[str]) -> list[str]:
    spellings = {level_key(level): level for level in levels}
    return [each if each in levels else spellings.get(level_key(each), each) for each in typed]


def _require(typed: Sequence[str], levels: Sequence[str], column: str) -> None:
    keys = set(map(level_key, levels))
    for each in typed:
        if level_key(each) not in keys:
            hint = did_you_mean(nearest(each, levels)) or f" It has {', '.join(levels[:20])}."
            raise InputError(f"“{column}” has no level “{each}”.{hint}")
    if len(set(typed)) < len(typed):
        raise InputError(f"A level of “{column}” is listed twice. List each once.")
