"""A stretch of text whose fields have been found, and its columns, without a Python step for each cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.data.cells import WIDEST, pack
from workbench.core.data.packing import HALF_WORD, WORD, as_words, in_words

_KEEP = np.array([b"\xff" * length for length in range(WIDEST + 1)])  # masks for the first so many bytes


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
