"""The exact text of a column's cells, packed so that NumPy can work on millions at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Ints

WORD = 8
WIDEST = 6 * WORD
SLICE = 1 << 16  # rows worked on at a time: they fit the processor's cache, and other threads get their turn
_LONG = b"\xff"  # never part of UTF-8
_SCRAMBLE = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Cells:
    texts: np.ndarray  # UTF-8 of a fixed width; a cell wider than WIDEST holds its place in `long`
    codes: Ints | None = None  # each row's place in `texts`; without them, `texts` has one entry for each row
    long: tuple[str, ...] = ()

    @classmethod
    def of(cls, strings: Iterable[str], codes: Ints | None = None) -> "Cells":
        long: dict[str, int] = {}
        texts = in_words(np.array([pack(string, long) for string in strings], "S"))
        return cls.packed(texts, long) if codes is None else cls(texts, codes, tuple(long))

    @classmethod
    def packed(cls, texts: np.ndarray, long: Iterable[str] = ()) -> "Cells":
        """Texts that repeat much are kept once each."""
        cells = cls(texts, None, tuple(long))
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
        if self.codes is None:
            return by_text
        by_row = np.empty(len(self.codes), by_text.dtype)
        for part in slices(len(by_row)):
            by_text.take(self.codes[part], out=by_row[part], mode="wrap")
        return by_row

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
        strings: list[str] = []
        for part in slices(len(texts)):
            characters = as_matrix(texts[part])
            if characters.max() < 128:
                strings += characters.astype(np.uint32).view(f"U{texts.itemsize}").ravel().tolist()
            else:
                strings += [self.long[int(t[1:])] if t[:1] == _LONG else t.decode() for t in texts[part].tolist()]
        return strings


class CellsBuilder:
    """Collects one column's cells, a batch at a time."""

    def __init__(self, rows: int) -> None:
        self.long: dict[str, int] = {}
        self._texts, self._rows = np.empty(rows, f"S{WORD}"), 0

    def add(self, texts: np.ndarray) -> None:
        start, self._rows = self._rows, self._rows + len(texts)
        if self._rows > len(self._texts) or texts.itemsize > self._texts.itemsize:
            rows = len(self._texts) if self._rows <= len(self._texts) else 2 * self._rows
            earlier, self._texts = self._texts[:start], np.empty(rows, np.promote_types(texts.dtype, self._texts.dtype))
            self._texts[:start] = earlier
        self._texts[start : self._rows] = texts

    def finish(self) -> Cells:
        texts, self._texts = self._texts[: self._rows], self._texts[:0].copy()
        return Cells.packed(texts, self.long)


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
    """The distinct texts, in no set order, and each row's place among them."""
    if not len(texts):
        return texts, np.zeros(0, np.intp)
    # A sample holds nearly all of a few levels; whatever it lacks, or loses to a collision, is found in later rounds.
    known, codes, rest = _look_up(texts, spread(texts, 512 + len(texts) // 64), 0)
    rounds = [known]
    while len(rest):
        left = texts[rest]
        known, places, missed = _look_up(left, left, len(rounds))
        codes[rest], rest = places + sum(map(len, rounds)), rest[missed]
        rounds.append(known)
    return np.concatenate(rounds), codes


def _look_up(texts: np.ndarray, entries: np.ndarray, seed: int) -> tuple[np.ndarray, Ints, Ints]:
    """The entries that found room in a hash table, each text's place among them, and the texts that are not there."""
    bits = len(entries).bit_length() + (1 if seed else 3)
    table = np.zeros(1 << bits, np.int32)
    table[_hash(as_matrix(entries, "u8"), seed, bits)] = np.arange(1, len(entries) + 1)
    used = np.flatnonzero(table != 0)
    known = entries[table[used] - 1]
    table[used] = np.arange(len(used))
    codes, is_absent = np.empty(len(texts), np.intp), np.zeros(len(texts), bool)
    known_words = as_matrix(known, "u8").T.copy()
    for part in slices(len(texts)):
        words = as_matrix(texts[part], "u8")
        codes[part] = table.take(_hash(words, seed, bits))
        for expected, word in zip(known_words, words.T, strict=True):
            is_absent[part] |= expected.take(codes[part]) != word
    return known, codes, np.flatnonzero(is_absent)


def _hash(words: np.ndarray, seed: int, bits: int) -> Ints:
    scramble = np.uint64(pow(_SCRAMBLE, seed + 1, 1 << 64))
    mixed = words[:, 0] * scramble
    for word in words.T[1:]:
        mixed ^= mixed >> np.uint64(32)
        mixed += word
        mixed *= scramble
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64)
