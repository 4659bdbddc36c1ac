"""K nearest neighbours. Every row that ties with the kth votes too, so the order of rows cannot matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import Design
from workbench.core.models.abilities import GivesNeighbours, Neighbours
from workbench.core.models.model import Cost, Model, ParameterGrid, Training
from workbench.core.models.numerics.arithmetic import row_blocks
from workbench.core.models.numerics.neighbours import Found, NeighbourIndex
from workbench.core.models.settings import Setting, Settings, choice

_EXACT_ROWS = 16_000
_CELL_ROWS = 3_000
_CLOSEST = 0.05  # added to distances before they are inverted, so that a twin row does not get the whole vote


@dataclass(frozen=True, eq=False)
class Knn(Model, GivesNeighbours):
    name = "knn"
    label = "Nearest neighbours"
    help = "Lets the k most similar cases vote (KNN)."
    complexity = 7
    color = 1
    turn = 6
    cost = Cost(per_pair=0.002)
    settings = (
        Setting(
            "k",
            "Neighbours (k)",
            "How many cases vote. Any that tie with the last vote too.",
            None,
            "integer",
            minimum=1,
        ),
        choice("weights", "Weights", "Equal votes, or more for nearer cases.", "equal", "distance", tuned=True),
        choice("metric", "Distance", "Gower gives each column the same range.", "euclidean", "manhattan", "gower"),
        Setting(
            "smoothing", "Smoothing", "Extra votes, shared as the classes are, that keep probabilities off 0.", 1.0
        ),
    )
    fitting_rows = tuning_rows = 200_000

    index: NeighbourIndex
    truth: Ints
    stretch: Floats  # multiplies the design matrix to give the index's points
    shares: Floats
    k: int
    by_distance: bool
    smoothing: float

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        sizes = [k for k in (150, 100, 60, 40, 25, 15, 9, 5, 3) if k <= max(3, len(training) // 3)]
        return {"k": sizes, "weights": ("equal", "distance") if "k" not in fixed else ("equal",)}

    @classmethod
    def shortcuts(cls, training: Training, fixed: Settings) -> Settings:
        return {"in_cells": len(training) > _EXACT_ROWS}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        gower = settings["metric"] == "gower"
        stretch = _gower(training) if gower else np.ones(training.matrix.shape[1], np.float32)
        order = _content_order(training.matrix)
        cell_size = max(_CELL_ROWS, 10 * settings["k"]) if settings.get("in_cells") else len(training)
        points = training.matrix.take(order, axis=0)
        index = NeighbourIndex.build(
            np.multiply(points, stretch, out=points), settings["metric"] == "euclidean", cell_size
        )
        by_distance = settings["weights"] == "distance"
        truth = training.truth[order]
        return cls(index, truth, stretch, training.shares, settings["k"], by_distance, settings["smoothing"])

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        widest = cls.fit(training, max(candidates, key=lambda settings: settings["k"]))
        variants = [replace(widest, k=each["k"], by_distance=each["weights"] == "distance") for each in candidates]
        scores = np.empty((len(variants), len(held_out), len(training.classes)))
        for found in widest.index.search(held_out.matrix * widest.stretch, widest.k, training.progress):
            for place in np.argsort([-variant.k for variant in variants]):
                found = variants[place].narrow(found)
                scores[place, found.queries] = variants[place]._vote(found)
        return iter(scores)

    def scores(self, design: Design) -> Floats:
        return self._votes(self.neighbours(design), len(design))

    def quick_scores(self, design: Design) -> Floats:
        return self._votes(self.neighbours(design, np.float32), len(design))

    def neighbours(self, design: Design, precision: type = np.float64) -> Iterator[Found]:
        return self.index.search((design.matrix * self.stretch).astype(precision, copy=False), self.k)

    def nearest(self, case: Design) -> Neighbours:
        found = next(self.neighbours(case))
        order = np.argsort(found.distance, kind="stable")
        rows = found.point[order]
        return Neighbours(self.index.points[rows] / self.stretch, self.truth[rows], self.distances(found)[order])

    def _votes(self, searches: Iterator[Found], rows: int) -> Floats:
        scores = np.empty((rows, len(self.shares)))
        for found in searches:
            scores[found.queries] = self._vote(found)
        return scores

    def narrow(self, found: Found) -> Found:
        """The k nearest among the results of a wider search."""
        if found.radii.shape[1] <= self.k:
            return found
        near = np.flatnonzero(found.distance <= found.radii[:, self.k - 1][found.owner])
        radii = found.radii[:, : self.k]
        return Found(found.queries, radii, found.owner[near], found.point[near], found.distance[near])

    def distances(self, found: Found) -> Floats:
        return np.sqrt(found.distance) if self.index.euclidean else found.distance

    def _vote(self, found: Found) -> Floats:
        shape = len(found.queries), len(self.shares)
        weights = 1 / (self.distances(found) + _CLOSEST) if self.by_distance else None
        cells = found.owner * shape[1] + self.truth[found.point]
        votes = np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
        voters = np.bincount(found.owner, minlength=shape[0]) / (votes @ np.ones(shape[1]))
        return np.log(votes * voters[:, None] + max(self.smoothing, 1e-12) * self.shares)

    @property
    def notes(self) -> tuple[str, ...]:
        searched = self.index.members.shape[1]
        note = f"Approximate search: each case is compared with {searched:,} nearby rows of {len(self.truth):,}."
        return () if self.index.is_exact else (note,)

    @property
    def holds_rows(self) -> bool:
        return True


def _gower(training: Training) -> Floats:
    """Stretches that make the Manhattan distance Gower's: a full range, or a change of level, counts 1."""
    ranges = np.ptp(training.design.filled_numbers(), axis=0)
    changes = [min(2, len(each.indicated)) for each in training.design.encoder.categories for _ in each.indicated]
    return (1 / np.concatenate([np.where(ranges, ranges, 1), changes])).astype(np.float32)


def _content_order(matrix: Floats) -> Ints:
    """A scrambled order that depends on the rows' values and not on where they stood."""
    mixers = np.random.default_rng(0).integers(1, 2**31, matrix.shape[1], dtype=np.int32) | 1
    blocks = (
        np.rint(matrix[block] * 64).astype(np.int32) for block in row_blocks(len(matrix), matrix.shape[1], 50_000)
    )
    return np.argsort(np.concatenate([np.einsum("ij,j->i", block, mixers) for block in blocks]))
