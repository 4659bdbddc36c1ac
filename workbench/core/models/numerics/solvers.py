"""Fitting linear scores. The objective is the summed loss plus `ridge`/2 times the squared weights.

Both solvers return the weights with the intercept last, and leave the intercept unpenalised.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Floats, Ints, Progress, library
from workbench.core.models.numerics.arithmetic import row_blocks
from workbench.core.models.numerics.wordy import Wordy

# Scores x rows, which it may overwrite, and which rows these are -> their summed loss, and its slopes.
type Loss = Callable[[Floats, slice], tuple[float, Floats]]

type MarginLoss = Callable[[Floats], tuple[Floats, Floats, Floats]]  # margins -> each row's loss, slope and curvature

_WHITENED_WIDTH = 1000


def linear(matrix: Floats, weights: Floats) -> Floats:
    return matrix @ weights[:-1].astype(matrix.dtype) + weights[-1]


def weighted_gram(matrix: Floats, row_weights: Floats, progress: Progress | None = None) -> Floats:
    """X'WX, where X is the matrix with a last column of ones."""
    width = matrix.shape[1]
    gram = np.zeros((width + 1, width + 1))
    active = np.flatnonzero(row_weights > 1e-12)  # tinier weights would underflow into slow arithmetic
    roots = np.sqrt(row_weights[active]).astype(matrix.dtype)
    for block in row_blocks(len(active), width, 1_000_000):
        if progress:
            progress.check()
        scaled = matrix.take(active[block], axis=0)
        scaled *= roots[block, None]
        gram[:-1, :-1] += scaled.T @ scaled
        gram[-1, :-1] += roots[block] @ scaled
    gram[:-1, -1] = gram[-1, :-1]
    gram[-1, -1] = row_weights[active].sum()
    return gram


def logistic_loss(margins: Floats) -> tuple[Floats, Floats, Floats]:
    tail = np.exp(-np.abs(margins))
    larger = 1 / (1 + tail)
    wrong = np.where(margins > 0, tail * larger, larger)
    return np.log1p(tail) - np.minimum(margins, 0), -wrong, tail * larger**2


def squared_hinge(margins: Floats) -> tuple[Floats, Floats, Floats]:
    shortfall = np.maximum(1 - margins, 0)
    return shortfall**2, -2 * shortfall, 2.0 * (shortfall > 0)


def newton(
    matrix: Floats,
    is_positive: Ints,
    loss: MarginLoss,
    ridge: float,
    progress: Progress,
    start: Floats | None = None,
    tolerance: float = 1e-5,
) -> Floats:
    """One class against the other. It stops after a step that promises less than `tolerance` of the objective."""
    signs, penalty = 2.0 * is_positive - 1, np.append(np.full(matrix.shape[1], ridge), 0)
    weights = np.zeros(len(penalty)) if start is None else start

    def assess(weights: Floats) -> tuple[float, Floats, Floats]:
        losses, slopes, curvatures = loss(signs * linear(matrix, weights))
        return losses.sum() + penalty @ weights**2 / 2, signs * slopes, curvatures

    value, slopes, curvatures = assess(weights)
    for _ in range(50):
        gradient = np.append(slopes.astype(matrix.dtype) @ matrix, slopes.sum()) + penalty * weights
        hessian = weighted_gram(matrix, curvatures, progress)
        rounding = 4 * np.finfo(matrix.dtype).eps * hessian.diagonal() + 1e-10
        step = np.linalg.solve(hessian + np.diag(penalty + rounding), gradient)
        if gradient @ step < tolerance * value:
            return weights - step
        for _ in range(20):
            tried, slopes, curvatures = assess(weights - step)
            if tried < value:
                break
            step /= 2
        else:
            break
        weights, value = weights - step, tried
    return weights


def softmax_loss(truth: Ints, row_weights: Floats | None) -> Loss:
    """A single row of scores is set against zero."""

    def loss(scores: Floats, block: slice) -> tuple[float, Floats]:
        if len(scores) == 1:
            signs = (1 - 2 * truth[block]).astype(scores.dtype)
            against = np.clip(signs * scores[0], -40, None)
            losses = np.log1p(np.exp(-np.minimum(np.abs(against), 40))) + np.maximum(against, 0)
            scores[0] = signs * np.exp(against - losses)
        else:
            own = truth[block], np.arange(scores.shape[1])
            scores -= scores.max(axis=0)
            behind = scores[own]
            totals = np.exp(np.maximum(scores, -40, out=scores), out=scores).sum(axis=0)
            losses = np.log(totals) - behind
            scores /= totals
            scores[own] -= 1
        if row_weights is None:
            return losses.sum(dtype=float), scores
        scores *= row_weights[block]
        return losses @ row_weights[block], scores

    return loss


def each_against_rest(truth: Ints) -> Loss:
    """The squared hinge of every class. A single row of scores is the second class's."""

    def loss(scores: Floats, block: slice) -> tuple[float, Floats]:
        rows = np.arange(scores.shape[1]) if len(scores) > 1 else np.flatnonzero(truth[block])
        own = truth[block][rows] % len(scores), rows
        shortfalls = np.minimum(scores[own] - 1, 0)
        np.maximum(np.add(scores, 1, out=scores), 0, out=scores)
        scores[own] = shortfalls
        return float(np.vdot(scores, scores)), np.multiply(scores, 2, out=scores)

    return loss


@dataclass(frozen=True, eq=False)
class QuasiNewton:
    """L-BFGS on whitened columns, which takes a fraction of the iterations. One serves every penalty and loss."""

    matrix: Floats | Wordy
    curvature: float  # a rough guess of the loss's, in one row
    progress: Progress

    def solve(self, loss: Loss, start: Floats, ridge: float, lasso: float = 0, tolerance: float = 1e-6) -> Floats:
        """`start` has a column for each score."""
        shape = start.shape
        penalised = np.append(np.ones(shape[0] - 1), 0)[:, None]

        def smooth(weights: Floats) -> tuple[float, Floats]:
            (value, gradient), pull = self._assess(loss, weights), ridge * penalised * weights
            return value + np.vdot(pull, weights) / 2, gradient + pull

        if lasso:  # weights are the difference of two non-negative parts, which makes the penalty smooth

            def split(flat: Floats) -> tuple[float, Floats]:
                parts = flat.reshape(2, *shape)
                value, gradient = smooth(parts[0] - parts[1])
                slopes = np.stack([gradient, -gradient]) + lasso * penalised
                return value + lasso * (penalised * parts).sum(), slopes.ravel()

            first, bounds = np.maximum([start, -start], 0), library("scipy.optimize").Bounds(0, np.inf)
            parts = _minimise(split, first, tolerance / 1000, bounds=bounds)
            return parts[0] - parts[1]

        turned, axes, curvatures = self._spectrum
        reach = 1 / np.sqrt(curvatures + ridge)[:, None]

        def weights_at(point: Floats) -> Floats:
            step = reach * point.reshape(shape)
            step[turned] = axes @ step[turned]
            return start + step

        def whitened(point: Floats) -> tuple[float, Floats]:
            value, gradient = smooth(weights_at(point))
            gradient[turned] = axes.T @ gradient[turned]
            return value, (reach * gradient).ravel()

        return weights_at(_minimise(whitened, np.zeros(shape), tolerance))

    def _assess(self, loss: Loss, weights: Floats) -> tuple[float, Floats]:
        """A block of rows at a time, so that both products find it in the cache, and no large array is made."""
        matrix, value, gradient = self.matrix, 0.0, np.zeros(weights.T.shape)
        if isinstance(matrix, Wordy):
            self.progress.check()
            value, slopes = loss(np.ascontiguousarray(linear(matrix, weights).T), slice(None))
            return value, np.vstack([(slopes @ matrix).T, slopes.sum(axis=1)])
        by_score = np.ascontiguousarray(weights.T, matrix.dtype)
        for block in row_blocks(len(matrix), min(matrix.shape[1], 500) + 2 * len(by_score)):
            self.progress.check()
            scores = by_score[:, :-1] @ matrix[block].T
            part, slopes = loss(np.add(scores, by_score[:, -1:], out=scores), block)
            value += part
            gradient[:, :-1] += slopes @ matrix[block]
            gradient[:, -1] += slopes.sum(axis=1)
        return value, gradient.T

    @cached_property
    def _spectrum(self) -> tuple[Ints, Floats, Floats]:
        """The weights that are turned, the axes that they are turned to, and then the curvature along every weight."""
        matrix = self.matrix
        dense, (rows, width) = matrix.dense if isinstance(matrix, Wordy) else matrix, matrix.shape
        if dense.shape[1] > _WHITENED_WIDTH:
            return np.arange(0), np.empty((0, 0)), np.full(width + 1, self.curvature * rows)
        stride = max(1, rows // max(5000, 30 * dense.shape[1]))
        gram = weighted_gram(dense[::stride], np.full(len(dense[::stride]), stride), self.progress)
        values, axes = np.linalg.eigh(gram + (stride - 1) / 2 * np.eye(len(gram)))  # a sample misses rare levels
        turned, curvatures = np.append(np.arange(dense.shape[1]), width), np.zeros(width + 1)
        if isinstance(matrix, Wordy):
            curvatures[dense.shape[1] : -1] = matrix.squared_lengths()
        curvatures[turned] = np.maximum(values, 1e-6 * values[-1])
        return turned, axes, self.curvature * curvatures


def _minimise(
    objective: Callable[[Floats], tuple[float, Floats]], first: Floats, ftol: float, **limits: object
) -> Floats:
    options, optimize = {"ftol": ftol, "gtol": 1e-9, "maxiter": 1000}, library("scipy.optimize")
    found = optimize.minimize(objective, first.ravel(), jac=True, method="L-BFGS-B", options=options, **limits)
    return found.x.reshape(first.shape)
