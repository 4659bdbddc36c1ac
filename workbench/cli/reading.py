"""The options that say how a file and its columns are read."""

from argparse import ArgumentParser

from workbench.core.table import DATE_ORDERS, DECIMALS, SEPARATORS, ColumnType
from workbench.core.workflow import FORMATS

_COLUMN_OPTIONS = {
    "--type": ("COL=TYPE", f"read a column as one of: {', '.join(ColumnType)}"),
    "--ignore": ("COL", "set a column aside"),
    "--use": ("COL", "use a column that was set aside by default"),
    "--marks": ("COL=A,B", "all of a column's missing marks, in place of those found"),
    "--format": ("COL=FORMAT", f"one column's decimal mark or date order: {', '.join(FORMATS)}"),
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
    group.add_argument(
        "--sheet", metavar="NAME", help="a sheet of a workbook, a file in an archive, or a table of a database"
    )
    group.add_argument("--missing", action="append", default=[], metavar="MARK", help="also missing, in every column")
    group.add_argument("--pad-short-rows", action="store_true", help="fill rows with too few fields with empty cells")
    group.add_argument("--keep-last-rows", action="store_true", help="even if they look like totals or notes")


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="delimited text (plain or packed), Excel, Parquet, SPSS, Stata, SAS, ARFF or SQLite",
    )
    add_dialect_arguments(parser)
    group = parser.add_argument_group("columns", "Each may be repeated.")
    for option, (metavar, description) in _COLUMN_OPTIONS.items():
        group.add_argument(option, action="append", default=[], metavar=metavar, help=description)
