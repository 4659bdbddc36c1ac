"""Intervals for a decision's figures. They take a pass over the rows, so the window computes them behind the drag."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.decision.assign import decisions
from workbench.core.decision.capacity import lined_up
from workbench.core.decision.decision import AVERAGED, Decision
from workbench.core.decision.policy import Costs, Goal
from workbench.core.decision.search import search, threshold_at
from workbench.core.evaluation import (
    LEAST_EVENTS,
    RATES,
    Estimate,
    Interval,
    Scored,
    Z,
    cell_covariance,
    mean_of,
    normal,
    wilson,
)

_OF_NEGATIVES = ("specificity", "false_positive_rate")


@dataclass(frozen=True)
class Cheapest:
    """The threshold that would have cost least on these rows, and those that the rows cannot tell from it."""

    threshold: float
    cost: float
    low: float
    high: float
    covers_rule: bool  # whether the decision's own threshold is among them


@dataclass(frozen=True)
class Uncertainty:
    intervals: dict[str, tuple[float, float] | None]  # of each rate; with costs also of cost, and of saving
    class_intervals: tuple[dict[str, tuple[float, float] | None], ...] = ()  # with several classes
    cheapest: Cheapest | None = None


def uncertainty(scored: Scored, decision: Decision) -> Uncertainty:
    decided = decisions(scored, decision.rule)
    if not scored.is_binary:
        return _for_classes(scored, decision, decided)
    cells = 2 * scored.outcome + decided
    covariance = cell_covariance(cells, scored.clusters)
    response = cell_response(scored, decision)
    restated, counts = response @ covariance @ response.T, decision.restated_counts
    intervals = {key: counts.interval(key, restated, counts.total / len(scored)) for key in RATES}
    if decision.policy.prevalence is not None:
        intervals["prevalence"] = None
    if decision.usage and decision.usage.always_binds:
        intervals["selection_rate"] = None
    costs, cheapest = decision.policy.costs, None
    if costs:
        for key, prices in (("cost", costs.cells), ("saving", (0, -costs.loss, 0, costs.gain))):
            intervals[key] = normal(counts.weigh(prices), float(np.array(prices) @ restated @ prices))
        if decision.policy.goal == Goal.COST:
            cheapest = _cheapest(scored, decision, costs, _design_effect(cells, covariance, costs))
    if scored.events < LEAST_EVENTS:
        is_rare = scored.ranking.positives <= scored.ranking.negatives
        kept = ("selection_rate", "accuracy", "prevalence", *(_OF_NEGATIVES if is_rare else ("recall",)))
        intervals, cheapest = {key: bounds if key in kept else None for key, bounds in intervals.items()}, None
    return Uncertainty(intervals, cheapest=cheapest)


def cell_response(scored: Scored, decision: Decision) -> Floats:
    """How the restated counts of the four cells respond to one more observed case in each."""
    return _restating(decision) @ _refilling(scored, decision)


def _restating(decision: Decision) -> Floats:
    """How the restated counts respond to the observed ones. A supposed prevalence fixes each class's total."""
    response = np.diag(np.repeat(decision.weights, 2))
    if decision.policy.prevalence is not None:
        for cells, row in zip((slice(0, 2), slice(2, 4)), decision.confusion, strict=True):
            response[cells, cells] -= response[cells, cells] @ np.outer(row / max(row.sum(), 1), (1, 1))
    return response


def _refilling(scored: Scored, decision: Decision) -> Floats:
    """Where a capacity binds, one more high-scoring case pushes out the case at the cut-off."""
    usage = decision.usage
    if usage is None or not usage.binding or usage.is_held_back_by_ties:
        return np.eye(4)
    queue = lined_up(scored, decision.rule)[0]
    ends, near = queue.starts + usage.flagged, usage.flagged // 4 + 1
    low, high = np.maximum(ends - near, queue.starts), np.minimum(ends + near, queue.edges[1:])
    rate = (queue.hits[high] - queue.hits[low]).sum() / (high - low).sum()
    pushed_out = np.array([1 - rate, rate - 1, rate, -rate]) * usage.binding / len(ends)
    return np.eye(4) + np.outer(pushed_out, (0, 1, 0, 1))


def _design_effect(cells: Ints, covariance: Floats, costs: Costs) -> float:
    prices = np.array((0, -costs.loss, 0, costs.gain))
    independent = prices @ cell_covariance(cells, None) @ prices
    return max(float(prices @ covariance @ prices / independent), 1) if independent > 0 else 1


def _cheapest(scored: Scored, decision: Decision, costs: Costs, design_effect: float) -> Cheapest | None:
    among = search(scored, decision.rule)
    ranking, rule = among.ranking, decision.rule
    if not len(ranking.scores):
        return None
    best = among.cheapest(costs)
    gain, loss = costs.gain * decision.weights[1], costs.loss * decision.weights[0]
    # Two thresholds differ only on the cases between them, so those cases alone make the paired variance.
    tp, fp = ranking.tp - ranking.tp[best], ranking.fp - ranking.fp[best]
    variance = design_effect * (gain**2 * np.abs(tp) + loss**2 * np.abs(fp))
    alike = np.flatnonzero(loss * fp - gain * tp <= Z * np.sqrt(variance))
    cost = decision.blanket_costs[0] - gain * ranking.tp[best] + loss * ranking.fp[best]
    covers_rule = bool(alike[0] <= ranking.cut(rule.model_threshold) <= alike[-1])
    if alike[-1] < len(ranking.scores):
        low = float(np.nextafter(rule.restated(float(ranking.scores[alike[-1]])), np.inf))
    else:
        low = 0.0 if scored.is_probability else float(scored.ranking.scores[-1])
    high = threshold_at(ranking, alike[0], rule)
    return Cheapest(threshold_at(ranking, best, rule), float(cost), low, high, covers_rule)


def _for_classes(scored: Scored, decision: Decision, decided: Ints) -> Uncertainty:
    count, clusters = scored.class_count, scored.clusters
    right = mean_of(decided == scored.truth)
    intervals: dict[str, Interval | None] = {"accuracy": wilson(right.value, len(scored), right.variance(clusters))}
    observed = decision.as_observed().class_counts
    for key in AVERAGED:
        rate, influence = RATES[key], np.zeros((count, count))
        defined = [(index, share) for index in range(count) if (share := observed[index].rate(key)) is not None]
        for index, share in defined:
            own = np.arange(count) == index
            gradient = (np.array(rate.part) - share * np.array(rate.whole)) / observed[index].weigh(rate.whole)
            influence += gradient[2 * own[:, None] + own] / len(defined)
        average = Estimate(decision.rates[key] or 0, influence[scored.truth, decided])
        bounds = wilson(average.value, len(scored), average.variance(clusters))
        intervals[key] = bounds if scored.events >= LEAST_EVENTS else None
    if decision.prices is not None:
        each = mean_of(decision.prices[scored.truth, decided] * decision.restated.sum())
        intervals["cost"] = normal(each.value, each.variance(clusters))
    by_class = []
    for index, counts in enumerate(observed):
        cells = None if clusters is None else 2 * (scored.truth == index) + (decided == index)
        covariance = None if cells is None else cell_covariance(cells, clusters)
        averaged = {
            key: counts.interval(key, covariance) if counts.positives >= LEAST_EVENTS else None for key in AVERAGED
        }
        by_class.append(averaged | {"specificity": counts.interval("specificity", covariance)})
    return Uncertainty(intervals, tuple(by_class))
