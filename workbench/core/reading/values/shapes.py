"""A cell's shape is its text with every digit written as 0.

A million numbers or dates have only a few shapes, so each shape is understood once, in plain Python, and the digits
are then read in bulk.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from workbench.core.base import Bools, Ints
from workbench.core.table import Cells

LONGEST_FIGURE = 64  # characters of a number or a date
_WIDE_DIGITS = "０１２３４５６７８９"  # as East Asian keyboards type them
_NARROW = str.maketrans(_WIDE_DIGITS + "．，－＋％／：", "0123456789.,-+%/:")
_ZEROS = _NARROW | str.maketrans("123456789" + _WIDE_DIGITS, "0" * 19)
_ZERO_BYTES = bytes.maketrans(b"123456789", b"000000000")


def shape_of(text: str) -> str:
    return text.translate(_ZEROS)


@dataclass(frozen=True, eq=False)
class Group:
    """The texts of one shape. Each has its digits in the same places."""

    form: str
    places: Ints  # among the cells' texts
    characters: np.ndarray  # a row of UTF-8 for each

    def digits(self, start: int, stop: int) -> Ints:
        """The whole number between two characters of the form."""
        offset = len(self.form[:start].encode())
        return (self.characters[:, offset : offset + stop - start] - ord("0")) @ 10 ** np.arange(stop - start)[::-1]


@dataclass(frozen=True, eq=False)
class Shapes:
    cells: Cells
    forms: list[str]
    codes: Ints  # for each of the cells' texts, its place in `forms`

    @classmethod
    def of(cls, cells: Cells) -> Shapes:
        texts = cells.texts
        _, offsets, data = texts.buffers()
        zeroed = pa.py_buffer(data.to_pybytes().translate(_ZERO_BYTES))
        shapes = Cells(pa.Array.from_buffers(texts.type, len(texts), [None, offsets, zeroed], 0, texts.offset))
        shapes = shapes.distinct()
        forms = shapes.texts.to_pylist()
        if any(not form.isascii() and form != shape_of(form) for form in forms):
            return cls.of(Cells(pa.array([text.translate(_NARROW) for text in texts.to_pylist()]), cells.codes))
        return cls(cells, forms, np.asarray(shapes.codes, np.min_scalar_type(len(forms))))

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each form."""
        if self.cells.codes is None:
            return self.variety
        return np.bincount(self.codes, self.cells.counts, len(self.forms)).astype(int)

    @cached_property
    def variety(self) -> Ints:
        """How many of the cells' texts have each form."""
        return np.bincount(self.codes, minlength=len(self.forms))

    def where(self, test: Callable[[str], object]) -> Bools:
        """Which forms pass the test."""
        return np.array([bool(test(form)) for form in self.forms], bool)

    def groups(self, wanted: Bools) -> Iterator[Group]:
        if not wanted.any():
            return
        places = np.flatnonzero(wanted[self.codes])
        places = places[np.argsort(self.codes[places], kind="stable")]
        members = np.split(places, np.cumsum(self.variety[wanted])[:-1])
        for index, group in zip(np.flatnonzero(wanted), members, strict=True):
            form, data = self.forms[index], self.cells.texts.take(group).buffers()[2]
            width = len(form.encode())
            yield Group(form, group, np.frombuffer(data, np.uint8, len(group) * width).reshape(-1, width))

    def has_leading_zero(self, wanted: Bools) -> bool:
        """Whether the first digit is 0 in any text of these forms."""
        return any(
            (group.characters[:, group.form.encode().index(b"0")] == ord("0")).any() for group in self.groups(wanted)
        )
