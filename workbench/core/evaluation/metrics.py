"""The figures that models are compared by. None of them depends on a policy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Bools, Floats
from workbench.core.evaluation.intervals import (
    LEAST_EVENTS,
    Estimate,
    Interval,
    few_events_factor,
    log_normal,
    logit_normal,
    mean_of,
    normal,
    wilson,
)
from workbench.core.evaluation.ranking import Ranking
from workbench.core.evaluation.scored import Scored

type Estimator = Callable[[Scored], Estimate | None]
_MANY_EVENTS, _MANY_MISRANKED = 30, 15
_MIDDLE = 0.15, 0.85  # of the scale of ROC AUC


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    help: str
    higher_is_better: bool
    needs_probability: bool
    _estimator: Estimator
    _bounds: Callable[[Scored, float, float], Interval]

    @property
    def phrase(self) -> str:
        """The label within a sentence."""
        return self.label if self.key in ("brier", "roc_auc") else self.label.lower()

    def estimate(self, scored: Scored) -> Estimate | None:
        if not len(scored) or (self.needs_probability and not scored.is_probability):
            return None
        return self._estimator(scored)

    def compute(self, scored: Scored) -> float | None:
        estimate = self.estimate(scored)
        return estimate.value if estimate else None

    def has_interval(self, scored: Scored) -> bool:
        """Accuracy is a share of all cases, a loss rests on those outside the largest class, a ranking on each."""
        if self.key == "accuracy":
            return True
        events = len(scored) - np.bincount(scored.truth).max() if self.needs_probability else scored.events
        return bool(events >= LEAST_EVENTS)

    def measure(self, scored: Scored) -> tuple[float | None, Interval | None]:
        """The value and its 95% interval."""
        estimate = self.estimate(scored)
        if estimate is None:
            return None, None
        if not self.has_interval(scored):
            return estimate.value, None
        return estimate.value, self._bounds(scored, estimate.value, estimate.variance(scored.clusters))


def _probability_of_truth(scored: Scored) -> Floats:
    return scored.probabilities[np.arange(len(scored)), scored.truth]


def _log_loss(scored: Scored) -> Estimate:
    return mean_of(-np.log(np.maximum(_probability_of_truth(scored), np.finfo(float).eps)))


def _brier(scored: Scored) -> Estimate:
    if scored.is_binary:
        return mean_of((scored.score - scored.outcome) ** 2)
    squares = np.einsum("ij,ij->i", scored.probabilities, scored.probabilities)
    return mean_of(np.maximum(squares - 2 * _probability_of_truth(scored) + 1, 0))


def _accuracy(scored: Scored) -> Estimate:
    decided = scored.score >= 0.5 if scored.is_binary else scored.probabilities.argmax(axis=1)
    return mean_of(decided == scored.truth)


def _roc_auc(ranking: Ranking, outcome: Bools) -> Estimate:
    """DeLong's placements: the share of the other class that a case is ranked correctly against, ties as half."""
    positives, negatives = ranking.positives, ranking.negatives
    of_positive = 1 - (ranking.fp[:-1] + ranking.fp[1:]) / (2 * negatives)
    of_negative = (ranking.tp[:-1] + ranking.tp[1:]) / (2 * positives)
    area = ranking.roc_auc
    if_positive = (of_positive - area) / max(positives * (positives - 1), 1) ** 0.5
    if_negative = (of_negative - area) / max(negatives * (negatives - 1), 1) ** 0.5
    return Estimate(area, np.where(outcome, if_positive[ranking.places], if_negative[ranking.places]))


def _average_precision(ranking: Ranking, outcome: Bools) -> Estimate:
    precision, found, average = ranking.precision, np.diff(ranking.tp), ranking.average_precision
    # A case counts in the precision of every positive at or below its score; a positive also adds its own.
    weight = found / (ranking.tp[1:] + ranking.fp[1:])
    if_negative = -np.cumsum((weight * precision)[::-1])[::-1]
    if_positive = if_negative + np.cumsum(weight[::-1])[::-1] + precision - average
    influence = np.where(outcome, if_positive[ranking.places], if_negative[ranking.places])
    return Estimate(average, influence / ranking.positives)


def _ranked(measure: Callable[[Ranking, Bools], Estimate]) -> Estimator:
    """With several classes, the plain mean of each class against the rest, over the classes present."""

    def estimator(scored: Scored) -> Estimate | None:
        present = np.flatnonzero(np.bincount(scored.truth)).tolist()
        if len(present) < 2:
            return None
        if scored.is_binary:
            return measure(scored.ranking, scored.outcome)
        value, influence = 0.0, np.zeros(len(scored))
        for index in present:
            part = measure(scored.class_ranking(index), scored.truth == index)
            value += part.value
            influence += part.influence
        return Estimate(value / len(present), influence / len(present))

    return estimator


def _loss_bounds(_: Scored, value: float, variance: float) -> Interval:
    return log_normal(value, variance)


def _accuracy_bounds(scored: Scored, value: float, variance: float) -> Interval:
    return wilson(value, len(scored), variance)


def _precision_bounds(scored: Scored, value: float, variance: float) -> Interval:
    size = len(scored) - np.bincount(scored.truth).max().item()
    return wilson(value, size, variance * few_events_factor(scored.events))


def _area_bounds(scored: Scored, value: float, variance: float) -> Interval:
    if value in (0, 1):  # DeLong's variance is then zero, however few the cases
        return _precision_bounds(scored, value, 0)
    # DeLong's usual symmetric interval holds only with many events, and far from either end of the scale.
    is_midway = scored.events >= _MANY_EVENTS and _MIDDLE[0] <= value <= _MIDDLE[1]
    if is_midway or scored.events * min(value, 1 - value) >= _MANY_MISRANKED:
        return normal(value, variance)
    return logit_normal(value, variance * few_events_factor(scored.events))


METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        Metric(
            "log_loss",
            "Log loss",
            "How surprised the model is by what happened. It punishes confident mistakes hardest. Lower is better.",
            False,
            True,
            _log_loss,
            _loss_bounds,
        ),
        Metric(
            "brier",
            "Brier score",
            "The mean squared gap between probability and outcome. Lower is better.",
            False,
            True,
            _brier,
            _loss_bounds,
        ),
        Metric(
            "roc_auc",
            "ROC AUC",
            "The chance that a positive case scores above a negative one: 0.5 is guessing and 1 is perfect. "
            "With several classes, the mean of each class against the rest.",
            True,
            False,
            _ranked(_roc_auc),
            _area_bounds,
        ),
        Metric(
            "average_precision",
            "Average precision",
            "The share of flagged cases that are positive, averaged over every level of recall. Guessing scores the "
            "prevalence. With several classes, the mean of each class against the rest.",
            True,
            False,
            _ranked(_average_precision),
            _precision_bounds,
        ),
        Metric(
            "accuracy",
            "Accuracy",
            "The share of cases whose likeliest class is the true one. It flatters any model when one class is rare.",
            True,
            True,
            _accuracy,
            _accuracy_bounds,
        ),
    )
}
