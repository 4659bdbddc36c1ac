"""The command-line options that read a table again exactly as it now stands."""

from collections.abc import Iterator

from workbench.core.base.lists import write_list
from workbench.core.table import (
    DATE_ORDERS,
    DECIMALS,
    SEPARATORS,
    ColumnSpec,
    ColumnType,
    ReadOptions,
    Role,
    Table,
    name_of,
)


def reading_arguments(table: Table) -> list[str]:
    """Only what differs from the defaults. The target and the other special roles are options of `run`."""
    if table.reading is None:
        return []
    options = list(_file_options(table.reading.asked))
    for spec, proposed in zip(table.schema, table.reading.proposed, strict=True):
        options += _column_options(spec, proposed)
    words = []
    for option, value in options:
        words += [option] if value is None else [f"{option}={value}"] if value.startswith("-") else [option, value]
    return words


def _file_options(asked: ReadOptions) -> Iterator[tuple[str, str | None]]:
    words = {"separator": SEPARATORS, "decimal": DECIMALS, "date_order": DATE_ORDERS}
    for field, value in vars(asked).items():
        option = "--" + field.replace("_", "-")
        if field == "missing_marks":
            yield from (("--missing", mark) for mark in value)
        elif value is True:
            yield option, None
        elif value is not None and value is not False:
            yield option, name_of(str(value), words.get(field, {}))


def _column_options(spec: ColumnSpec, proposed: ColumnSpec) -> Iterator[tuple[str, str]]:
    name, is_retyped = spec.name, spec.type is not proposed.type
    has_own_marks = spec.missing_marks != proposed.missing_marks
    if is_retyped or has_own_marks:
        yield "--type", f"{name}={spec.type}"
    if spec.format and not spec.unsettled and (proposed.unsettled or spec.format != proposed.format):
        yield "--format", f"{name}={name_of(spec.format, DECIMALS | DATE_ORDERS)}"
    if has_own_marks:
        yield "--marks", f"{name}={write_list(spec.missing_marks)}"
    if spec.kept_apart:
        yield "--keep-apart", f"{name}={write_list(spec.kept_apart)}"
    if spec.type is ColumnType.ORDERED:
        yield "--order", f"{name}={write_list(spec.levels)}"
    if spec.role is Role.IGNORED and (proposed.role is not Role.IGNORED or is_retyped or has_own_marks):
        yield "--ignore", name
    if spec.role is Role.FEATURE and (spec.confirmed or proposed.role is not Role.FEATURE):
        yield "--use", name
