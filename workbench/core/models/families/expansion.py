"""Extra columns for a linear model: spline bends in numbers, and products of pairs."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workbench.core.base import Floats
from workbench.core.models.model import Training

_KNOT_QUANTILES = (0.05, 0.275, 0.5, 0.725, 0.95)
_INTERACTING_TERMS = 12


@dataclass(frozen=True)
class Bend:
    """One piece of a natural cubic spline, which is straight beyond its outer knots."""

    term: int
    knots: tuple[float, float, float]  # its own, the last but one, the last

    def __call__(self, matrix: Floats) -> Floats:
        own, inner, last = self.knots
        cubes = [np.maximum(matrix[:, self.term].astype(float) - knot, 0) ** 3 for knot in self.knots]
        return (cubes[0] - cubes[2]) / (last - own) - (cubes[1] - cubes[2]) / (last - inner)


@dataclass(frozen=True)
class Expansion:
    bends: tuple[Bend, ...] = ()
    pairs: tuple[tuple[int, int], ...] = ()
    scales: tuple[float, ...] = ()

    @classmethod
    def learn(cls, training: Training, splines: bool, interactions: bool) -> Expansion:
        plain = cls(_bends(training) if splines else (), _pairs(training) if interactions else ())
        return replace(plain, scales=tuple(float(extra.std()) or 1.0 for extra in plain._extras(training.matrix)))

    @property
    def sources(self) -> tuple[tuple[int, ...], ...]:
        """For each extra column, the terms of the design matrix that it is made from."""
        return tuple((bend.term,) for bend in self.bends) + self.pairs

    def with_round_knots(self) -> Expansion:
        rounded = (replace(each, knots=tuple(np.round(each.knots, 2).tolist())) for each in self.bends)
        kept = (new if len(set(new.knots)) == 3 else old for new, old in zip(rounded, self.bends, strict=True))
        return replace(self, bends=tuple(kept))

    def __call__(self, matrix: Floats) -> Floats:
        if not self.scales:
            return matrix
        extras = np.column_stack(self._extras(matrix)) / self.scales
        return np.hstack([matrix, extras.astype(matrix.dtype)])

    def _extras(self, matrix: Floats) -> list[Floats]:
        return [bend(matrix) for bend in self.bends] + [matrix[:, a] * matrix[:, b] for a, b in self.pairs]


def _bends(training: Training) -> tuple[Bend, ...]:
    bends = []
    for term in (place for place, number in enumerate(training.design.encoder.numbers) if number.kind != "words"):
        knots = np.unique(np.quantile(training.matrix[:, term], _KNOT_QUANTILES).astype(float).round(2)).tolist()
        bends += [Bend(term, (own, knots[-2], knots[-1])) for own in knots[:-2]]
    return tuple(bends)


def _pairs(training: Training) -> tuple[tuple[int, int], ...]:
    """Every pair among the terms whose class means differ most."""
    matrix, terms = training.matrix, training.design.encoder.terms
    means = np.array([matrix[training.truth == k].mean(axis=0) for k in range(len(training.classes))])
    separation = training.shares @ (means - training.shares @ means) ** 2 / (matrix.var(axis=0) + 1e-9)
    strongest = sorted(np.argsort(-separation, kind="stable")[:_INTERACTING_TERMS].tolist())
    return tuple((a, b) for a, b in combinations(strongest, 2) if terms[a].input.column != terms[b].input.column)
