"""A blend's weights, from its members' held-out predictions. No row is scored with weights that saw it."""

from collections.abc import Sequence

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.models import CalibratedModel, log_softmax
from workbench.core.models.families.blend import Blend, Member, votes
from workbench.core.study.study import Result

_PULL = 30.0  # toward equal weights; it counts for as much as a few hundred rows
_LEAST_WEIGHT = 0.02  # a lighter member is not worth carrying
_MOST_CELLS = 200_000  # rows x classes, enough to settle a few weights


def blend_of(weighted: Sequence[tuple[Result, float]]) -> Blend:
    members = []
    for result, weight in weighted:
        fit = result.predictor
        assert isinstance(fit, CalibratedModel)
        members.append(Member(fit.model, fit.calibrator, fit.prior_shift, result.settings, weight))
    return Blend(tuple(members))


def cross_fit_weights(
    probabilities: Sequence[Floats], truth: Ints, parts: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """The members' weights from all the rows, and each part's scores by the weights from the other parts."""
    logs = np.array([votes(each) for each in probabilities])
    scores, step = np.empty(logs.shape[1:]), 1 + logs[0].size // _MOST_CELLS
    for part in np.unique(parts):
        others = np.flatnonzero(parts != part)[::step]
        weights = blend_weights(logs[:, others], truth[others], progress)
        scores[parts == part] = np.tensordot(weights, logs[:, parts == part], 1)
    return blend_weights(logs[:, ::step], truth[::step], progress), scores


def blend_weights(logs: Floats, truth: Ints, progress: Progress) -> Floats:
    """For members x rows x classes: the weights, none negative, with the least penalised log loss."""
    equal = np.full(len(logs), 1 / len(logs))
    weights = _newton(logs, truth, equal, equal, progress)
    kept = weights >= min(_LEAST_WEIGHT, weights.max())
    if weights[~kept].any():
        weights[kept], weights[~kept] = _newton(logs[kept], truth, equal[kept], weights[kept], progress), 0
    return weights if weights.any() else equal


def _newton(logs: Floats, truth: Ints, centre: Floats, weights: Floats, progress: Progress) -> Floats:
    logs = np.ascontiguousarray(logs.transpose(0, 2, 1))  # NumPy reduces a short last axis slowly
    own, flat = logs[:, truth, np.arange(len(truth))].sum(axis=1), logs.reshape(len(logs), -1)

    def assess(weights: Floats) -> tuple[float, Floats]:
        blended = log_softmax((weights @ flat).reshape(logs.shape[1:]).T).T
        return _PULL * np.square(weights - centre).sum() / 2 - blended[truth, np.arange(len(truth))].sum(), blended

    value, blended = assess(weights)
    for _ in range(30):
        progress.check()
        weighted = logs * np.exp(blended)
        means = weighted.sum(axis=1)
        gradient = means.sum(axis=1) - own + _PULL * (weights - centre)
        hessian = weighted.reshape(flat.shape) @ flat.T - means @ means.T + _PULL * np.eye(len(logs))
        step = _bounded_step(hessian, gradient, weights)
        if -gradient @ step < 1e-4:
            break
        for length in 0.5 ** np.arange(20):
            tried, blended = assess(weights + length * step)
            if tried < value:
                break
        weights, value = weights + length * step, tried
    return weights


def _bounded_step(hessian: Floats, gradient: Floats, weights: Floats) -> Floats:
    """Newton's step with no weight below zero, by an active set."""
    held, step = np.zeros(len(weights), bool), np.zeros(len(weights))
    for _ in range(4 * len(weights)):
        aim = np.where(held, -weights, 0)
        aim[~held] = np.linalg.solve(hessian[~held][:, ~held], -(gradient + hessian @ aim)[~held])
        if len(crossing := np.flatnonzero(weights + aim < 0)):
            reach = (weights + step)[crossing] / (step - aim)[crossing]
            step += reach.min() * (aim - step)
            held[crossing[reach.argmin()]] = True
            continue
        step, slopes = aim, np.where(held, gradient + hessian @ aim, 0)
        if slopes.min() > -1e-9:
            break
        held[slopes.argmin()] = False
    return np.maximum(step, -weights)
