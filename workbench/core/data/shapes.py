"""A cell's shape is its text with every digit written as 0.

A million numbers or dates have only a few shapes, so each shape is understood once, in plain Python, and the digits
are then read in bulk.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.data.cells import Cells
from workbench.core.data.packing import as_matrix, factorise, slices

ZERO = np.uint8(ord("0"))
_WIDE_DIGITS = "０１２３４５６７８９"  # as East Asian keyboards type them
_NARROW = str.maketrans(_WIDE_DIGITS + "．，－＋％／：", "0123456789.,-+%/:")
_ZEROS = _NARROW | str.maketrans("123456789" + _WIDE_DIGITS, "0" * 19)


def shape_of(text: str) -> str:
    return text.translate(_ZEROS)


@dataclass(frozen=True, eq=False)
class Shapes:
    cells: Cells
    forms: list[str]
    codes: Ints  # for each of the cells' texts, its place in `forms`

    @classmethod
    def of(cls, cells: Cells) -> Shapes:
        forms: dict[bytes, int] = {}
        codes = np.zeros(len(cells.texts), np.uint8)
        for part in slices(len(codes)):
            characters = as_matrix(cells.texts[part])
            digits = characters - ZERO
            digits *= digits < 10
            distinct, local = factorise((characters - digits).view(cells.texts.dtype).ravel())
            places = [forms.setdefault(form, len(forms)) for form in distinct.tolist()]
            codes = codes.astype(np.min_scalar_type(len(forms)), copy=False)
            codes[part] = np.array(places, codes.dtype).take(local)
        written = [form.decode(errors="replace") for form in forms]
        if not len(wide := np.flatnonzero([not form.isascii() and form != shape_of(form) for form in written])):
            return cls(cells, written, codes)
        texts, is_wide = cells.texts.copy(), np.isin(codes, wide)
        texts[is_wide] = [text.translate(_NARROW).encode() for text in cells.decode(texts[is_wide])]
        return cls.of(replace(cells, texts=texts))

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each form."""
        if len(self.forms) == 1:
            return np.array([len(self.cells)])
        weights = None if self.cells.codes is None else self.cells.counts
        return np.bincount(self.codes, weights, len(self.forms)).astype(int)

    @cached_property
    def members(self) -> dict[int, Ints]:
        return self.members_of(np.ones(len(self.forms), bool))

    def members_of(self, wanted: Bools) -> dict[int, Ints]:
        """For each of the wanted forms, the places of its texts."""
        if not wanted.any():
            return {}
        if len(self.forms) == 1:
            return {0: np.arange(len(self.codes))}
        places = np.flatnonzero(wanted.take(self.codes))
        codes = self.codes.take(places)
        groups = np.split(places[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
        return {form: group for form, group in enumerate(groups) if len(group)}

    def has_leading_zero(self, forms: Iterable[int]) -> bool:
        """Whether the first digit is 0 in any text of these forms."""
        firsts = {form: self.forms[form].encode().index(b"0") for form in forms}
        for place in set(firsts.values()):
            zeros = self.codes[as_matrix(self.cells.texts)[:, place] == ZERO]
            if np.isin(zeros, [form for form, first in firsts.items() if first == place]).any():
                return True
        return False
