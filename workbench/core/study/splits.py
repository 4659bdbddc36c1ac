"""Dividing rows into those that a model learns from and those that it is judged on."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Bools, Floats, Ints

FOLDS = 5
VALIDATION_SHARE = 0.25  # of the development rows, which makes 60/20/20
_HISTORY = 1 / 3  # by time, the earliest rows are only ever learned from


@dataclass(frozen=True, eq=False)
class Fold:
    training: Ints
    held_out: Ints


@dataclass(frozen=True, eq=False)
class Splitter:
    """Keeps the past before the future or, with no time, an entity on one side and the classes in proportion.

    By time, an entity's earlier rows are learned from, as they will be when the model is in use.
    """

    truth: Ints
    entities: Ints | None  # codes; a row with -1 is an entity of its own
    time: Floats | None
    seed: int

    def take(self, rows: Ints) -> Splitter:
        entities, time = (None if each is None else each[rows] for each in (self.entities, self.time))
        return Splitter(self.truth[rows], entities, time, self.seed + 1)

    def hold_out(self, share: float) -> Fold:
        places = self.places()
        return _fold(places <= 1 - share, places > 1 - share)

    def folds(self) -> list[Fold]:
        if self.time is None:
            parts = np.floor(self.places() * FOLDS)
            return [_fold(parts != part, parts == part) for part in range(FOLDS)]
        parts = np.floor((self.places() - _HISTORY) / (1 - _HISTORY) * FOLDS)
        return [_fold(parts < part, parts == part) for part in range(FOLDS)]

    def places(self) -> Floats:
        """Each row's place from 0 to 1. Any stretch of places is a fair part; rows that must stay together tie."""
        if self.time is None:
            return self.shuffled_places()
        _, moments, sizes = np.unique(self.time, return_inverse=True, return_counts=True)
        return _midpoints(sizes)[moments]

    def shuffled_places(self) -> Floats:
        units = self._units()
        sizes = np.bincount(units)
        # An entity counts toward the rarest of its classes. Classes are ranked without their names.
        _, first, inverse, counts = np.unique(self.truth, True, True, True)
        strata = np.full(len(sizes), len(counts))
        np.minimum.at(strata, units, np.argsort(np.lexsort((first, counts)))[inverse])
        order = np.random.default_rng(self.seed).permutation(len(sizes))
        shuffled, places = strata[order], np.empty(len(sizes))
        for stratum in range(len(counts)):
            members = order[shuffled == stratum]
            places[members] = _midpoints(sizes[members])
        return places[units]

    def _units(self) -> Ints:
        """The entities, numbered as they first appear."""
        rows = np.arange(len(self.truth))
        if self.entities is None:
            return rows
        _, first, units = np.unique(np.where(self.entities < 0, -1 - rows, self.entities), True, True)
        return np.argsort(np.argsort(first))[units]


def _fold(training: Bools, held_out: Bools) -> Fold:
    return Fold(np.flatnonzero(training), np.flatnonzero(held_out))


def _midpoints(sizes: Ints) -> Floats:
    return (np.cumsum(sizes) - sizes / 2) / max(sizes.sum(), 1)
