"""Proposes what each column is for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.table import names
from workbench.core.table.entities import with_identifiers
from workbench.core.table.events import find_event_time
from workbench.core.table.limits import MAX_CLASSES
from workbench.core.table.prose import identifies
from workbench.core.table.spec import ColumnType, Role
from workbench.core.table.table import Column, Table

MOST_NUMBERED_CLASSES = 30


def with_role(column: Column, role: Role, reason: str = "", confirmed: bool = False) -> Column:
    return replace(column, spec=replace(column.spec, role=role, reason=reason, confirmed=confirmed))


def with_default_role(column: Column) -> Column:
    """A feature, or set aside with the reason."""
    reason = _why_useless(column)
    return with_role(column, Role.IGNORED if reason else Role.FEATURE, reason)


def with_default_roles(columns: Sequence[Column]) -> tuple[Column, ...]:
    columns, entity = with_identifiers(columns)
    chosen = []
    if entity:
        reason = "Its values repeat, so the rows that share one are taken for the same person or thing."
        chosen.append(with_role(entity, Role.ENTITY, reason))
    if time := find_event_time(columns, entity):
        chosen.append(with_role(time, Role.TIME, "It says when each case happened."))
    special = {each.name: each for each in chosen}
    return tuple(special.get(each.name) or with_default_role(each) for each in columns)


def _why_useless(column: Column) -> str:
    first = column.values[:100]
    if not column.type.has_levels and (first[:-1] < first[1:]).any():  # spares most columns a pass over every row
        return ""
    missing = np.count_nonzero(column.missing)
    if missing == len(column.values):
        return "It is empty."
    if column.type.has_levels:
        is_constant = len(column.levels) == 1
    else:
        is_constant = np.fmin.reduce(column.values) == np.fmax.reduce(column.values)
    if is_constant and missing < 0.05 * len(column.values):  # with more gaps, it is a box that is ticked or not
        return "It is constant: one value cannot tell the classes apart."
    if column.type is ColumnType.IDENTIFIER:
        return "It is an identifier: it names a row, and says nothing about a new case."
    if column.type is ColumnType.TEXT and identifies(column):
        return "It holds names or addresses, which say who a case is and nothing about a new one."
    return ""


def propose_target(table: Table) -> str | None:
    """A column whose name suggests an outcome; else the last or the first, if it has few levels."""
    usable = [column for column in table.columns if column.role in (Role.FEATURE, Role.TARGET)]
    named = [column for column in reversed(usable) if names.names_an_outcome(column.name)]
    named.sort(key=lambda column: column.name.lower() not in ("y", "target", "label"))
    ends = usable[-1:] + usable[:1]
    ranked = [
        *table.having(Role.TARGET),
        *named,
        *sorted((column for column in ends if column.type.is_categorical), key=lambda column: len(column.levels) > 5),
        *([] if any(column.type.is_categorical for column in usable) else ends[:1]),
        *(column for column in reversed(usable) if column.type is ColumnType.BINARY),
        *reversed(usable),
    ]
    return next((column.name for column in ranked if not why_no_target(column)), None)


def why_no_target(column: Column) -> str:
    """What keeps the column from being the target, and the way out; empty if nothing does."""
    name, way_out = f"“{column.name}”", "Choose a column that holds each row's class."
    if column.type in (ColumnType.IDENTIFIER, ColumnType.TEXT, ColumnType.DATE):
        kind = {ColumnType.IDENTIFIER: "an identifier", ColumnType.TEXT: "free text", ColumnType.DATE: "a date"}
        return f"{name} is {kind[column.type]}, so it cannot be the target. {way_out}"
    classes = len(column.levels)
    if column.type.is_numeric:
        known = column.values[~column.missing]
        classes = len(np.unique(known[:100_000]))
        most = MOST_NUMBERED_CLASSES if (known == np.floor(known)).all() else 5
        if classes > min(most, max(5, len(known) / 4)):
            return (
                f"{name} is a measurement with many different values, not a set of classes. {way_out} "
                "If the numbers are class codes, make the column a category first."
            )
    if classes > MAX_CLASSES:
        return f"{name} has {classes:,} different values, and the limit is {MAX_CLASSES} classes. {way_out}"
    if classes < 2:
        found = "has only one class" if classes else "is empty"
        return (
            f"{name} {found}, so there is nothing to tell apart. Use rows of at least two classes, or another target."
        )
    return ""
