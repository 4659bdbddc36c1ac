"""A table that a spreadsheet opened with the wrong separator, and saved with each whole line in one cell."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.core.data.fields import split_blocks
from workbench.core.data.header import Row
from workbench.core.data.sources import Source

_HEAD_BYTES, _HEAD_LINES = 100_000, 50
_ONE_QUOTED_CELL = re.compile(rb'"(?:[^"]|"")*+",*')


def unwrapped(source: Source) -> Source:
    """The lines themselves if they are wrapped, and otherwise the source as it is."""
    if source.has_names:
        return source
    lines = next(source.pieces(), b"")[:_HEAD_BYTES].split(b"\n")[:-1][:_HEAD_LINES]
    if len(lines) < 3 or not (
        source.encoding is None or lines[0].endswith(b";") or _ONE_QUOTED_CELL.fullmatch(lines[0])
    ):
        return source
    outer = ";" if source.encoding and lines[0].endswith(b";") else ","

    def texts(pieces: Iterator[bytes]) -> Iterator[list[Row]]:
        for block in split_blocks(pieces, outer):
            yield [_without_padding(block.row(row)) for row in range(len(block.first))]

    head = [row for rows in texts(iter([b"\n".join(lines)])) for row in rows if row]
    if not head or 10 * sum(len(row) > 1 for row in head) > len(head):
        return source
    if not any(all(inner in row[0] for row in head) for inner in ",;\t|"):
        return source

    def pieces() -> Iterator[bytes]:
        for rows in texts(source.pieces()):  # a line that held the spreadsheet's own separator was cut there
            yield "".join(f"{outer.join(row)}\n" for row in rows).encode()

    return replace(source, pieces=pieces, encoding=source.encoding or "utf-8", path=None, filled_from=None, breaks=None)


def _without_padding(cells: list[str]) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    return cells
