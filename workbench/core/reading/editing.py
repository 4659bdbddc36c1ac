"""The analyst's changes to how columns are read and used. Each gives a new table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.core.base import InputError
from workbench.core.reading.notices import numeric_marks, with_column_notices, with_notices
from workbench.core.reading.values import Parser, propose_spec, with_type
from workbench.core.table import (
    AUTOMATIC,
    DATE_ORDERS,
    DECIMALS,
    Column,
    ColumnSpec,
    ColumnType,
    ReadOptions,
    Role,
    Table,
    cells_of,
    in_order,
    why_no_target,
    with_default_role,
    with_levels,
    with_role,
)

SINGLE_ROLES = (Role.TARGET, Role.ENTITY, Role.TIME, Role.PARTITION)
_CATEGORICAL = (ColumnType.CATEGORY, ColumnType.BINARY, ColumnType.ORDERED, ColumnType.CHOICES)
_NUMERIC = (ColumnType.NUMBER, ColumnType.COUNT)
_TYPES_FOR = {
    Role.FEATURE: (*_CATEGORICAL, *_NUMERIC, ColumnType.DATE, ColumnType.TEXT),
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


def without_role(table: Table, role: Role) -> Table:
    """Whichever column has it is as it was before."""
    return _with(table, [_released(table, column) for column in table.having(role)])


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


def with_codes_kept(table: Table) -> Table:
    """Every number that was taken for a missing mark, such as 999, is a value again."""
    for column in table.columns:
        if codes := numeric_marks(column):
            table = set_missing_marks(
                table, column.name, (mark for mark in column.spec.missing_marks if mark not in codes)
            )
    return table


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
    formats = DATE_ORDERS if column.type is ColumnType.DATE else DECIMALS if column.type.is_numeric else {}
    if choice not in formats.values():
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


def _with(table: Table, columns: Iterable[Column]) -> Table:
    changed = {column.name: column for column in columns}
    return with_notices(replace(table, columns=tuple(changed.get(old.name, old) for old in table.columns)))


def _asked(table: Table) -> ReadOptions:
    return table.reading.asked if table.reading else AUTOMATIC


def _proposed(table: Table, column: Column) -> ColumnSpec:
    proposals = table.reading.proposed if table.reading else ()
    return next((spec for spec in proposals if spec.name == column.name), column.spec)


def _rebuilt(spec: ColumnSpec, parser: Parser) -> Column:
    column = parser.column(spec if spec.type is ColumnType.ORDERED else replace(spec, levels=()))
    if spec.type is ColumnType.ORDERED:
        column = with_levels(column, np.flatnonzero(np.bincount(column.values + 1)[1:]).tolist())
    if spec.type is ColumnType.BINARY and len(column.levels) > 2:
        column = replace(column, spec=replace(column.spec, type=ColumnType.CATEGORY))
    return with_column_notices(column)


def _retyped(table: Table, column: Column, type: ColumnType) -> Column:
    if type is column.type:
        return column
    parser = Parser(cells_of(column))
    spec = with_type(column.spec, type, parser, _asked(table))
    if type.is_numeric and spec.unsettled and table.reading and table.reading.found.decimal:
        spec = replace(spec, decimal=table.reading.found.decimal, unsettled=())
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
        raise InputError(problem, settings=("type",) if column.type.is_numeric else ())
    if column.type in _TYPES_FOR[role]:
        return column
    if role in (Role.FEATURE, Role.TIME):
        # Row numbers and the like are set aside as identifiers, but they are numbers to whoever wants them.
        numbers = Parser(cells_of(column)).numbers(ColumnSpec(column.name, ColumnType.NUMBER))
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
