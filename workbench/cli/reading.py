"""The options that say how a file and its columns are read."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from workbench.core.base.errors import InputError
from workbench.core.base.lists import read_list
from workbench.core.reading import (
    read_table,
    set_format,
    set_kept_apart,
    set_missing_marks,
    set_order,
    set_role,
    set_type,
)
from workbench.core.table import DATE_ORDERS, DECIMALS, SEPARATORS, ColumnType, ReadOptions, Role, Table

_FORMATS = DECIMALS | DATE_ORDERS
_COLUMN_OPTIONS = {
    "--type": ("COL=TYPE", f"read a column as one of: {', '.join(ColumnType)}"),
    "--ignore": ("COL", "set a column aside"),
    "--use": ("COL", "use a column that was set aside by default"),
    "--marks": ("COL=A,B", "all of a column's missing marks, in place of those found"),
    "--format": ("COL=FORMAT", f"one column's decimal mark or date order: {', '.join(_FORMATS)}"),
    "--order": ("COL=A,B,C", "put a column's levels in order"),
    "--keep-apart": ("COL=A,B", "spellings that are not to be merged with others"),
}


def add_dialect_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Each is found from the file unless it is given.")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, utf-16, cp1252 or cp1250")
    group.add_argument("--separator", metavar="NAME", help=f"{', '.join(SEPARATORS)}, or the character itself")
    group.add_argument("--header-row", type=int, metavar="LINE", help="the line with the names; 0 if there is none")
    group.add_argument("--data-row", type=int, metavar="LINE", help="the first line of data")
    group.add_argument("--decimal", choices=[*DECIMALS, *DECIMALS.values()], metavar="point|comma", help="decimal mark")
    group.add_argument("--date-order", choices=DATE_ORDERS, help="for dates that could be read either way")
    group.add_argument("--sheet", metavar="NAME", help="a sheet of a workbook, or a file in a zip archive")
    group.add_argument("--missing", action="append", default=[], metavar="MARK", help="also missing, in every column")
    group.add_argument("--pad-short-rows", action="store_true", help="fill rows with too few fields with empty cells")
    group.add_argument("--keep-last-rows", action="store_true", help="even if they look like totals or notes")


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV or other delimited text, gzip, zip, Excel or Parquet")
    add_dialect_arguments(parser)
    group = parser.add_argument_group("columns", "Each may be repeated.")
    for option, (metavar, description) in _COLUMN_OPTIONS.items():
        group.add_argument(option, action="append", default=[], metavar=metavar, help=description)


def options_from_arguments(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=arguments.encoding,
        separator=(SEPARATORS | {"\\t": "\t"}).get(arguments.separator, arguments.separator),
        header_row=arguments.header_row,
        data_row=arguments.data_row,
        decimal=DECIMALS.get(arguments.decimal, arguments.decimal),
        date_order=DATE_ORDERS.get(arguments.date_order),
        sheet=arguments.sheet,
        missing_marks=tuple(arguments.missing),
        pad_short_rows=arguments.pad_short_rows,
        keep_last_rows=arguments.keep_last_rows,
    )


def read_from_arguments(arguments: Namespace, table: Table | None = None) -> Table:
    """A table that is given takes the file's place."""
    table = read_table(arguments.file, options_from_arguments(arguments)) if table is None else table
    marks = list(_settings(table, "--marks", arguments.marks))
    for name, listed in marks:  # first, since a mark may be what keeps a column from being binary
        table = set_missing_marks(table, name, read_list(listed))
    for name, word in _settings(table, "--type", arguments.type):
        table = set_type(table, [name], ColumnType(_one_of(word, list(ColumnType), "--type")))
    for name, word in _settings(table, "--format", arguments.format):
        table = set_format(table, name, _FORMATS[_one_of(word, list(_FORMATS), "--format")])
    for name, listed in _settings(table, "--keep-apart", arguments.keep_apart):
        table = set_kept_apart(table, name, read_list(listed))
    for name, listed in _settings(table, "--order", arguments.order):
        table = set_order(table, name, read_list(listed))
    if both := set(arguments.use) & set(arguments.ignore):
        raise InputError(f"“{min(both)}” is given to both --use and --ignore. Leave one of them out.")
    return set_role(set_role(table, arguments.use, Role.FEATURE), arguments.ignore, Role.IGNORED)


def _settings(table: Table, option: str, entries: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Splits COL=VALUE, where both the name and the value may hold an equals sign."""
    for entry in entries:
        if "=" not in entry:
            raise InputError(f"{option} takes {_COLUMN_OPTIONS[option][0]}, not “{entry}”.")
        splits = [(entry[:place], entry[place + 1 :]) for place, sign in enumerate(entry) if sign == "="]
        yield next((split for split in reversed(splits) if split[0] in table), splits[0])


def _one_of(word: str, choices: Sequence[str], option: str) -> str:
    if word not in choices:
        raise InputError(f"{option} does not know “{word}”. Choose one of: {', '.join(choices)}.")
    return word
