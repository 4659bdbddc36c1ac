"""What the outcomes of new rows say about a model. They are judged in their own right, and then against the past."""

from typing import Literal

import numpy as np

from workbench.core.base import library
from workbench.core.evaluation import Interval, Scored, Summary, Z, calibration_figures, difference
from workbench.core.presentation import formats

type Verdict = Literal["holding", "cannot tell", "recalibrate", "retrain"]
type Finding = tuple[Verdict, str]

# What is tolerated, beyond what chance explains.
_AUC_DROP, _INTERCEPT, _SLOPE = 0.02, 0.15, (0.85, 1.18)
_DOUBTFUL_DROP = 0.05  # below an earlier AUC that is too uncertain to prove a fall
_CHANCE, _NEAR_CHANCE, _USEFUL = 0.5, 0.55, 0.6  # ROC AUC
_FLAT_SLOPE = 0.5
_LEAST_GAP, _LEAST_GAP_SHARE = 5, 0.05  # between the observed and the expected number of cases


def judge_outcomes(scored: Scored, now: Summary, then: Summary, classes: tuple[str, ...]) -> Finding:
    """“Holding” needs evidence too: rows that are too few to show a fall do not show that there was none."""
    auc, bounds, earlier = now.values["roc_auc"], now.intervals["roc_auc"], then.values["roc_auc"]
    if auc is None or bounds is None:
        return "cannot tell", "A class has too few outcomes to judge how well the model ranks cases."
    (low, high), figure = bounds, f"ROC AUC is {formats.with_interval(auc, bounds)}"
    against = figure if earlier is None else f"{figure}, against {formats.figure(earlier)} before"
    earlier_bounds = then.intervals["roc_auc"]
    if earlier is not None and earlier_bounds and difference(auc, bounds, earlier, earlier_bounds)[1] < -_AUC_DROP:
        fall = f"{formats.figure(earlier)} to {formats.figure(auc)}"
        return "retrain", f"The model ranks cases clearly worse: ROC AUC fell from {fall}."
    slope = now.intervals["calibration_slope"]
    if (low <= _CHANCE and high < _USEFUL) or (low < _NEAR_CHANCE and slope and slope[1] < _FLAT_SLOPE):
        return "retrain", f"The model ranks these cases little or no better than chance: {figure}."
    if low <= _CHANCE:
        return "cannot tell", f"These outcomes are too few to show that the model beats chance: {figure}."
    if fault := _miscalibration(scored, now, classes):
        return "recalibrate", f"The probabilities are off: {fault}. {against}."
    if earlier is not None and high < earlier - _DOUBTFUL_DROP:
        return "cannot tell", f"{against}, but the earlier figure rests on too few cases to prove a fall."
    if earlier is not None and low < (earlier + _CHANCE) / 2:
        return "cannot tell", f"These outcomes are too few to rule out a large fall: {against}."
    return "holding", f"The model still beats chance, and nothing is clearly worse: {against}."


def _miscalibration(scored: Scored, now: Summary, classes: tuple[str, ...]) -> str:
    """With several classes, each one's level is checked too, since the likeliest class can hide a changed mix."""
    level_differs = _level_differs(scored if scored.is_binary else scored.confidence())
    for name, tolerated in (("intercept", (-_INTERCEPT, _INTERCEPT)), ("slope", _SLOPE)):
        value, bounds = now.values[f"calibration_{name}"], now.intervals[f"calibration_{name}"]
        if bounds and _is_outside(bounds, tolerated) and (name == "slope" or level_differs):
            return f"the calibration {name} is {formats.with_interval(value, bounds)}"
    if scored.is_binary:
        return ""
    widening = library("scipy.special").ndtri(1 - 0.025 / len(classes)) / Z  # Bonferroni's
    for index, name in enumerate(classes):
        one = scored.versus_rest(index)
        if not _level_differs(one):
            continue
        value, bounds = calibration_figures(one)["calibration_intercept"]
        if value is None or bounds is None:
            continue
        low, high = value + widening * np.subtract(bounds, value)
        if _is_outside((low, high), (-_INTERCEPT, _INTERCEPT)):
            observed, expected = formats.percent(one.outcome.mean()), formats.percent(one.score.mean())
            return f"{observed} of the cases are “{name}”, where the model expects {expected}"
    return ""


def _level_differs(binary: Scored) -> bool:
    """Where nearly every case is certain, a case or two give a large intercept while the totals agree."""
    expected = float(binary.score.sum())
    gap = abs(int(binary.outcome.sum()) - expected)
    return gap >= max(_LEAST_GAP, _LEAST_GAP_SHARE * min(expected, len(binary) - expected))


def _is_outside(bounds: Interval, tolerated: Interval) -> bool:
    return bounds[0] > tolerated[1] or bounds[1] < tolerated[0]
