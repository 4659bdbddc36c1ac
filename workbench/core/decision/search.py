"""The threshold that each goal leads to, exact over every distinct score."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.decision.capacity import lined_up
from workbench.core.decision.floors import assurance
from workbench.core.decision.policy import Costs, Goal, Policy, Rule, shift_odds
from workbench.core.evaluation import Cuts, Scored

_TIE = 1e-12  # figures this close are equal, and the cut that flags fewer wins
_BLOCK = 512  # cuts that are tried at a time


@dataclass(frozen=True, eq=False)
class Search:
    """`ranking` holds the cases that may be flagged; under a capacity, the totals also count those that may not."""

    ranking: Cuts
    positives: int
    negatives: int
    weights: tuple[float, float]  # of a negative and of a positive case
    design_effect: float = 1.0  # the rows that are worth one independent case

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
        """Where a floor cannot be met, or not with its confidence, the cut that comes nearest."""
        match policy.goal:
            case Goal.RECALL:
                return self._recall(policy.floor, policy.confidence)
            case Goal.PRECISION:
                return self._precision(policy.floor, policy.confidence)
            case Goal.SPECIFICITY:
                return self._specificity(policy.floor, policy.confidence)
            case Goal.F1:
                return self._f1()
            case Goal.YOUDEN:
                return self._most(self.negatives, self.positives)
        return self.cheapest(policy.costs or Costs())

    def cheapest(self, costs: Costs) -> int:
        return self._most(costs.gain * self.weights[1], costs.loss * self.weights[0])

    def as_many_as_positive(self) -> int:
        """The cut that flags nearest as many cases as are positive, and not none."""
        cuts = range(1, len(self.ranking.tp))

        def excess(cut: int) -> float:
            return float(np.sum(self.shares(np.array([cut])))) - self.prevalence

        first = bisect_left(cuts, 0.0, key=excess)
        return min(cuts[max(first - 1, 0) : first + 1], key=lambda cut: abs(excess(cut)))

    def _most(self, per_tp: float, per_fp: float) -> int:
        hull = self.ranking.hull
        return self._best(per_tp * self.ranking.tp[hull] - per_fp * self.ranking.fp[hull])

    def _f1(self) -> int:
        tp, fp = self.ranking.tp[self.ranking.hull], self.ranking.fp[self.ranking.hull]
        return self._best(tp / (tp + fp * self.weights[0] / self.weights[1] + max(self.positives, 1)))

    def _best(self, along_hull: np.ndarray) -> int:
        return int(self.ranking.hull[np.argmax(along_hull >= along_hull.max() * (1 - _TIE))])

    def _hits_needed(self, cases: int, floor: float, confidence: float | None) -> int:
        """At most all of them."""

        def is_enough(hits: int) -> bool:
            is_sure = confidence is None or assurance(hits, cases, floor, self.design_effect) >= confidence
            return bool(hits / cases >= floor and is_sure)

        return bisect_left(range(cases), True, key=is_enough)

    def _recall(self, floor: float, confidence: float | None) -> int:
        enough = int(np.searchsorted(self.ranking.tp, self._hits_needed(self.positives, floor, confidence)))
        return self._trimmed(min(enough, len(self.ranking.scores)))

    def _specificity(self, floor: float, confidence: float | None) -> int:
        allowed = self.negatives - self._hits_needed(self.negatives, floor, confidence)
        return self._trimmed(int(np.searchsorted(self.ranking.fp, allowed, side="right")) - 1)

    def _precision(self, floor: float, confidence: float | None) -> int:
        precision, floor = self.ranking.precision, self.on_model_scale(floor)
        cuts = np.flatnonzero(precision >= min(floor, precision.max()) - _TIE)[::-1] + 1
        if confidence is None or precision.max() < floor:
            return max(self._trimmed(cuts[0]), 1)
        surest = -1.0, 1
        for start in range(0, len(cuts), _BLOCK):
            block = cuts[start : start + _BLOCK]
            tp, fp = self.ranking.tp[block], self.ranking.fp[block]
            sure = np.minimum(assurance(tp, tp + fp, floor, self.design_effect), confidence)
            surest = max(surest, (sure.max(), block[sure.argmax()]))
            if surest[0] == confidence:
                break
        return max(self._trimmed(surest[1]), 1)

    def _trimmed(self, cut: int) -> int:
        """Without the trailing false alarms, which catch nothing more."""
        return int(np.searchsorted(self.ranking.tp, self.ranking.tp[cut]))


def open_search(scored: Scored, policy: Policy) -> Search:
    """Among all cases, whatever the capacity."""
    whole = scored.ranking
    weights = class_weights(whole.positives, whole.negatives, policy.prevalence)
    return Search(whole, whole.positives, whole.negatives, weights)


def search(scored: Scored, rule: Rule) -> Search:
    """Among the cases that the rule's capacity reaches, whatever its threshold."""
    among = open_search(scored, rule.policy)
    if rule.policy.capacity is None:
        return among
    queue, reach = lined_up(scored, rule)
    return replace(among, ranking=queue.cuts_before(reach))


def threshold_at(ranking: Cuts, cut: int, rule: Rule) -> float:
    """The highest threshold on the rule's scale that makes this cut, or for cut 0 the lowest."""
    if cut:
        return rule.restated(ranking.threshold(cut))
    return float(np.nextafter(rule.restated(ranking.threshold(1)), np.inf))


def class_weights(positives: float, negatives: float, prevalence: float | None) -> tuple[float, float]:
    """What a negative and a positive case must count for, for the same number of cases to have this prevalence."""
    if prevalence is None or not positives or not negatives:
        return 1.0, 1.0
    total = positives + negatives
    return (1 - prevalence) * total / negatives, prevalence * total / positives
