"""A design matrix with the texts' terms beside it, for linear models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Floats
from workbench.core.features import Bag, Design

# A text has length 1 in all, and a number has that alone. At this length one penalty suits them both.
_TEXT_LENGTH = 3.0


@dataclass(frozen=True, eq=False)
class Wordy:
    """Multiplies as a matrix of rows x (the dense columns, then each text's terms) would."""

    dense: Floats
    bags: tuple[Bag, ...]

    dtype = np.dtype(float)
    __array_ufunc__ = None  # so that an array leaves the product to `__rmatmul__`

    @classmethod
    def of(cls, matrix: Floats, design: Design) -> Wordy:
        """The texts' leans are blanked, since they would say the same twice."""
        dense = matrix.astype(float)
        dense[:, design.encoder.word_leans] = 0
        return cls(dense, design.words)

    @cached_property
    def _ends(self) -> list[int]:
        return np.cumsum([self.dense.shape[1], *(bag.spelling.shape[1] for bag in self.bags)]).tolist()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.dense), self._ends[-1]

    def __matmul__(self, weights: Floats) -> Floats:
        dense, *words = np.split(weights, self._ends[:-1])
        return self.dense @ dense + _TEXT_LENGTH * word_scores(self.bags, words)

    def __rmatmul__(self, values: Floats) -> Floats:
        words = (_TEXT_LENGTH * bag.transposed_times(values.T).T for bag in self.bags)
        return np.hstack([values @ self.dense, *words])

    def squared_lengths(self) -> Floats:
        """Of the terms' columns, roughly: two words of one text that share an n-gram count apart."""
        lengths = [bag.presence.power(2).sum(axis=0) @ bag.spelling.power(2) for bag in self.bags]
        return _TEXT_LENGTH**2 * np.concatenate(lengths)

    def parted(self, weights: Floats) -> tuple[Floats, tuple[Floats, ...]]:
        """The weights of the dense columns with the intercept, and those of each text's terms."""
        dense, *words, intercept = np.split(weights, self._ends)
        return np.vstack([dense, intercept]), tuple(_TEXT_LENGTH * each for each in words)


def parted(matrix: Floats | Wordy, weights: Floats) -> tuple[Floats, tuple[Floats, ...]]:
    return matrix.parted(weights) if isinstance(matrix, Wordy) else (weights, ())


def word_scores(bags: Sequence[Bag], weights: Sequence[Floats]) -> Floats | float:
    """Nothing, for a model with no weights for words."""
    return sum(bag.times(own) for bag, own in zip(bags, weights, strict=False))
