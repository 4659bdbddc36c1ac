"""Splits delimited text into rows and fields, a block at a time, without a Python step for each cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Ints
from workbench.core.data import limits
from workbench.core.data.cells import WIDEST, pack
from workbench.core.data.packing import HALF_WORD, WORD, as_words, in_words
from workbench.core.errors import InputError

_QUOTE, _NEWLINE = ord('"'), ord("\n")
_KEEP = np.array([b"\xff" * length for length in range(WIDEST + 1)])  # masks for the first so many bytes
_SCRAP = 4096
_SPACES = re.compile(rb'("[^"\n]*")|[ \t]+')


@dataclass(frozen=True, eq=False)
class Block:
    """Whole rows. Their fields are numbered straight through."""

    data: bytes  # with room after the last row to read a cell of any width
    starts: Ints
    stops: Ints
    escaped: Bools | None  # the fields that hold a doubled quote
    first: Ints  # each row's first field
    widths: Ints
    lines: Ints

    def field(self, index: int) -> str:
        text = self.data[self.starts[index] : self.stops[index]].decode()
        return text.replace('""', '"') if self.escaped is not None and self.escaped[index] else text

    def row(self, row: int) -> list[str]:
        fields = slice(self.first[row], self.first[row] + self.widths[row])
        if self.escaped is not None and self.escaped[fields].any():
            return [self.field(index) for index in range(fields.start, fields.stop)]
        spans = zip(self.starts[fields].tolist(), self.stops[fields].tolist(), strict=True)
        return [self.data[start:stop].decode() for start, stop in spans]

    @cached_property
    def leads(self) -> Ints:
        """Each row's first character; 0 if its first field is empty."""
        starts = self.starts.take(self.first)
        return np.frombuffer(self.data, np.uint8).take(starts) * (self.stops.take(self.first) > starts)

    def texts(self, fields: Ints) -> np.ndarray:
        """The given fields, packed as `Cells` holds them, for a look at those that are short."""
        return in_words(next(self.columns(fields, np.ones(len(fields), int), [{}])))

    def columns(self, firsts: Ints, widths: Ints, longs: Sequence[dict[str, int]]) -> Iterator[np.ndarray]:
        """A column for each of `longs`, packed as `Cells` holds it, of the rows that start at these fields."""
        count = len(longs)
        starts = _by_row(self.starts, firsts, count)
        lengths = _by_row(self.stops, firsts, count) - starts
        if (widths < count).any():
            lengths *= np.arange(count) < widths[:, None]
        longest, awkward = int(lengths.max(initial=1)), np.zeros((0, count), bool)
        if self.escaped is not None or longest > WIDEST:
            awkward = lengths > WIDEST
            if self.escaped is not None:
                awkward |= _by_row(self.escaped, firsts, count) & (lengths > 0)
            lengths[awkward] = 0
        columns = self._cut_short(starts, lengths, longest) if longest <= WORD else self._cut_any(starts, lengths)
        for column, (long, is_awkward) in enumerate(zip(longs, np.asarray(awkward.any(axis=0)), strict=True)):
            texts = columns[column]
            if is_awkward:
                fields = firsts[awkward[:, column]] + column
                packed = in_words(np.array([pack(self.field(index), long) for index in fields.tolist()]))
                texts = texts.astype(np.promote_types(texts.dtype, packed.dtype))
                texts[awkward[:, column]] = packed
            yield texts

    def _cut_short(self, starts: Ints, lengths: Ints, longest: int) -> list[np.ndarray]:
        """Cut in the order of the file, and only then turned: a short text is less to move than its place."""
        size = WORD if longest > HALF_WORD else HALF_WORD
        return list(self._cut(starts, lengths, size).view(f"u{size}").T.copy().view(f"S{size}"))

    def _cut_any(self, starts: Ints, lengths: Ints) -> list[np.ndarray]:
        lengths, columns = lengths.T.copy(), dict[int, np.ndarray]()
        sizes = -(-lengths.max(axis=1, initial=1) // WORD) * WORD
        for size in set(sizes.tolist()):
            alike = np.flatnonzero(sizes == size)
            columns |= dict(zip(alike.tolist(), self._cut(starts.T[alike], lengths[alike], size), strict=True))
        return [columns[place] for place in range(len(sizes))]

    def _cut(self, starts: Ints, lengths: Ints, size: int) -> np.ndarray:
        from_each_byte, flat = np.ndarray(len(self.data) - WIDEST, f"S{size}", self.data, strides=(1,)), starts.ravel()
        is_dense = size * len(self.data) < 56 * len(flat)  # `take` is quicker than indexing, but first copies it all
        texts = from_each_byte.take(flat) if is_dense else from_each_byte[flat]
        as_words(texts)[:] &= as_words(_KEEP.astype(texts.dtype)).take(lengths.ravel(), axis=0)
        return texts.reshape(starts.shape)


def _by_row(by_field: np.ndarray, firsts: Ints, count: int) -> np.ndarray:
    """`count` fields from each of `firsts` on. Evenly spaced rows, which is the usual case, need no copy."""
    step = firsts[1] - firsts[0] if len(firsts) > 1 else 0
    if step >= count and firsts[-1] + step <= len(by_field) and (np.diff(firsts) == step).all():
        return by_field[firsts[0] : firsts[-1] + step].reshape(-1, step)[:, :count]
    return by_field.take(firsts[:, None] + np.arange(count), mode="clip")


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
