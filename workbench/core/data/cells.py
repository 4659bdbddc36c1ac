"""The exact text of a column's cells, packed so that NumPy can work on millions at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base.arrays import Ints
from workbench.core.data.packing import (
    HALF_WORD,
    WORD,
    as_matrix,
    factorise,
    factorise_in_order,
    in_words,
    slices,
    spread,
)

WIDEST = 6 * WORD
_FEW = 16  # texts that are quicker to count one by one than all together
_LONG = b"\xff"  # never part of UTF-8


@dataclass(frozen=True, eq=False)
class Cells:
    texts: np.ndarray  # UTF-8 of a fixed width; a cell wider than WIDEST holds its place in `long`
    codes: Ints | None = None  # each row's place in `texts`; without them, `texts` has one entry for each row
    long: tuple[str, ...] = ()

    @classmethod
    def of(cls, strings: Iterable[str], codes: Ints | None = None) -> Cells:
        long: dict[str, int] = {}
        texts = in_words(np.array([pack(string, long) for string in strings], "S"))
        return cls.packed(texts, long) if codes is None else cls(texts, codes, tuple(long))

    @classmethod
    def packed(cls, texts: np.ndarray, long: Iterable[str] = ()) -> Cells:
        """Texts that repeat much are kept once each."""
        sample = spread(texts, 4096)
        distinct, codes = factorise(texts) if len(factorise(sample)[0]) <= 0.8 * len(sample) else (texts, None)
        return cls(in_words(distinct), codes, tuple(long))

    def __len__(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each of `texts`."""
        if self.codes is None:
            return np.broadcast_to(1, len(self.texts))
        return np.bincount(self.codes, minlength=len(self.texts))

    def count(self, places: Ints) -> int:
        """How many rows hold one of these of `texts`."""
        if self.codes is None or len(places) > _FEW:
            return int(self.counts[places].sum())
        return sum(int(np.count_nonzero(self.codes == place)) for place in places.tolist())

    def distinct(self) -> Cells:
        return self if self.codes is not None else Cells(*factorise_in_order(self.texts), self.long)

    def by_row(self, by_text: np.ndarray) -> np.ndarray:
        if self.codes is None:
            return by_text
        by_row = np.empty(len(self.codes), by_text.dtype)
        for part in slices(len(by_row)):
            by_text.take(self.codes[part], out=by_row[part], mode="wrap")
        return by_row

    def text(self, row: int) -> str:
        return self._string(self.texts[row if self.codes is None else self.codes[row]])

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
                strings += map(self._string, texts[part].tolist())
        return strings

    def _string(self, text: bytes) -> str:
        return self.long[int(text[1:])] if text[:1] == _LONG else text.decode()


class CellsBuilder:
    """Collects one column's cells, a batch at a time."""

    def __init__(self, rows: int) -> None:
        self.long: dict[str, int] = {}
        # Room that is never written costs nothing, and NumPy gives a larger array pages that are quicker to fill.
        self._texts, self._rows = np.empty(2 * rows, f"S{HALF_WORD}")[:rows], 0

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
