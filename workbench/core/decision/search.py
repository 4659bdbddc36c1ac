"""The threshold that each goal leads to, exact over every distinct score."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.decision.capacity import line_up
from workbench.core.decision.policy import Costs, Goal, Policy
from workbench.core.evaluation.ranking import Cuts
from workbench.core.evaluation.scored import Scored

_TIE = 1e-12  # figures this close are equal, and the cut that flags fewer wins


@dataclass(frozen=True, eq=False)
class Search:
    """`ranking` holds the cases that may be flagged; under a capacity, the totals also count those that may not."""

    ranking: Cuts
    positives: int
    negatives: int
    weights: tuple[float, float]  # of a negative and of a positive case

    def shares(self, cuts: Ints) -> tuple[Floats, Floats]:
        """The false alarms and the caught cases of each cut, as shares of all cases."""
        total = self.positives + self.negatives
        return self.ranking.fp[cuts] * self.weights[0] / total, self.ranking.tp[cuts] * self.weights[1] / total

    @property
    def prevalence(self) -> float:
        return self.positives * self.weights[1] / (self.positives + self.negatives)

    def cost_per_case(self, cuts: Ints, costs: Costs) -> Floats:
        fp, tp = self.shares(cuts)
        return costs.tn * (1 - self.prevalence) + costs.fn * self.prevalence + costs.loss * fp - costs.gain * tp

    def on_model_scale(self, probability: float) -> float:
        """The model's probability that stands for this one at the supposed prevalence."""
        return shift_odds(probability, self.weights[0] / self.weights[1])

    def cut_for(self, policy: Policy) -> int:
        """Where a floor cannot be met, the cut that comes nearest."""
        match policy.goal:
            case Goal.RECALL:
                return self._recall(policy.floor)
            case Goal.PRECISION:
                return self._precision(policy.floor)
            case Goal.SPECIFICITY:
                return self._specificity(policy.floor)
            case Goal.F1:
                return self._f1()
            case Goal.YOUDEN:
                return self._most(self.negatives, self.positives)
        return self.cheapest(policy.costs or Costs())

    def cheapest(self, costs: Costs) -> int:
        return self._most(costs.gain * self.weights[1], costs.loss * self.weights[0])

    def _most(self, per_tp: float, per_fp: float) -> int:
        hull = self.ranking.hull
        return self._best(per_tp * self.ranking.tp[hull] - per_fp * self.ranking.fp[hull])

    def _f1(self) -> int:
        tp, fp = self.ranking.tp[self.ranking.hull], self.ranking.fp[self.ranking.hull]
        return self._best(tp / (tp + fp * self.weights[0] / self.weights[1] + max(self.positives, 1)))

    def _best(self, along_hull: np.ndarray) -> int:
        return int(self.ranking.hull[np.argmax(along_hull >= along_hull.max() * (1 - _TIE))])

    def _recall(self, floor: float) -> int:
        enough = bisect_left(self.ranking.tp, floor, key=lambda tp: tp / max(self.positives, 1))
        return self._trimmed(min(enough, len(self.ranking.scores)))

    def _specificity(self, floor: float) -> int:
        negatives = max(self.negatives, 1)
        return self._trimmed(
            bisect_left(self.ranking.fp, True, key=lambda fp: (negatives - fp) / negatives < floor) - 1
        )

    def _precision(self, floor: float) -> int:
        precision = self.ranking.precision
        reaches = precision >= min(self.on_model_scale(floor), precision.max()) - _TIE
        return max(self._trimmed(len(reaches) - int(reaches[::-1].argmax())), 1)

    def _trimmed(self, cut: int) -> int:
        """Without the trailing false alarms, which catch nothing more."""
        return int(np.searchsorted(self.ranking.tp, self.ranking.tp[cut]))


def open_search(scored: Scored, policy: Policy) -> Search:
    """Among all cases, whatever the capacity."""
    whole = scored.ranking
    weights = class_weights(whole.positives, whole.negatives, policy.prevalence)
    return Search(whole, whole.positives, whole.negatives, weights)


def search(scored: Scored, policy: Policy) -> Search:
    among = open_search(scored, policy)
    if policy.capacity is None:
        return among
    queue, reach = line_up(scored, policy.capacity)
    return replace(among, ranking=queue.cuts_before(reach))


def class_weights(positives: float, negatives: float, prevalence: float | None) -> tuple[float, float]:
    """What a negative and a positive case must count for, for the same number of cases to have this prevalence."""
    if prevalence is None or not positives or not negatives:
        return 1.0, 1.0
    total = positives + negatives
    return (1 - prevalence) * total / negatives, prevalence * total / positives


def shift_odds(probability: float, factor: float) -> float:
    if factor == 1 or not 0 < probability < 1:
        return probability
    return probability * factor / (probability * factor + 1 - probability)
