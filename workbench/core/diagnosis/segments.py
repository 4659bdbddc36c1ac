"""Segments in which a model does clearly worse. Half of the held-out rows suggest them, and the others confirm."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import entr, stdtr

from workbench.core.base import Bools, Floats, InputError, Ints, Progress
from workbench.core.diagnosis.conditions import Condition
from workbench.core.diagnosis.segment_search import LEAST_ROWS, suggest
from workbench.core.evaluation import Estimate, Interval, Scored, log_normal
from workbench.core.study import Development
from workbench.core.table import Table

FALSE_ALARM = 0.01  # the chance of confirming anything, where the model does equally well everywhere
_LEAST_RATIO, _LEAST_GAP = 1.25, 0.01  # in log loss. On many rows every small gap is clear, and few matter
_SEARCHED_ROWS, _SEARCHED_CELLS = 30_000, 3_000_000
_MOST_SUGGESTED, _MOST_FOUND = 3, 5
_MOST_LOSS = 7.0  # a probability under 0.1% counts as that, so that one case cannot make a segment
_LEAST_UNITS = 10


@dataclass(frozen=True, eq=False)
class Segment:
    """Its figures are from the confirming rows alone, since those that suggested it would exaggerate."""

    conditions: tuple[Condition, ...]
    members: Bools  # among all held-out rows
    loss: float
    interval: Interval
    loss_elsewhere: float
    expected_loss: float  # if the model's own probabilities were right
    is_overconfident: bool  # otherwise the cases are hard, and the model says so

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))


@dataclass(frozen=True, eq=False)
class Segments:
    found: tuple[Segment, ...]
    suggested: int
    searched: int  # rows
    is_sampled: bool
    confirming: Ints  # places among the held-out rows

    @property
    def had_rows_enough(self) -> bool:
        return min(self.searched, len(self.confirming)) >= 4 * LEAST_ROWS


def weak_segments(development: Development, scored: Scored, progress: Progress | None = None) -> Segments:
    """`scored` is a model's out-of-fold probabilities. An entity's rows, and copies, stay in one half."""
    if not scored.is_probability:
        raise InputError("An existing score gives no probabilities to find fault with. Choose a model.")
    progress = progress or Progress()
    progress.report(0, "Suggesting segments")
    places = development.splitter.take(development.held_out).shuffled_places()
    features = Table(tuple(development.judged[name] for name in development.features))
    limit = min(_SEARCHED_ROWS, max(2_000, _SEARCHED_CELLS // len(development.features)))
    searched, confirming = np.flatnonzero(places < min(0.5, limit / len(places))), np.flatnonzero(places >= 0.5)
    loss = np.minimum(-np.log(scored.probabilities[np.arange(len(scored)), scored.truth]), _MOST_LOSS)
    surprise = loss - entr(scored.probabilities).sum(axis=1)
    suggestions = []
    if min(len(searched), len(confirming)) > LEAST_ROWS:
        figures = surprise[searched], loss[searched]
        suggestions = suggest(features.take(searched), figures, _MOST_SUGGESTED, progress)
    progress.report(0.8, "Confirming them on other rows")
    evidence = _Evidence(loss[confirming], surprise[confirming], scored.take(confirming).clusters)
    level = FALSE_ALARM / max(2 * len(suggestions), 1)  # Bonferroni's, for two tests of each
    found, left = [], np.ones(len(confirming), bool)
    for conditions in suggestions:
        members = np.logical_and.reduce([each.holds(features) for each in conditions])
        if segment := evidence.confirmed(conditions, members, members[confirming], left, level):
            found.append(segment)
            left &= ~members[confirming]
    found.sort(key=lambda each: (not each.is_overconfident, -each.loss))
    return Segments(tuple(found[:_MOST_FOUND]), len(suggestions), len(searched), limit < len(places) / 2, confirming)


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The confirming rows."""

    loss: Floats
    surprise: Floats  # the loss beyond what the model expected
    clusters: Ints | None

    def confirmed(
        self, conditions: tuple[Condition, ...], members: Bools, inside: Bools, left: Bools, level: float
    ) -> Segment | None:
        """It is tested on the rows that earlier segments `left`, so that it is not one of them in other words."""
        own, others = inside & left, ~inside & left
        if min(self._units(own), self._units(others)) < _LEAST_UNITS or own.sum() < inside.sum() / 2:
            return None
        loss, elsewhere = _mean(self.loss, inside), float(self.loss[~inside].mean())
        expected = loss.value - float(self.surprise[inside].mean())
        is_surprised = _matters(loss.value, expected)
        is_overconfident = is_surprised and self._p_value(self.surprise, own, others) < level
        is_hard = _matters(loss.value, elsewhere) and self._p_value(self.loss, own, others) < level
        if not (is_overconfident or is_hard):
            return None
        # Once it is known to be worse, saying in which way takes less proof.
        is_overconfident = is_surprised and self._p_value(self.surprise, own, others) < 0.05
        interval = log_normal(loss.value, loss.variance(self.clusters))
        return Segment(conditions, members, loss.value, interval, elsewhere, expected, is_overconfident)

    def _p_value(self, values: Floats, own: Bools, others: Bools) -> float:
        """One-sided, for a higher mean in `own`."""
        first, second = _mean(values, own), _mean(values, others)
        gap = Estimate(first.value - second.value, first.influence - second.influence)
        freedom = min(self._units(own), self._units(others)) - 1
        return float(stdtr(freedom, -gap.value / max(np.sqrt(gap.variance(self.clusters)), 1e-12)))

    def _units(self, rows: Bools) -> int:
        return int(np.count_nonzero(rows if self.clusters is None else np.bincount(self.clusters[rows])))


def _matters(loss: float, usual: float) -> bool:
    return loss >= max(_LEAST_RATIO * usual, usual + _LEAST_GAP)


def _mean(values: Floats, rows: Bools) -> Estimate:
    mean = float(values[rows].mean())
    return Estimate(mean, np.where(rows, values - mean, 0) / rows.sum())
