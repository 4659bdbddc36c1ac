"""Splits delimited text into rows and fields, a block at a time, without a Python step for each cell."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from workbench.core.base.arrays import Ints
from workbench.core.base.errors import InputError
from workbench.core.data import limits
from workbench.core.data.blocks import Block
from workbench.core.data.cells import WIDEST

_QUOTE, _NEWLINE = ord('"'), ord("\n")
_SCRAP = 4096
_SPACES = re.compile(rb'("[^"\n]*")|[ \t]+')


def split_blocks(pieces: Iterable[bytes], separator: str, lines_are_rows: bool = False) -> Iterator[Block]:
    """`pieces` are UTF-8 with plain line ends, cut anywhere. In a sheet, a break inside a cell starts no new line."""
    pieces, rest, line = iter(pieces), b"", 1
    piece = next(pieces, None)
    while piece is not None:
        data, piece = rest + piece, next(pieces, None)
        if piece is not None and len(piece) < _SCRAP:  # keeps the last rows together, where totals are looked for
            rest = data
            continue
        if piece is None and not data.endswith(b"\n"):
            data += b"\n"
        cut = data.rfind(b"\n") + 1
        data, rest = data[:cut], data[cut:]
        if separator == " ":
            data = _SPACES.sub(lambda match: match[1] or b" ", data).replace(b"\n ", b"\n").replace(b" \n", b"\n")
            data = data.removeprefix(b" ")
        block, used, line = _split(data, ord(separator), line, piece is None, lines_are_rows)
        rest = data[used:] + rest
        if len(rest) > limits.MAX_ROW_BYTES:
            raise InputError(
                f"Line {line:,} runs on for more than {limits.MAX_ROW_BYTES / 1e6:.0f} MB. "
                "Either a quotation mark there is never closed, or the file is not a table."
            )
        if block:
            yield block


def _split(
    data: bytes, separator: int, line: int, is_last: bool, lines_are_rows: bool
) -> tuple[Block | None, int, int]:
    """The whole rows in the data, the number of bytes they take, and the next line's number."""
    characters = np.frombuffer(data, np.uint8)
    stops = np.flatnonzero((characters == separator) | (characters == _NEWLINE))
    if b'"' in data:
        return _split_quoted(data, separator, stops, line, is_last, lines_are_rows)
    return _block(data, stops, line, True)


def _block(data: bytes, stops: Ints, line: int, lines_are_rows: bool) -> tuple[Block | None, int, int]:
    characters = np.frombuffer(data, np.uint8)
    last = _last_fields(characters, stops)
    if not len(last):
        return None, 0, line
    stops = stops[: last[-1] + 1]
    starts, first = _following(stops), _following(last)
    breaks = np.arange(len(last) + 1)
    if not lines_are_rows:
        breaks[1:] = np.searchsorted(np.flatnonzero(characters == _NEWLINE), stops[last]) + 1
    block = Block(data + bytes(WIDEST), starts, stops, None, first, last - first + 1, line + breaks[:-1])
    return block, int(stops[-1]) + 1, line + int(breaks[-1])


def _last_fields(characters: np.ndarray, stops: Ints) -> Ints:
    """Which of the stops end a row. Usually they are evenly spaced, and the others need no look."""
    rows = np.count_nonzero(characters == _NEWLINE)
    if rows and (width := len(stops) // rows):
        last = np.arange(width - 1, width * rows, width)
        if (characters.take(stops.take(last)) == _NEWLINE).all():
            return last
    return np.flatnonzero(characters.take(stops) == _NEWLINE)


def _following(ends: Ints) -> Ints:
    beginnings = np.empty_like(ends)
    beginnings[0] = 0
    np.add(ends[:-1], 1, out=beginnings[1:])
    return beginnings


def _split_quoted(
    data: bytes, separator: int, stops: Ints, line: int, is_last: bool, lines_are_rows: bool
) -> tuple[Block | None, int, int]:
    if enclosed := _enclosed(data, stops.copy(), line):
        return enclosed
    opens, closes, doubled = _regular_quotes(data, separator) or _irregular_quotes(data, separator, is_last)
    depth = np.bincount(np.searchsorted(stops, opens), minlength=len(stops) + 1)
    depth -= np.bincount(np.searchsorted(stops, closes), minlength=len(stops) + 1)
    block, used, line = _block(data, stops[np.cumsum(depth)[:-1] == 0], line, lines_are_rows)
    if not block:
        return None, used, line
    opens, closes = opens[opens < used], closes[opens < used]
    quoted, escaped = np.searchsorted(block.stops, opens), np.zeros(len(block.stops), bool)
    escaped[np.searchsorted(block.stops, doubled[doubled < used])] = True
    block.starts[quoted], block.stops[quoted] = opens + 1, closes
    return Block(block.data, block.starts, block.stops, escaped, block.first, block.widths, block.lines), used, line


def _enclosed(data: bytes, stops: Ints, line: int) -> tuple[Block | None, int, int] | None:
    """The usual case, which is quick: every quote is the first or the last character of a plain field."""
    characters = np.frombuffer(data, np.uint8)
    opened, closed = characters.take(_following(stops)) == _QUOTE, characters.take(stops - 1) == _QUOTE
    if (opened != closed).any() or 2 * np.count_nonzero(opened) != np.count_nonzero(characters == _QUOTE):
        return None
    block, used, line = _block(data, stops, line, True)
    assert block
    block.starts[:] += opened
    block.stops[:] -= opened
    return (block, used, line) if (block.stops >= block.starts).all() else None


def _regular_quotes(data: bytes, separator: int) -> tuple[Ints, Ints, Ints] | None:
    """Where quoted fields open and close and where quotes are doubled, if every quote is one of those."""
    characters = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(characters == _QUOTE)
    if len(quotes) % 2:
        return None
    opens, closes = quotes[::2], quotes[1::2]
    before, after = characters[opens - 1], characters[closes + 1]  # the data ends in a line break
    if not all(((side == separator) | (side == _NEWLINE) | (side == _QUOTE)).all() for side in (before, after)):
        return None
    return opens[before != _QUOTE], closes[after != _QUOTE], closes[after == _QUOTE]


def _irregular_quotes(data: bytes, separator: int, is_last: bool) -> tuple[Ints, Ints, Ints]:
    """The same where quotes are padded or stray, as in 5" nail. A field that is still open closes past the end."""
    end = re.escape(bytes([separator])) + b"\n"
    unfinished = b"" if is_last else rb"|\Z"
    quoted = re.compile(rb'(?<![^%s]) *(")(?:[^"]++|"")*+(?:(")(?= *[%s])%s)' % (end, end, unfinished))
    spans = [(match.start(1), match.start(2) if match[2] else len(data)) for match in quoted.finditer(data)]
    doubled = [start for start, stop in spans if data.find(b'"', start + 1, stop) >= 0]
    opens, closes = np.array(spans, np.intp).reshape(-1, 2).T
    return opens, closes, np.array(doubled, np.intp)
