"""Fitting linear scores. The objective is the summed loss plus `ridge`/2 times the squared weights.

Both solvers return the weights with the intercept last, and leave the intercept unpenalised.
"""

from collections.abc import Callable

import numpy as np

from workbench.core.base.arrays import Floats, Ints
from workbench.core.base.libraries import library
from workbench.core.base.progress import Progress
from workbench.core.models.numerics.arithmetic import log_softmax, row_blocks

type Loss = Callable[[Floats], tuple[Floats, Floats, Floats]]  # margins -> loss, slope and curvature of each row


type JointLoss = Callable[[Floats], tuple[float, Floats]]  # rows × scores -> the summed loss, and its slopes


def logistic_loss(margins: Floats) -> tuple[Floats, Floats, Floats]:
    tail = np.exp(-np.abs(margins))
    larger = 1 / (1 + tail)
    wrong = np.where(margins > 0, tail * larger, larger)
    return np.log1p(tail) - np.minimum(margins, 0), -wrong, tail * larger**2


def squared_hinge(margins: Floats) -> tuple[Floats, Floats, Floats]:
    shortfall = np.maximum(1 - margins, 0)
    return shortfall**2, -2 * shortfall, 2.0 * (shortfall > 0)


def linear(matrix: Floats, weights: Floats) -> Floats:
    return matrix @ weights[:-1].astype(matrix.dtype) + weights[-1]


def weighted_gram(matrix: Floats, row_weights: Floats) -> Floats:
    """X'WX, where X is the matrix with a last column of ones."""
    width = matrix.shape[1]
    gram = np.zeros((width + 1, width + 1))
    active = np.flatnonzero(row_weights > 1e-12)  # tinier weights would underflow into slow arithmetic
    roots = np.sqrt(row_weights[active]).astype(matrix.dtype)
    for block in row_blocks(len(active), width, 1_000_000):
        scaled = matrix.take(active[block], axis=0)
        scaled *= roots[block, None]
        gram[:-1, :-1] += scaled.T @ scaled
        gram[-1, :-1] += roots[block] @ scaled
    gram[:-1, -1] = gram[-1, :-1]
    gram[-1, -1] = row_weights[active].sum()
    return gram


def _pull(matrix: Floats, slopes: Floats) -> Floats:
    return np.concatenate([(slopes.T.astype(matrix.dtype) @ matrix).T, slopes.sum(axis=0, keepdims=True)])


def newton(
    matrix: Floats,
    is_positive: Ints,
    loss: Loss,
    ridge: float,
    progress: Progress,
    start: Floats | None = None,
    row_weights: Floats | float = 1.0,
    tolerance: float = 1e-5,
) -> Floats:
    """One class against the other. It stops after a step that promises less than `tolerance` of the objective."""
    signs = 2.0 * is_positive - 1
    penalty = np.append(np.full(matrix.shape[1], ridge), 0)
    weights = np.zeros(len(penalty)) if start is None else start

    def assess(weights: Floats) -> tuple[float, Floats, Floats]:
        losses, slopes, curvatures = loss(signs * linear(matrix, weights))
        return (row_weights * losses).sum() + penalty @ weights**2 / 2, slopes, curvatures

    value, slopes, curvatures = assess(weights)
    for _ in range(50):
        progress.check()
        gradient = _pull(matrix, row_weights * signs * slopes) + penalty * weights
        hessian = weighted_gram(matrix, row_weights * curvatures)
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


def softmax_loss(truth: Ints, row_weights: Floats) -> JointLoss:
    """A single column of scores is set against zero."""
    rows = np.arange(len(truth))

    def loss(scores: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.pad(scores, ((0, 0), (scores.shape[1] == 1, 0))))
        errors = np.exp(np.maximum(logs, -40))
        errors[rows, truth] -= 1
        return -row_weights @ logs[rows, truth], errors[:, -scores.shape[1] :] * row_weights[:, None]

    return loss


def each_against_rest(truth: Ints, classes: int) -> JointLoss:
    """The squared hinge of every class."""
    signs = np.where(truth[:, None] == np.arange(classes), 1, -1).astype(np.float32)

    def loss(scores: Floats) -> tuple[float, Floats]:
        losses, slopes, _ = squared_hinge(signs * scores.astype(np.float32))
        return losses.sum(dtype=float), signs * slopes

    return loss


def quasi_newton(
    matrix: Floats,
    loss: JointLoss,
    start: Floats,
    ridge: float,
    lasso: float,
    curvatures: Floats,
    progress: Progress,
    tolerance: float = 1e-6,
) -> Floats:
    """L-BFGS, for what Newton's method does badly: many classes, many columns, or an L1 penalty.

    `start` has a column for each score, and `curvatures` are a rough guess of the loss's in each row.
    """
    shape = start.shape
    penalised = np.append(np.ones(shape[0] - 1), 0)[:, None]

    def smooth(weights: Floats) -> tuple[float, Floats]:
        progress.check()
        value, slopes = loss(linear(matrix, weights))
        return value + ridge * (penalised * weights**2).sum() / 2, _pull(matrix, slopes) + ridge * penalised * weights

    def minimise(objective: Callable[[Floats], tuple[float, Floats]], first: Floats, **limits: object) -> Floats:
        options = {"ftol": tolerance, "gtol": 1e-9, "maxiter": 1000}
        optimize = library("scipy.optimize")
        return optimize.minimize(objective, first.ravel(), jac=True, method="L-BFGS-B", options=options, **limits).x

    if lasso:  # weights are the difference of two non-negative parts, which makes the penalty smooth

        def split(flat: Floats) -> tuple[float, Floats]:
            parts = flat.reshape(2, *shape)
            value, gradient = smooth(parts[0] - parts[1])
            slopes = np.stack([gradient, -gradient]) + lasso * penalised
            return value + lasso * (penalised * parts).sum(), slopes.ravel()

        tolerance /= 1000
        bounds = library("scipy.optimize").Bounds(0, np.inf)
        parts = minimise(split, np.maximum([start, -start], 0), bounds=bounds).reshape(2, *shape)
        return parts[0] - parts[1]

    stretch = _preconditioner(matrix, curvatures, ridge * penalised[:, 0])

    def stretched(flat: Floats) -> tuple[float, Floats]:
        value, gradient = smooth(start + stretch(flat.reshape(shape)))
        return value, stretch(gradient).ravel()

    return start + stretch(minimise(stretched, np.zeros(shape)).reshape(shape))


def _preconditioner(matrix: Floats, curvatures: Floats, penalty: Floats) -> Callable[[Floats], Floats]:
    """Undoes the columns' correlation, which cuts the iterations severalfold, where that is cheap."""
    if matrix.shape[1] > 1000:
        return lambda weights: weights / np.sqrt(len(matrix))
    values, axes = np.linalg.eigh(weighted_gram(matrix, curvatures) + np.diag(penalty))
    root = axes / np.sqrt(np.maximum(values, 1e-6 * values[-1])) @ axes.T
    return lambda weights: root @ weights
