"""The exact text of a column's cells."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from workbench.core.base import Bools, Ints


def spread[Values: (np.ndarray, pa.Array)](values: Values, size: int) -> Values:
    """A sample from all over the array."""
    return values[:: 1 + len(values) // size | 1]


class Cells:
    def __init__(self, texts: pa.StringArray, codes: Ints | None = None) -> None:
        self.texts = texts  # without nulls: a gap is an empty text
        self.codes = codes  # each row's place in `texts`; without them, `texts` has one entry for each row

    @classmethod
    def of(cls, texts: Iterable[str] | pa.Array) -> Cells:
        """From each row's text. Texts that repeat much are kept once each."""
        cells = cls(texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string()))
        sample = spread(cells.texts, 4096)
        return cells.distinct() if len(sample.unique()) <= 0.8 * len(sample) else cells

    def __len__(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each of `texts`."""
        if self.codes is None:
            return np.broadcast_to(1, len(self.texts))
        return np.bincount(self.codes, minlength=len(self.texts))

    def distinct(self) -> Cells:
        if self.codes is not None:
            return self
        encoded = self.texts.dictionary_encode()
        return Cells(encoded.dictionary, encoded.indices.to_numpy())

    def among(self, wanted: Iterable[str]) -> Bools:
        """Which of `texts` are one of these, padding aside."""
        found = pc.is_in(pc.utf8_trim_whitespace(self.texts), pa.array(list(wanted), pa.string()))
        return found.to_numpy(zero_copy_only=False)

    def by_row(self, by_text: np.ndarray) -> np.ndarray:
        return by_text if self.codes is None else by_text[self.codes]

    def text(self, row: int) -> str:
        return self.texts[row if self.codes is None else self.codes[row]].as_py()

    def array(self, rows: Ints | slice = slice(None)) -> pa.StringArray:
        if self.codes is not None:
            return self.texts.take(self.codes[rows])
        return self.texts[rows] if isinstance(rows, slice) else self.texts.take(rows)

    def strings(self, rows: Ints | slice = slice(None)) -> list[str]:
        return self.array(rows).to_pylist()

    def sample(self, size: int) -> list[str]:
        """Some of `texts`, from all over."""
        return spread(self.texts, size).to_pylist()
