"""The exact text of a column's cells, packed so that NumPy can work on millions at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Ints

WORD = 8
WIDEST = 6 * WORD
SLICE = 1 << 15  # rows worked on at a time: they fit the processor's cache, and other threads get their turn
_LONG = b"\xff"  # never part of UTF-8
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Cells:
    texts: np.ndarray  # UTF-8 of a fixed width; a cell wider than WIDEST holds its place in `long`
    codes: Ints | None = None  # each row's place in `texts`; without them, `texts` has one entry for each row
    long: tuple[str, ...] = ()

    @classmethod
    def of(cls, strings: Iterable[str], codes: Ints | None = None) -> "Cells":
        long: dict[str, int] = {}
        texts = in_words(np.array([pack(string, long) for string in strings], "S"))
        return cls.joined([texts], long) if codes is None else cls(texts, codes, tuple(long))

    @classmethod
    def joined(cls, parts: Sequence[np.ndarray], long: Iterable[str] = ()) -> "Cells":
        cells = cls(np.concatenate(parts), None, tuple(long))
        sample = spread(cells.texts, 4096)
        return cells.distinct() if len(factorise(sample)[0]) <= 0.8 * len(sample) else cells

    def __len__(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each of `texts`."""
        if self.codes is None:
            return np.broadcast_to(1, len(self.texts))
        return np.bincount(self.codes, minlength=len(self.texts))

    def distinct(self) -> "Cells":
        if self.codes is not None:
            return self
        texts, codes = factorise(self.texts)
        return Cells(texts, codes.astype(np.min_scalar_type(len(texts))), self.long)

    def by_row(self, by_text: np.ndarray) -> np.ndarray:
        return by_text if self.codes is None else by_text.take(self.codes)

    def text(self, row: int) -> str:
        return self.strings(np.array([row]))[0]

    def strings(self, rows: Ints | slice = slice(None)) -> list[str]:
        if self.codes is None:
            return self.decode(self.texts[rows])
        codes = self.codes[rows]
        if len(codes) < len(self.texts):
            return self.decode(self.texts[codes])
        return np.array(self.decode(self.texts), object)[codes].tolist()

    def decode(self, texts: np.ndarray) -> list[str]:
        return [
            self.long[int(text[1:])] if self.long and text.startswith(_LONG) else text.decode()
            for part in slices(len(texts))
            for text in texts[part].tolist()
        ]


def pack(string: str, long: dict[str, int]) -> bytes:
    text = string.encode(errors="replace")
    return text if len(text) <= WIDEST else _LONG + b"%d" % long.setdefault(string, len(long))


def in_words(texts: np.ndarray) -> np.ndarray:
    """The texts padded to a whole number of machine words."""
    return texts.astype(f"S{-(-texts.itemsize // WORD) * WORD}", copy=False)


def as_matrix(texts: np.ndarray, dtype: str = "u1") -> np.ndarray:
    return np.ascontiguousarray(texts).view(dtype).reshape(len(texts), texts.itemsize // np.dtype(dtype).itemsize)


def slices(length: int) -> list[slice]:
    return [slice(start, start + SLICE) for start in range(0, length, SLICE)]


def spread(values: np.ndarray, size: int) -> np.ndarray:
    """A sample from all over the array."""
    return values[:: 1 + len(values) // size | 1]


def factorise(texts: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The distinct texts, in no set order, and each row's place among them: a hash table, filled in rounds."""
    words = as_matrix(texts, "u8").T
    rows, bits = np.arange(len(texts)), min(16, len(texts).bit_length() + 2)
    codes, holders, found = np.empty(len(texts), np.intp), [rows[:0]], 0
    while len(rows):
        slots = _hash(words, len(holders), bits)
        holder = np.full(1 << bits, -1)
        holder[slots] = np.arange(len(rows))
        used = np.flatnonzero(holder >= 0)
        holder, place = holder[used], holder
        place[used] = np.arange(len(used))
        local = place.take(slots)
        clashed = np.flatnonzero(np.logical_or.reduce([word[holder].take(local) != word for word in words]))
        if found:
            codes[rows] = local + found
        else:
            codes = local
        holders.append(rows[holder])
        found += len(holder)
        rows, words, bits = rows[clashed], words[:, clashed], len(clashed).bit_length() + 1
    return texts[np.concatenate(holders)], codes


def _hash(words: np.ndarray, seed: int, bits: int) -> Ints:
    mixed = np.full(words.shape[1], seed, np.uint64)
    for word in words:
        mixed ^= word
        mixed *= _SCRAMBLE
        mixed ^= mixed >> np.uint64(29)
    mixed *= _SCRAMBLE
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64)
