"""The levels of a column that may hold a million different texts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.core.base.arrays import Ints
from workbench.core.data.cells import Cells
from workbench.core.data.packing import as_matrix, factorise_in_order, places_of, slices


class Identifiers(Sequence[str]):
    """Stands for a tuple of strings, and makes only those that are asked for: most identifiers never are."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, place: Any) -> Any:
        return tuple(self._cells.strings(place)) if isinstance(place, slice) else self._cells.text(place)

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])


def find_identifiers(cells: Cells, missing: Iterable[str]) -> tuple[Sequence[str], Ints]:
    """As `find_levels`, but only padding is dropped, and short comes first."""
    is_padded = any((as_matrix(cells.texts[part]) - np.uint8(1)).min() < ord(" ") for part in slices(len(cells.texts)))
    texts, codes = factorise_in_order(np.strings.strip(cells.texts) if is_padded else cells.texts)
    marks = places_of(texts, ("", *missing))
    if not len(marks) and not cells.long:
        return Identifiers(Cells(texts)), codes.view(np.int32)
    order = np.delete(np.arange(len(texts)), marks)
    if cells.long:  # these were sorted by their place in the file
        strings = cells.decode(texts)
        order = np.array(sorted(order.tolist(), key=lambda place: (len(strings[place]), strings[place])), np.intp)
    places = np.full(len(texts), -1, np.int32)
    places[order] = np.arange(len(order))
    return Identifiers(Cells(texts.take(order), None, cells.long)), places.take(codes)
