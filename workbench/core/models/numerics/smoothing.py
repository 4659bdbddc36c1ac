"""Penalised additive fits: each term is a table over its cells, built from shapes whose penalties are learned.

The penalties follow MacKay's evidence rule, so a shape that the rows do not support shrinks to nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from workbench.core.base import Floats, Ints, Progress, library
from workbench.core.models.numerics.arithmetic import against_zero, log_softmax

# The variance of a weight of each kind before the rows are seen, and last the intercept's.
_VARIANCES = np.array([0.15, 0.007, 0.007, 0.15, 0.05, 1e4])
# How many weights' worth of evidence the wider estimate counts for: see `_learn_variances`.
_KIND_PULL, _TERM_PULL, _WEIGHT_PULL = 20.0, 2.0, 4.0
_GRADIENT_STEPS = 8


class Kind(IntEnum):
    LINE, BEND, STEP, LEVEL, PAIR = range(5)


@dataclass(frozen=True, eq=False)
class Basis:
    shapes: Floats  # cells x shapes, each centred over the rows
    kinds: Ints


def ordered_basis(counts: Floats, values: Floats | None) -> Basis:
    """For a number's bins, of which the last is the gap: lines and waves through their `values`, and steps."""
    known, bins = counts[:-1] + 1e-9, len(counts) - 1
    ranks = (np.cumsum(known) - known / 2) / known.sum()
    shapes, kinds = [ranks * np.sqrt(12)], [Kind.LINE]
    if values is not None:
        along = (ranks + (np.arange(bins) + 0.5) / bins) / 2
        waves = [np.cos(np.pi * k * along) * 2 / k for k in range(2, min(bins, 8))]
        shapes, kinds = [*shapes, values, *waves], [*kinds, Kind.LINE, *[Kind.BEND] * len(waves)]
    smooth = np.column_stack(shapes)
    steps = _steps(known)
    all_known = np.hstack([smooth - known @ smooth / known.sum(), steps])
    gap = (np.arange(bins + 1) == bins) - counts[-1] / counts.sum()
    whole = np.vstack([all_known, np.zeros(all_known.shape[1])])
    kinds += [Kind.STEP] * steps.shape[1]
    if counts[-1]:
        return Basis(np.column_stack([whole, gap]), np.array([*kinds, Kind.LEVEL]))
    return Basis(whole, np.array(kinds))


def _steps(counts: Floats) -> Floats:
    """Haar wavelets: the second half of the bins against the first, then the same within each half."""
    places, found = np.arange(len(counts)), [np.empty((len(counts), 0))]
    for level in range((len(counts) - 1).bit_length()):
        blocks, halves = np.divmod((places << (level + 1)) // len(counts), 2)
        shares = np.bincount(blocks, counts * halves) / np.bincount(blocks, counts)
        steps = np.zeros((len(counts), len(shares)))
        steps[places, blocks] = halves - shares[blocks]
        found.append(steps[:, steps.any(axis=0)])
    return np.hstack(found)


def level_basis(counts: Floats) -> Basis:
    shapes = np.eye(len(counts)) - counts / counts.sum()
    shapes = shapes[:, 1:] * np.sqrt(2) if len(counts) == 2 else shapes
    return Basis(shapes, np.full(shapes.shape[1], Kind.LEVEL))


def pair_basis(first: Basis, second: Basis) -> Basis:
    shapes = np.kron(first.shapes, second.shapes)
    return Basis(shapes, np.full(shapes.shape[1], Kind.PAIR))


class AdditiveFit:
    """Terms are added and then solved for, from where the last solution stood."""

    def __init__(self, truth: Ints, classes: int, progress: Progress) -> None:
        self._progress, self._truth = progress, truth
        self._outputs = 1 if classes == 2 else classes
        self._observed = (truth[:, None] == np.arange(classes))[:, -self._outputs :]
        self._cells, self._bases = [np.zeros(len(truth), np.int32)], [Basis(np.ones((1, 1)), np.array([len(Kind)]))]
        priors = np.log(np.bincount(truth, minlength=classes) + 0.5)
        self._weights, self._variances = (priors - priors[0])[None, -self._outputs :], _VARIANCES[-1:]

    def add(self, cells: Sequence[Ints], bases: Sequence[Basis]) -> None:
        """Terms, each with the cell of every row."""
        sparse = library("scipy.sparse")
        self._cells += cells
        self._bases += bases
        self._starts = np.cumsum([0, *(len(each.shapes) for each in self._bases)], dtype=np.int32)
        places = (np.array(self._cells, np.int32).T + self._starts[:-1]).ravel()
        ends = np.arange(0, len(places) + 1, len(self._cells), dtype=np.int32)
        self._rows = sparse.csr_array((np.ones(len(places)), places, ends), (len(self._truth), self._starts[-1]))
        widths = [len(each.kinds) for each in self._bases]
        entries = [(each.shapes[at], *at) for each in self._bases for at in [each.shapes.nonzero()]]
        values, down, across = map(np.concatenate, zip(*entries, strict=True))
        term = np.repeat(np.arange(len(entries)), [len(each[0]) for each in entries])
        at = down + self._starts[term], across + np.cumsum([0, *widths])[term]
        self._shapes = sparse.csr_array((values, at), (self._starts[-1], sum(widths)))
        self._transposed = self._rows.T, self._shapes.T, self._shapes.power(2).T
        self._kinds = np.concatenate([each.kinds for each in self._bases])
        self._groups = np.repeat(np.arange(len(widths)), widths) * len(_VARIANCES) + self._kinds
        new = self._kinds[len(self._weights) :]
        self._weights = np.vstack([self._weights, np.zeros((len(new), self._outputs))])
        self._variances = np.append(self._variances, _VARIANCES[new])

    def tables(self) -> list[Floats]:
        """The intercept's and then each term's, cells x outputs."""
        return np.split(self._shapes @ self._weights, self._starts[1:-1])

    def residuals(self) -> tuple[Floats, Floats]:
        """The slope and the curvature of each row's loss, rows x outputs."""
        chances = self._assess(self._scores(self._weights))[1]
        return chances - self._observed, chances * (1 - chances)

    def solve(self, steps: int, freedom: float | None = None) -> None:
        """Newton's method. The penalties are learned on the way, or else divided by `freedom` and held."""
        scores = self._scores(self._weights)
        loss, chances = self._assess(scores)
        rows, _, squares = self._transposed
        for done in range(steps):
            information = squares @ (rows @ (chances * (1 - chances)))
            if freedom is None and done:
                self._learn_variances(information)
            penalty = 1 / (self._variances[:, None] * (freedom or 1))
            gradient = self._pull(chances - self._observed) + penalty * self._weights
            step = self._newton_step(gradient, chances, penalty, information + penalty)
            change, before = self._scores(step), loss + (penalty * self._weights**2).sum() / 2
            for length in 0.5 ** np.arange(12):
                weights = self._weights - length * step
                loss, chances = self._assess(scores - length * change)
                if loss + (penalty * weights**2).sum() / 2 <= before + 1e-9:
                    break
            self._weights, scores = weights, scores - length * change

    def _scores(self, weights: Floats) -> Floats:
        return self._rows @ (self._shapes @ weights)

    def _pull(self, slopes: Floats) -> Floats:
        rows, shapes, _ = self._transposed
        return shapes @ (rows @ slopes)

    def _assess(self, scores: Floats) -> tuple[float, Floats]:
        logs = log_softmax(against_zero(scores[:, 0]) if self._outputs == 1 else scores)
        return -logs[np.arange(len(logs)), self._truth].sum(), np.exp(logs[:, -self._outputs :], order="C")

    def _newton_step(self, gradient: Floats, chances: Floats, penalty: Floats, diagonal: Floats) -> Floats:
        """By a few conjugate gradients."""
        step, rest = np.zeros_like(gradient), gradient
        direction = rest / diagonal
        size = np.vdot(rest, direction)
        for _ in range(_GRADIENT_STEPS):
            self._progress.check()
            if size < 1e-3:
                break
            moved = chances * self._scores(direction)
            moved -= chances * np.einsum("ij->i", moved)[:, None]
            curved = self._pull(moved) + penalty * direction
            length = size / np.vdot(direction, curved)
            step, rest = step + length * direction, rest - length * curved
            size, earlier = np.vdot(rest, rest / diagonal), size
            direction = rest / diagonal + size / earlier * direction
        return step

    def _learn_variances(self, information: Floats) -> None:
        """Each weight's is drawn toward that of its kind in its term, and that toward its kind's in all the terms."""
        informed = information * self._variances[:, None]
        squares, determined = (self._weights**2).sum(axis=1), (informed / (1 + informed)).sum(axis=1)

        def totals(places: Ints) -> list[Floats]:
            return [np.bincount(places, each)[places] + 1e-12 for each in (squares, determined)]

        sums, counts = totals(self._kinds)
        # On a log scale, or one strong term would make the curves of all the idle ones wiggle.
        usual = _VARIANCES[self._kinds]
        variances = usual * (sums / counts / usual) ** (counts / (counts + _KIND_PULL))
        sums, counts = totals(self._groups)
        variances = (sums + _TERM_PULL * variances) / (counts + _TERM_PULL)
        self._variances = (squares + _WEIGHT_PULL * variances) / (determined + _WEIGHT_PULL)
