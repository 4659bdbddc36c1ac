"""Finds the separator of delimited text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from workbench.core.base import InputError
from workbench.core.reading.layout.block import Row, filled
from workbench.core.reading.layout.delimited import split_rows, whole_rows
from workbench.core.reading.sources import Sheet, Text
from workbench.core.reading.values import is_figure
from workbench.core.table import limits

DECLARED = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*[\r\n]', re.IGNORECASE)
_BYTES_JUDGED, _LINES_JUDGED = 200_000, 50
_ONE_QUOTED_CELL = re.compile(rb'"(?:[^"]|"")*+",*')


def first_lines(text: Text, count: int) -> bytes:
    head = b""
    for piece in text.pieces():
        head += piece
        if lines := re.match(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % count, head):
            return lines[0]
        if len(head) > limits.MAX_ROW_BYTES:
            if b"\n" not in head and b"\r" not in head:
                raise InputError(
                    "The file has no line breaks, so it is not a table. Open one with a row for each case."
                )
            if count < 1000:
                break
    return head


def usual_width(rows: Sequence[Row]) -> int:
    """Later rows weigh more, since titles come first."""
    widths = Counter(map(len, [*rows, *rows[len(rows) // 2 :]]))
    return max(widths, key=lambda width: (widths[width], width))


def find_separator(head: bytes) -> str:
    if declared := DECLARED.match(head):
        return declared[1].decode()
    if (cut := head.find(b"\n", _BYTES_JUDGED)) > 0:
        head = head[:cut]
    fits = {separator: _fit(head, separator) for separator in "\t;|,"}
    best = max(fits, key=lambda separator: fits[separator])
    return " " if fits[best] < 0.4 and _fit(head, " ") > 0.9 else best if fits[best] else ","


def _fit(head: bytes, separator: str) -> float:
    """How evenly the separator splits the rows, into cells that hold no other separator."""
    if separator.encode() not in head:
        return 0
    rows = [row for _, row in islice(split_rows(head, separator), 100) if any(map(str.strip, row))]
    if not rows or (width := usual_width(rows)) == 1:
        return 0
    cells = list(islice((cell for row in reversed(rows) if len(row) == width for cell in row), 400))
    if separator == " " and not any(map(is_figure, cells)):
        return 0
    unsplit = sum(bool(re.search('[\t;|,"]', cell)) and not is_figure(cell) for cell in cells)
    return sum(len(row) == width for row in rows) / len(rows) * (1 - unsplit / len(cells) / 2)


def unwrapped(source: Text | Sheet) -> Text | Sheet:
    """A spreadsheet that opens a table with the wrong separator saves each whole line in one cell: these lines."""
    if isinstance(source, Sheet):
        outer = ","
        head: list[Row] = list(zip(*(column[:_LINES_JUDGED].to_pylist() for column in source.columns), strict=True))
    else:
        lines = first_lines(source, _LINES_JUDGED)
        first = next(iter(lines.splitlines()), b"")
        if not first.endswith(b";") and not _ONE_QUOTED_CELL.fullmatch(first):
            return source
        outer = ";" if first.endswith(b";") else ","
        head = [row for _, row in split_rows(lines, outer)]
    head = [_without_padding(row) for row in head if filled(row)]
    if len(head) < 3 or 10 * sum(len(row) > 1 for row in head) > len(head):
        return source
    if not any(all(inner in row[0] for row in head) for inner in ",;\t|"):
        return source

    def pieces() -> Iterator[bytes]:
        if isinstance(source, Sheet):
            batches = iter([zip(*(column.to_pylist() for column in source.columns), strict=True)])
        else:
            batches = ((row for _, row in split_rows(text, outer)) for text in whole_rows(source.pieces(), outer))  # type: ignore[misc]
        for rows in batches:  # a line that held the spreadsheet's own separator was cut there
            yield "".join(f"{outer.join(_without_padding(row))}\n" for row in rows).encode()

    if isinstance(source, Text):
        return replace(source, pieces=pieces)
    size = sum(column.nbytes for column in source.columns)
    return Text(pieces, size, encoding="utf-8", sheet=source.sheet, sheets=source.sheets)


def _without_padding(row: Row) -> Row:
    return row[: next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)]
