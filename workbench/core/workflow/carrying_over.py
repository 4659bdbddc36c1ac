"""A project's set-up on another file: reading choices, recipe, roles, settings, rule and card text."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.core.base import InputError, Progress
from workbench.core.project import Project
from workbench.core.reading import (
    read_table,
    set_format,
    set_kept_apart,
    set_missing_marks,
    set_order,
    set_type,
    table_from_frame,
    with_notices,
)
from workbench.core.scoring import Habits, locate, respelled
from workbench.core.table import (
    AUTOMATIC,
    Column,
    ColumnSpec,
    ColumnType,
    ReadOptions,
    Role,
    Table,
    level_key,
    with_role,
)
from workbench.core.workflow.table_request import Rows

_LISTED = 6
_NEW = "It is new since the model was set up."


def carried_over(project: Project, rows: Rows, options: ReadOptions, progress: Progress) -> tuple[Project, list[str]]:
    """The untrained project, and a sentence on each way in which the columns differ."""
    old, table = project.source, _read(project.source, rows, options, progress)
    table, renamed = _renamed(table, old)
    for column in old.columns:
        is_needed = column.role in (Role.TARGET, Role.ENTITY) or (column.role is Role.TIME and column.spec.confirmed)
        if is_needed and column.name not in table:
            raise InputError(f"{table.name} has no “{column.name}”, which is the {column.role}. Add or rename it.")
    for spec in (each for each in old.schema if each.name in table):
        progress.check()
        table = _read_as(table, spec)
    table = with_notices(replace(table, columns=tuple(_in_role(column, old) for column in table.columns)))
    plan, target = project.plan, project.trained_study.development.target
    if target.positive and not plan.positive and not project.is_stale:  # the other class may now be the rarer
        plan = replace(plan, positive=target.members[1])
    looks = project.looks if table.checksum == old.checksum else ()
    ledger = replace(project.current_ledger, current="")
    new = replace(project.with_source(table), plan=plan, runs=(), looks=looks, ledger=ledger)
    return replace(new, recipe=replace(new.recipe, appended=())), [*renamed, *_column_changes(old, table)]


def _read(old: Table, rows: Rows, options: ReadOptions, progress: Progress) -> Table:
    habits, asked = Habits.of(old.reading), old.reading.asked if old.reading else AUTOMATIC
    marks = tuple(dict.fromkeys(asked.missing_marks + options.missing_marks))
    if not isinstance(rows, str | Path):
        return table_from_frame(rows, "table.csv", replace(options, missing_marks=marks))
    body = locate(Path(rows), old.schema, habits, options, progress).body
    found = replace(body.options, sheet=body.source.sheet or None, encoding=body.source.encoding or None)
    return read_table(rows, replace(found, missing_marks=marks), progress)


def _renamed(table: Table, old: Table) -> tuple[Table, list[str]]:
    """A name that differs only in case or spacing is the same column's."""

    def key(name: str) -> str:
        return level_key(name.replace("_", " "))

    gone = {key(spec.name): spec.name for spec in old.schema if spec.name not in table}
    names = {s.name: gone.pop(key(s.name)) for s in table.schema if s.name not in old and key(s.name) in gone}

    def named(spec: ColumnSpec) -> ColumnSpec:
        return replace(spec, name=names.get(spec.name, spec.name))

    reading = table.reading and replace(table.reading, proposed=tuple(map(named, table.reading.proposed)))
    columns = tuple(replace(column, spec=named(column.spec)) for column in table.columns)
    notes = [f"“{new}” is taken to be “{name}”." for new, name in names.items()]
    return replace(table, columns=columns, reading=reading), notes


def _read_as(table: Table, old: ColumnSpec) -> Table:
    """What the new file proves of its own decimal mark and date order stands."""
    name, marks = old.name, table[old.name].spec.missing_marks
    # A number that was a value stays one, even if this file alone would suggest that it is a code.
    words = tuple(mark for mark in marks if not (old.type.is_numeric and mark.lstrip("-")[:1].isdecimal()))
    if set(wanted := old.missing_marks + words) != set(marks):
        table = set_missing_marks(table, name, wanted)
    if table[name].type is not old.type:
        wider = {ColumnType.BINARY: ColumnType.CATEGORY, ColumnType.COUNT: ColumnType.NUMBER}.get(old.type)
        for kind in filter(None, (old.type, wider)):
            with suppress(InputError):
                table = set_type(table, [name], kind)
                break
    if table[name].spec.unsettled and old.format and table[name].type is old.type:
        table = set_format(table, name, old.format)
    if old.kept_apart and table[name].type.is_categorical:
        table = set_kept_apart(table, name, old.kept_apart)
    if old.type.is_categorical and table[name].type.is_categorical:
        table = table.with_column(respelled(table[name], old.levels)[0])
    if old.type is ColumnType.ORDERED is table[name].type:
        table = set_order(table, name, [level for level in old.levels if level in table[name].levels])
    return table


def _in_role(column: Column, old: Table) -> Column:
    if column.name not in old:
        return with_role(column, Role.IGNORED, _NEW)
    spec = old[column.name].spec
    if spec.role is not Role.IGNORED and spec.type.has_levels != column.type.has_levels:
        raise InputError(
            f"“{spec.name}” was a {spec.type}, and cannot be read as one in the new data. Check its cells."
        )
    return with_role(column, spec.role, spec.reason, spec.confirmed)


def _column_changes(old: Table, new: Table) -> Iterator[str]:
    gone = [spec for spec in old.schema if spec.name not in new]
    if names := [spec.name for spec in gone if spec.role is not Role.IGNORED]:
        yield f"Gone, so the new model does without: {_listed(names)}."
    if names := [spec.name for spec in gone if spec.role is Role.IGNORED]:
        yield f"Gone, and not in use before: {_listed(names)}."
    if names := [spec.name for spec in new.schema if spec.name not in old]:
        yield f"New, and set aside until you give them a role: {_listed(names)}."
    for before in (each for each in old.columns if each.name in new and each.role is not Role.IGNORED):
        after, name = new[before.name], before.name
        if after.type is not before.type:
            yield f"“{name}” was {before.type}, and is now {after.type}."
        if before.type.is_categorical and after.type.is_categorical and before.role is not Role.ENTITY:
            for verb, levels, others in (
                ("gained", after.levels, before.levels),
                ("lost", before.levels, after.levels),
            ):
                if names := sorted(set(levels) - set(others)):
                    yield f"“{name}” has {verb} {_listed(names)}."
        if abs((now := after.missing.mean()) - (then := before.missing.mean())) >= 0.1:
            yield f"“{name}” is missing in {now:.0%} of the rows, against {then:.0%} before."


def _listed(names: list[str]) -> str:
    named = ", ".join(f"“{name}”" for name in names[:_LISTED])
    return f"{named} and {len(names) - _LISTED:,} more" if len(names) > _LISTED else named
