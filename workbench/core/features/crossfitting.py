"""Numbers learned from the outcomes: how far a level, or a text's words, lean toward a class.

A training row's own number comes from rows of other people only. Otherwise a model would trust it too much.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.features.text import Bag

_PARTS = 5
_MOST_CLASSES = 12  # the commonest, each of which gets a number
_SIGNAL = 3.0  # standard errors, which cross-fitting understates by √2: noise passes about one time in fifty
_RIDGE, _STEPS = 2.0, 15


class Leans(NamedTuple):
    """With a column for each of `Outcomes.classes`."""

    weights: Floats  # for new rows: by level, or by term
    own: Floats  # for the training rows


@dataclass(frozen=True, eq=False)
class Outcomes:
    truth: Ints
    entities: Ints | None  # codes of the rows that are not independent; -1 stands alone
    seed: int

    @cached_property
    def units(self) -> Ints:
        alone = np.arange(len(self.truth))
        if self.entities is None:
            return alone
        return np.unique(np.where(self.entities < 0, -1 - alone, self.entities), return_inverse=True)[1]

    @cached_property
    def parts(self) -> Ints:
        return (np.random.default_rng(self.seed).permutation(self.units.max() + 1) % _PARTS)[self.units]

    @cached_property
    def classes(self) -> list[int]:
        counts = np.bincount(self.truth)
        return [1] if len(counts) <= 2 else sorted(np.argsort(-counts, kind="stable")[:_MOST_CLASSES].tolist())

    @cached_property
    def marks(self) -> Floats:
        return (self.truth[:, None] == self.classes).astype(float)

    def sample(self, size: int) -> Ints:
        return np.sort(np.random.default_rng(self.seed).permutation(len(self.truth))[:size])

    def are_told_by(self, own: Floats) -> bool:
        """Whether cross-fitted numbers go with the outcomes by more than chance."""
        products = ((own - own.mean(axis=0)) * (self.marks - self.marks.mean(axis=0))).sum(axis=1)
        spread = np.linalg.norm(np.bincount(self.units, products - products.mean()))
        return bool(products.sum() > _SIGNAL * spread + 1e-9)


def level_leans(codes: Ints, levels: int, outcomes: Outcomes) -> Leans:
    """Target encoding: a level's log odds against all rows', drawn toward 0 the fewer rows it has. A gap has 0."""
    cells, shape = outcomes.parts * (levels + 1) + codes + 1, (_PARTS, levels + 1)
    sizes = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    weights, own = [], []
    for marks in outcomes.marks.T:
        hits = np.bincount(cells, marks, np.prod(shape)).reshape(shape)
        all_hits, all_sizes = hits.sum(axis=0), sizes.sum(axis=0)
        weights.append(_shrunk_log_odds(all_hits, all_sizes)[1:])
        own.append(np.array(list(map(_shrunk_log_odds, all_hits - hits, all_sizes - sizes, strict=True))).take(cells))
    return Leans(np.transpose(weights), np.transpose(own))


def _shrunk_log_odds(hits: Floats, sizes: Ints) -> Floats:
    """Empirical Bayes: the less the levels truly differ, by the method of moments, the more they are shrunk."""
    rows = max(sizes.sum(), 1)
    usual = (hits.sum() + 0.5) / (rows + 1)
    excess = hits - usual * sizes
    beyond_chance = (excess**2 / np.maximum(sizes, 1)).sum() / (usual * (1 - usual)) - np.count_nonzero(sizes) + 1
    imagined = np.clip((rows - (sizes**2).sum() / rows) / max(beyond_chance, 1e-9), 2, 300)
    rates = np.append(usual, (usual + excess / (sizes + imagined))[1:])
    return np.log(rates / (1 - rates)) - np.log(usual / (1 - usual))


def word_leans(bag: Bag, rows: Ints, outcomes: Outcomes, progress: Progress) -> Leans:
    """Ridge regression on these rows, once without each part, by conjugate gradients. New rows get the fits' mean."""
    learned, marks, classes = bag.take(rows), outcomes.marks[rows], len(outcomes.classes)
    fits, own = [], np.empty(outcomes.marks.shape)
    for part in range(_PARTS):
        is_used = (outcomes.parts[rows] != part)[:, None]
        usual = ((is_used * marks).sum(axis=0) + 0.5) / (is_used.sum() + 1)
        residual = learned.transposed_times(is_used * (marks - usual) / (usual * (1 - usual)))
        weights, direction, size = np.zeros((len(residual), classes)), residual, (residual**2).sum(axis=0) + 1e-30
        for _ in range(_STEPS):
            progress.check()
            image = learned.transposed_times(is_used * learned.times(direction)) + _RIDGE * direction
            step = size / ((direction * image).sum(axis=0) + 1e-30)
            weights, residual = weights + step * direction, residual - step * image
            size, before = (residual**2).sum(axis=0) + 1e-30, size
            direction = residual + size / before * direction
        fits.append(weights)
        members = np.flatnonzero(outcomes.parts == part)
        own[members] = bag.take(members).times(weights)
    return Leans(np.mean(fits, axis=0), own)
