"""Decides from a file's first rows where its table is: the separator, the names and the columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from workbench.core.base import InputError
from workbench.core.reading.layout.block import Row, filled
from workbench.core.reading.layout.delimited import split_rows
from workbench.core.reading.layout.dialect import DECLARED, find_separator, first_lines, usual_width
from workbench.core.reading.layout.exports import export_header
from workbench.core.reading.layout.header import Header, find_header
from workbench.core.reading.sources import UNDECLARED, Declaration, Sheet, Text
from workbench.core.reading.values import is_figure
from workbench.core.table import ReadOptions, SkippedRow, is_index_name, limits, names_an_identifier, tidy_spaces

_HEAD_LINES = 300


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]  # as written; blank where a column has no name
    separator: str = ","
    header_row: int = 1
    data_row: int = 2
    width: int = 0  # the usual number of fields, which a trailing separator makes more than there are columns
    head: Sequence[Row] = ()  # the first rows of data
    skipped: tuple[SkippedRow, ...] = ()
    headings: Sequence[Row] = ()  # every row above the data that has a cell for each column
    declared: Mapping[int, Declaration] = field(default_factory=dict)

    def declaration(self, place: int) -> Declaration:
        return self.declared.get(place, UNDECLARED)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return distinct_names(self.header)

    @cached_property
    def hints(self) -> tuple[str, ...]:
        """The names that types are judged by. pandas and R leave the name of their index blank."""
        is_index = self.header_row > 0 and not self.header[0].strip()
        return ("index", *self.names[1:]) if is_index else self.names

    @cached_property
    def filled_columns(self) -> list[int]:
        """Those that hold something in most rows."""
        columns = enumerate(zip(*self.head, strict=True))
        return [place for place, cells in columns if len(filled(cells)) > len(cells) / 2]


def distinct_names(header: Row) -> tuple[str, ...]:
    written = [tidy_spaces(name) for name in header]
    names: dict[str, None] = {}
    reserved = set(written)
    for place, own in enumerate(written, 1):
        name = stem = own or f"column_{place}"
        copy = 1
        while name in names or (name != own and name in reserved):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return tuple(names)


def find_layout(source: Text | Sheet, options: ReadOptions) -> Layout:
    count = (options.data_row or options.header_row or 0) + _HEAD_LINES
    if isinstance(source, Sheet):
        head, separator = b"", ","
        cells = zip(*(column[:count].to_pylist() for column in source.columns), strict=True)
        rows: dict[int, Row] = dict(enumerate(map(list, cells), 1))
    else:
        head = first_lines(source, count)
        separator = options.separator or find_separator(head)
        if len(separator.encode()) != 1 or separator in '"\r\n\0':
            message = f"“{separator}” cannot separate columns. Choose comma, semicolon, tab, pipe or space."
            raise InputError(message, settings=("separator",))
        rows = dict(split_rows(head, separator))
    rows = {line: row for line, row in rows.items() if any(map(str.strip, row))}
    listed = {line: row for line, row in rows.items() if not (line == 1 and DECLARED.match(head))}
    if not listed:
        raise InputError("The file is empty. Open one with a row of names and a row for each case.")
    limits.check_size(0, sorted(map(len, listed.values()))[len(listed) // 2])
    found, header_row, data_row = _find_rows(listed, options)
    if not (data := [row for line, row in rows.items() if line >= data_row]):
        raise InputError(
            "The file has a header but no rows of data. Open one with a row for each case, or say where the names are.",
            settings=("header_row",),
        )
    header, width = _find_columns(found.names, data, header_row, _has_quoted_row_numbers(head, separator))
    above = {line: row for line, row in rows.items() if line < data_row}
    skipped = tuple(
        SkippedRow(line, "Under the names" if 0 < header_row < line else "Above the table", separator.join(row))
        for line, row in above.items()
        if line != header_row
    )
    headings = [row[: len(header)] for row in above.values() if len(row) >= len(header)]
    usual, declared = [row for row in data if len(row) == width], {**source.declared, **found.declared}
    return Layout(header, separator, header_row, data_row, width, usual, skipped, headings, declared)


def _find_rows(rows: dict[int, Row], options: ReadOptions) -> tuple[Header, int, int]:
    """The names, their line or 0, and the first line of data."""
    asked = options.header_row
    if asked and asked not in rows:
        message = f"No row of names starts on line {asked}. Give another line, or 0 for none."
        raise InputError(message, settings=("header_row",))
    lines, listed = [*rows, max(rows) + 1], list(rows.values())
    header = export_header(listed) or find_header(listed, usual_width(listed))
    header_row, data_row = 0 if header.place is None else lines[header.place], lines[header.data]
    if asked is not None and asked != header_row:
        header_row, data_row = asked, next(line for line in lines if line > asked) if asked else header_row
        header = Header(rows.get(asked), None, 0)
    if options.data_row is not None and options.data_row <= header_row:
        message = f"The data must start below the names, which are on line {header_row}."
        raise InputError(message, settings=("data_row",))
    return header, header_row, options.data_row or data_row


def _find_columns(names: Row | None, data: list[Row], line: int, are_numbered: bool) -> tuple[tuple[str, ...], int]:
    width = usual_width(data)
    usual = [row for row in data if len(row) == width]
    used = max(map(_extent, usual))
    if names is None:
        return ("",) * used, width
    if used == len(names) + 1 and (are_numbered or (_start_with_row_names(usual) and not _is_key(names[0]))):
        names = ["", *names]  # as R writes a table
    if used > len(names):
        raise InputError(
            f"Line {line} has {len(names)} names, but the rows below have {used} fields. Add the missing names, or "
            "check the separator and the row of names.",
            settings=("separator", "header_row"),
        )
    columns = max(used, _extent(names))
    limits.check_size(0, columns)
    return tuple(names[:columns]), max(width, columns)


def _extent(row: Row) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _start_with_row_names(rows: list[Row]) -> bool:
    firsts = filled([row[0] for row in rows])
    counted = [str(number) for number in range(1, len(rows) + 1)]
    return firsts == counted or (len(set(firsts)) == len(rows) and not any(map(is_figure, firsts)))


def _has_quoted_row_numbers(head: bytes, separator: str) -> bool:
    """R quotes the numbers that rows kept through a filter, but no number in a cell."""
    mark = re.escape(separator.encode())
    lines = head.splitlines()[1:]
    is_numbered = re.compile(rb'"[\d.]+"%s' % mark).match
    return all(map(is_numbered, lines)) and any(map(re.compile(rb"%s-?\d" % mark).search, lines))


def _is_key(name: str) -> bool:
    return names_an_identifier(name) or is_index_name(name) or "name" in name.lower()
