"""The analyst's changes to how columns are read and used. Each gives a new table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.data.building import Parser, build_column, cells_of
from workbench.core.data.findings import examined, with_notices
from workbench.core.data.inference import find_marks, propose_spec, with_format
from workbench.core.data.levels import level_key
from workbench.core.data.options import AUTOMATIC, ReadOptions
from workbench.core.data.roles import propose_target, why_no_target, with_default_role, with_role
from workbench.core.data.table import Column, ColumnSpec, ColumnType, Role, Table

__all__ = ["propose_target"]

SINGLE_ROLES = (Role.TARGET, Role.ENTITY, Role.TIME, Role.PARTITION)
_CATEGORICAL = (ColumnType.CATEGORY, ColumnType.BINARY, ColumnType.ORDERED)
_NUMERIC = (ColumnType.NUMBER, ColumnType.COUNT)
_TYPES_FOR = {
    Role.FEATURE: (*_CATEGORICAL, *_NUMERIC, ColumnType.DATE),
    Role.TARGET: _CATEGORICAL,
    Role.ENTITY: (ColumnType.IDENTIFIER, ColumnType.TEXT, *_CATEGORICAL),
    Role.TIME: (ColumnType.DATE, *_NUMERIC, ColumnType.ORDERED),
    Role.PARTITION: _CATEGORICAL,
    Role.SCORE: _NUMERIC,
    Role.IGNORED: tuple(ColumnType),
}


def set_role(table: Table, names: Sequence[str], role: Role) -> Table:
    """A column is retyped where the role needs it, and a role that one column at most can hold moves."""
    if role in SINGLE_ROLES and len(names) > 1:
        raise InputError(f"Only one column can be the {role}. Choose one of them.")
    changed = [with_role(_suited(table, table[name], role), role, confirmed=True) for name in names]
    if role in SINGLE_ROLES and names:
        changed += [_released(table, column) for column in table.having(role) if column.name not in names]
    return _with(table, changed)


def set_type(table: Table, names: Sequence[str], type: ColumnType) -> Table:
    return _with(table, [_with_fitting_role(_retyped(table, table[name], type)) for name in names])


def set_missing_marks(table: Table, name: str, marks: Iterable[str]) -> Table:
    """`marks` replaces the column's list. A category that only a word kept from being numbers becomes numbers."""
    column, marks = table[name], tuple(dict.fromkeys(mark.strip() for mark in marks if mark.strip()))
    parser, spec = Parser(cells_of(column)), replace(column.spec, missing_marks=marks)
    if column.role is Role.FEATURE and column.type is ColumnType.CATEGORY is _proposed(table, column).type:
        fresh = propose_spec(name, parser, replace(_asked(table), missing_marks=marks))
        if not fresh.type.has_levels:
            spec = replace(fresh, missing_marks=marks, confirmed=spec.confirmed, has_namesake=spec.has_namesake)
    return _with(table, [_with_fitting_role(_rebuilt(spec, parser))])


def set_kept_apart(table: Table, name: str, spellings: Iterable[str]) -> Table:
    """Undoes merges: each of these spellings, exactly as written, is a level of its own."""
    column = table[name]
    apart = _rebuilt(replace(column.spec, kept_apart=tuple(spellings)), Parser(cells_of(column)))
    return _with(table, [_with_fitting_role(apart)])


def set_order(table: Table, name: str, levels: Sequence[str]) -> Table:
    """Makes the column ordered. Levels that are not named follow those that are."""
    column = table[name] if table[name].type.is_categorical else _retyped(table, table[name], ColumnType.ORDERED)
    return _with(table, [_with_fitting_role(in_order(column, levels))])


def set_format(table: Table, name: str, choice: str) -> Table:
    """Settles a column's decimal mark or, for dates, its order."""
    column = table[name]
    if choice not in (
        ("dmy", "mdy", "ymd") if column.type is ColumnType.DATE else ((".", ",") if column.type.is_numeric else ())
    ):
        raise InputError(f"A decimal mark is for numbers and a date order for dates, and “{name}” is {column.type}.")
    spec = replace(column.spec, date_order=choice) if choice.isalpha() else replace(column.spec, decimal=choice)
    return _with(table, [_rebuilt(replace(spec, unsettled=()), Parser(cells_of(column)))])


def with_choices_of(old: Table, table: Table) -> Table:
    """For a file that was read again: the analyst's types, marks and roles, wherever they still apply."""
    for column in (each for each in old.columns if each.name in table):
        name, spec, proposed = column.name, column.spec, _proposed(old, column)
        with suppress(InputError):
            if spec.missing_marks != proposed.missing_marks:
                table = set_missing_marks(table, name, spec.missing_marks)
            if spec.type is not proposed.type:
                table = set_type(table, [name], spec.type)
            if spec.type is ColumnType.ORDERED:
                table = set_order(table, name, [level for level in spec.levels if level in table[name].levels])
        with suppress(InputError):
            table = set_role(table, [name], spec.role) if spec.confirmed else table
    return table


def in_order(column: Column, levels: Sequence[str]) -> Column:
    places = {level_key(level): place for place, level in enumerate(column.levels)}
    places |= {level: place for place, level in enumerate(column.levels)}
    if unknown := [level for level in levels if level not in places and level_key(level) not in places]:
        raise InputError(f"“{column.name}” has no level “{unknown[0]}”. It has {', '.join(column.levels[:30])}.")
    named = [places[level if level in places else level_key(level)] for level in levels]
    ordered = _with_levels(column, list(dict.fromkeys([*named, *range(len(column.levels))])))
    return replace(ordered, spec=replace(ordered.spec, type=ColumnType.ORDERED))


def _with_levels(column: Column, order: Sequence[int]) -> Column:
    codes = np.full(len(column.levels) + 1, -1, np.int32)
    codes[list(order)] = np.arange(len(order))
    levels = tuple(column.levels[place] for place in order)
    return replace(column, spec=replace(column.spec, levels=levels), values=codes[column.values], levels=levels)


def _with(table: Table, columns: Iterable[Column]) -> Table:
    changed = {column.name: column for column in columns}
    return with_notices(replace(table, columns=tuple(changed.get(old.name, old) for old in table.columns)))


def _asked(table: Table) -> ReadOptions:
    return table.reading.asked if table.reading else AUTOMATIC


def _proposed(table: Table, column: Column) -> ColumnSpec:
    proposals = table.reading.proposed if table.reading else ()
    return next((spec for spec in proposals if spec.name == column.name), column.spec)


def _rebuilt(spec: ColumnSpec, parser: Parser) -> Column:
    column = build_column(spec if spec.type is ColumnType.ORDERED else replace(spec, levels=()), parser)
    if spec.type is ColumnType.ORDERED:
        column = _with_levels(column, np.flatnonzero(np.bincount(column.values + 1)[1:]).tolist())
    if spec.type is ColumnType.BINARY and len(column.levels) > 2:
        column = replace(column, spec=replace(column.spec, type=ColumnType.CATEGORY))
    return examined(column)


def _retyped(table: Table, column: Column, type: ColumnType) -> Column:
    if type is column.type:
        return column
    parser, spec = Parser(cells_of(column)), replace(column.spec, type=type)
    if not (type.is_numeric and column.type.is_numeric):
        decimal = table.reading.found.decimal if table.reading else None
        spec = with_format(spec, parser, _asked(table))
        spec = replace(spec, decimal=decimal, unsettled=()) if type.is_numeric and spec.unsettled and decimal else spec
    if not type.has_levels:
        spec = replace(spec, missing_marks=tuple(dict.fromkeys((*spec.missing_marks, *find_marks(spec, parser)))))
    new = _rebuilt(spec, parser)
    known = new.values[~new.missing]
    if new.type is not type:
        raise InputError(f"“{column.name}” has {len(new.levels):,} levels, so it is not binary. Make it a category.")
    if not len(known) and not column.missing.all():
        example = parser.cells.text(int(np.argmin(column.missing)))[:40]
        raise InputError(f"“{column.name}” cannot be a {type}: no cell reads as one (the first is “{example}”).")
    if type is ColumnType.COUNT and ((known < 0) | (known != np.floor(known))).any():
        raise InputError(f"“{column.name}” has fractions or negative values, so it is not a count. Make it a number.")
    return new


def _with_fitting_role(column: Column) -> Column:
    is_default = not column.spec.confirmed and column.role in (Role.FEATURE, Role.IGNORED)
    return with_default_role(column) if is_default or column.type not in _TYPES_FOR[column.role] else column


def _suited(table: Table, column: Column, role: Role) -> Column:
    if role is Role.TARGET and (problem := why_no_target(column)):
        raise InputError(problem)
    if column.type in _TYPES_FOR[role]:
        return column
    if role in (Role.FEATURE, Role.TIME):
        # Row numbers and the like are set aside as identifiers, but they are numbers to whoever wants them.
        numbers = Parser(cells_of(column)).numbers(".")
        if np.isfinite(numbers).mean() > 0.9 and not any(level[0] == "0" != level for level in column.levels[:1000]):
            return _retyped(table, column, ColumnType.NUMBER)
        if role is Role.TIME and column.type is ColumnType.BINARY and np.isfinite(numbers).any():
            return _retyped(table, column, ColumnType.NUMBER)
    return _retyped(table, column, _TYPES_FOR[role][0])


def _released(table: Table, column: Column) -> Column:
    """The column as it was before it was given its role."""
    proposed = _proposed(table, column).type
    was_retyped = proposed not in _TYPES_FOR[column.role] and column.type is _TYPES_FOR[column.role][0]
    return with_default_role(_retyped(table, column, proposed) if was_retyped else column)
