"""The decisions that reading a file takes, and the record of them that a table keeps."""

from dataclasses import dataclass

from workbench.core.base import Notice
from workbench.core.table.spec import ColumnSpec

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is found from the file."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # the line with the names, from 1; 0 if there is none
    data_row: int | None = None  # the first line of data
    decimal: str | None = None
    date_order: str | None = None  # for dates such as 01/02/03
    sheet: str | None = None  # of a workbook, the file in an archive, or the table in a database
    missing_marks: tuple[str, ...] = ()  # missing in every column, besides those found
    pad_short_rows: bool = False  # read a row with too few fields as if the last were empty
    keep_last_rows: bool = False  # even if they look like totals or notes


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class SkippedRow:
    line: int
    reason: str
    text: str
    is_fault: bool = False  # it may have been a case, as a title or a total cannot


@dataclass(frozen=True)
class MergedCell:
    """A cell of a sheet that spans several rows, each of which was given its value."""

    first_line: int
    last_line: int
    text: str


@dataclass(frozen=True)
class Reading:
    """How a file was read, before the analyst changed any column."""

    asked: ReadOptions
    found: ReadOptions  # with None only for what does not apply to this file
    proposed: tuple[ColumnSpec, ...]
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()  # about the file as a whole
    merged: tuple[MergedCell, ...] = ()
    kinds: tuple[str, ...] = ()  # of a data frame's columns, in pandas' words


def name_of(value: str, names: dict[str, str]) -> str:
    """The word for a separator, a decimal mark or a date order."""
    return next((name for name, meaning in names.items() if meaning == value), value)
