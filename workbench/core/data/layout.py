"""Decides from a file's first rows where its table is: the separator, the names and the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from workbench.core.base.errors import InputError
from workbench.core.data import limits
from workbench.core.data.fields import split_blocks
from workbench.core.data.header import Row, filled, find_header, is_figure
from workbench.core.data.levels import tidy_spaces
from workbench.core.data.names import is_index_name, names_an_identifier
from workbench.core.data.options import ReadOptions, SkippedRow
from workbench.core.data.sources import Source
from workbench.core.data.wrapping import unwrapped

_HEAD_LINES = 300
_HEAD_BYTES = 200_000
_DECLARED = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*\n', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int
    data_row: int
    header: tuple[str, ...]  # as written; blank where a column has no name
    width: int  # the usual number of fields, which a trailing separator makes more than there are columns
    head: list[Row]  # the first rows of data
    skipped: tuple[SkippedRow, ...]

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


def locate_table(source: Source, options: ReadOptions) -> tuple[Source, Layout]:
    """The text to read the rows from, and where they are in it."""
    source = unwrapped(source)
    layout = _find_layout(source, options)
    return source.filled_from(layout.data_row) if source.filled_from else source, layout


def _find_layout(source: Source, options: ReadOptions) -> Layout:
    head = _head(source, (options.data_row or options.header_row or 0) + _HEAD_LINES)
    declared = _DECLARED.match(head)
    separator = "," if source.encoding is None else options.separator
    separator = separator or (declared[1].decode() if declared else _find_separator(head))
    if len(separator.encode()) != 1 or separator in '"\n':
        raise InputError(f"“{separator}” cannot separate columns. Choose comma, semicolon, tab, pipe or space.")
    rows = _rows(head, separator, source.encoding is None)
    listed = {line: row for line, row in rows.items() if not (declared and line == 1)}
    if not listed:
        raise InputError("The file is empty. Open one with a row of names and a row for each case.")
    names, header_row, data_row = (rows.get(1), 1, 2) if source.has_names else _find_rows(listed, options)
    data = [row for line, row in rows.items() if line >= data_row]
    if not data:
        raise InputError(
            "The file has a header but no rows of data. Open one with a row for each case, or say where the names "
            "are (--header-row)."
        )
    header, width = _find_columns(names, data, header_row, _has_quoted_row_numbers(head, separator))
    skipped = tuple(
        SkippedRow(line, "Under the names" if 0 < header_row < line else "Above the table", separator.join(row))
        for line, row in rows.items()
        if line < data_row and line != header_row
    )
    return Layout(separator, header_row, data_row, header, width, [row for row in data if len(row) == width], skipped)


def _head(source: Source, lines: int) -> bytes:
    head = b""
    for piece in source.pieces():
        head += piece
        if head.count(b"\n") > lines or len(head) > limits.MAX_ROW_BYTES:
            break
    kept = head.split(b"\n", lines)
    is_cut = len(kept) > lines or len(head) > limits.MAX_ROW_BYTES
    if is_cut and len(kept) == 1:
        raise InputError("The file has no line breaks, so it is not a table. Open one with a row for each case.")
    return b"\n".join(kept[:-1]) if is_cut else head


def _rows(head: bytes, separator: str, lines_are_rows: bool = False, most: int | None = None) -> dict[int, Row]:
    """The rows that are not empty, by line."""
    rows: dict[int, Row] = {}
    for block in split_blocks([head], separator, lines_are_rows):
        limits.check_size(0, int(sorted(block.widths)[len(block.widths) // 2]))
        rows |= {int(line): block.row(row) for row, line in enumerate(block.lines[:most])}
    return {line: row for line, row in rows.items() if any(map(str.strip, row))}


def _usual_width(rows: list[Row]) -> int:
    """Later rows weigh more, since titles come first."""
    widths = Counter(len(row) for row in rows + rows[len(rows) // 2 :])
    return max(widths, key=lambda width: (widths[width], width))


def _find_separator(head: bytes) -> str:
    if (cut := head.find(b"\n", _HEAD_BYTES)) > 0:
        head = head[:cut]
    fits = {separator: _fit(head, separator) for separator in "\t;|,"}
    best = max(fits, key=lambda separator: fits[separator])
    return " " if fits[best] < 0.4 and _fit(head, " ") > 0.9 else best if fits[best] else ","


def _fit(head: bytes, separator: str) -> float:
    """How evenly the separator splits the rows, into cells that hold no other separator."""
    rows = list(_rows(head, separator, most=100).values()) if separator.encode() in head else []
    if not rows or (width := _usual_width(rows)) == 1:
        return 0
    cells = list(islice((cell for row in reversed(rows) if len(row) == width for cell in row), 400))
    if separator == " " and not any(map(is_figure, cells)):
        return 0
    unsplit = sum(bool(re.search('[\t;|,"]', cell)) and not is_figure(cell) for cell in cells)
    return sum(len(row) == width for row in rows) / len(rows) * (1 - unsplit / len(cells) / 2)


def _find_rows(rows: dict[int, Row], options: ReadOptions) -> tuple[Row | None, int, int]:
    """The names, their line or 0, and the first line of data."""
    asked = options.header_row
    if asked and asked not in rows:
        raise InputError(f"No row of names starts on line {asked}. Give another line, or 0 for none (--header-row).")
    lines, listed = [*rows, max(rows) + 1], list(rows.values())
    names, header, data = find_header(listed, _usual_width(listed))
    header_row, data_row = 0 if header is None else lines[header], lines[data]
    if asked is not None and asked != header_row:
        header_row, data_row = asked, next(line for line in lines if line > asked) if asked else header_row
        names = rows.get(asked)
    if options.data_row is not None and options.data_row <= header_row:
        raise InputError(f"The data must start below the names, which are on line {header_row} (--data-row).")
    return names, header_row, options.data_row or data_row


def _find_columns(names: Row | None, data: list[Row], line: int, are_numbered: bool) -> tuple[tuple[str, ...], int]:
    width = _usual_width(data)
    usual = [row for row in data if len(row) == width]
    used = max(map(_extent, usual))
    if names is None:
        return ("",) * used, width
    if used == len(names) + 1 and (are_numbered or (_start_with_row_names(usual) and not _is_key(names[0]))):
        names = ["", *names]  # as R writes a table
    if used > len(names):
        raise InputError(
            f"Line {line} has {len(names)} names, but the rows below have {used} fields. Add the missing names, or "
            "check the separator (--separator) and the row of names (--header-row)."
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
