"""Choosing a calibration by cross-fitting, so that no row is scored by a calibrator that saw it."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.models import Calibrator, Method, scaling_method
from workbench.core.study.plan import Calibration

_ISOTONIC_CASES = 100  # of the rarer class; with fewer its steps are noise


@dataclass(frozen=True, eq=False)
class Calibrated:
    calibrator: Calibrator  # fitted on all the rows, for new ones
    logs: Floats  # cross-fitted log probabilities


def methods_to_try(wanted: Calibration, is_probabilistic: bool, counts: Ints) -> list[Method]:
    """Simplest first. Scores that are not probabilities are always calibrated."""
    scaling = scaling_method(len(counts))
    if wanted == "isotonic" and len(counts) > 2:
        raise InputError("Isotonic calibration needs two classes. Use auto, or sigmoid for a temperature.")
    if wanted == "none" and is_probabilistic:
        return ["none"]
    if wanted != "auto":
        return ["isotonic" if wanted == "isotonic" else scaling]
    methods: list[Method] = ["none", scaling] if is_probabilistic else [scaling]
    return [*methods, "isotonic"] if len(counts) == 2 and counts.min() >= _ISOTONIC_CASES else methods


def calibrate(scores: Floats, truth: Ints, parts: Ints, methods: list[Method], progress: Progress) -> Calibrated:
    """A less simple method wins only by more than a standard error."""
    rows = np.arange(len(truth))
    best = _cross_fit(methods[0], scores, truth, parts, progress)
    for method in methods[1:]:
        tried = _cross_fit(method, scores, truth, parts, progress)
        gains = tried.logs[rows, truth] - best.logs[rows, truth]
        if gains.mean() > gains.std() / np.sqrt(len(gains)):
            best = tried
    return best


def _cross_fit(method: Method, scores: Floats, truth: Ints, parts: Ints, progress: Progress) -> Calibrated:
    whole = Calibrator.fit(method, scores, truth)
    if method == "none":
        return Calibrated(whole, whole(scores))
    logs = np.empty(scores.shape)
    for part in np.flatnonzero(np.bincount(parts)):
        progress.check()
        own, others = np.flatnonzero(parts == part), np.flatnonzero(parts != part)
        fitted = Calibrator.fit(method, scores.take(others, axis=0), truth[others], whole)
        logs[own] = fitted(scores.take(own, axis=0))
    return Calibrated(whole, logs)
