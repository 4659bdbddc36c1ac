"""Every input as a small whole number: a category's code, or which of some quantile bins a number is in."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import Design, Encoder
from workbench.core.models.model import CutRounder

CODES = 256  # what a byte holds
EDGE_SHARE = 1 / np.e  # of the way between two values; halfway, a rounded value would often lie on the edge
_SAMPLE = 50_000


@dataclass(frozen=True, eq=False)
class Binning:
    """A number's code is how many edges lie below it. The code after its last bin stands for a gap."""

    edges: tuple[Floats, ...]  # for each number input, standardised

    @classmethod
    def learn(cls, design: Design, bins: int, least_rows: int = 3) -> Self:
        step = 1 + len(design) // _SAMPLE
        return cls(tuple(_edges(values[::step], bins, least_rows) for values in design.numbers))

    def __call__(self, design: Design, only: Container[int] | None = None) -> Ints:
        """Inputs x rows: the numbers, then the categories."""
        codes = np.zeros((len(self.edges) + len(design.codes), len(design)), np.uint8)
        for place, (edges, values) in enumerate(zip(self.edges, design.numbers, strict=True)):
            if only is None or place in only:
                codes[place] = np.append(edges, np.inf).searchsorted(values)  # NaN sorts after infinity
        codes[len(self.edges) :] = design.codes
        return codes

    def matrix(self, design: Design) -> Floats:
        """The codes as rows x inputs, with NaN in the numbers' gaps."""
        matrix = np.ascontiguousarray(self(design).T, np.float32)
        matrix[:, : len(self.edges)][np.isnan(design.numbers.T)] = np.nan
        return matrix

    def sizes(self, encoder: Encoder) -> list[int]:
        """How many codes each input has."""
        return [len(edges) + 2 for edges in self.edges] + [len(each.labels) for each in encoder.categories]

    def medians(self, encoder: Encoder) -> list[int]:
        """The code of each number's median."""
        pairs = zip(self.edges, encoder.numbers, strict=True)
        return [int(edges.searchsorted(number.standardise(number.median))) for edges, number in pairs]

    def withholding(self, rounded: CutRounder) -> Self:
        return type(self)(tuple(rounded(place, edges, EDGE_SHARE, float) for place, edges in enumerate(self.edges)))


def _edges(values: Floats, bins: int, least_rows: int) -> Floats:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < 2:
        return np.empty(0)
    # A common value fills one bin and no more, which leaves the others for the rest of the column.
    size = counts.sum() / bins
    for _ in range(8):
        size = max(np.minimum(counts, size).sum() / bins, least_rows)
    filled = np.minimum(counts, size) / size
    places = np.floor(np.cumsum(filled) - filled / 2)
    last = np.flatnonzero(np.diff(places))[: CODES - 3]
    return distinct[last] + EDGE_SHARE * (distinct[last + 1] - distinct[last])
