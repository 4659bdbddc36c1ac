"""Judging models by the decision: what each would cost, or how many cases it would catch within the capacity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.decision.assign import decisions
from workbench.core.decision.decision import Decision, decide
from workbench.core.decision.intervals import cell_response
from workbench.core.decision.policy import Goal, Policy
from workbench.core.evaluation import LEAST_EVENTS, Estimate, Interval, Metric, Scored, normal

COST, CAUGHT = "cost", "caught"
PHRASES = {COST: "cost", CAUGHT: "number caught"}
DECISION_METRICS = tuple(PHRASES)


@dataclass(frozen=True)
class DecisionMetric(Metric):
    @property
    def phrase(self) -> str:
        return PHRASES[self.key]

    def has_interval(self, scored: Scored) -> bool:
        return not scored.is_binary or scored.events >= LEAST_EVENTS


def terms_of(key: str, policy: Policy) -> Policy | None:
    """As much of the policy as the metric depends on. None if it lacks the costs or the capacity for it."""
    if key == COST and (policy.costs or policy.class_costs):
        return policy
    if key == CAUGHT and policy.capacity:
        # With a threshold in the way, the model that overstates its probabilities most would catch most.
        return Policy(Goal.CAPACITY, capacity=policy.capacity, volume=policy.volume, is_legacy=policy.is_legacy)
    return None


def decision_metrics(policy: Policy) -> dict[str, Metric]:
    """Those that the policy allows. Each remembers its estimates, so keep none for long."""
    metrics: dict[str, Metric] = {}
    if terms := terms_of(COST, policy):
        help = "What the held-out cases would cost if this model decided them by your rule. Lower is better."
        metrics[COST] = DecisionMetric(
            COST, "Cost", help, False, False, cache(partial(_estimate, _cost, terms)), _bounds
        )
    if terms := terms_of(CAUGHT, policy):
        help = f"The positive held-out cases that it would flag at {policy.capacity}, with every slot used."
        estimator = cache(partial(_estimate, _caught, terms))
        metrics[CAUGHT] = DecisionMetric(CAUGHT, "Caught", help, True, False, estimator, _count_bounds)
    return metrics


def _estimate(prices_of: Callable[[Decision], Floats], policy: Policy, scored: Scored) -> Estimate | None:
    """A total over the cells of the confusion matrix, with each row's influence on it."""
    if not _applies(policy, scored):
        return None
    if not scored.is_probability and policy.goal == Goal.THRESHOLD:  # a probability's threshold is not on its scale
        policy = replace(policy, goal=Goal.COST, threshold=None)
    decision = decide(scored, policy)
    prices = prices_of(decision).ravel()
    cells: Ints = scored.truth.astype(int) * scored.class_count + decisions(scored, decision.rule)
    worth = prices @ cell_response(scored, decision) if scored.is_binary else prices * decision.weights[0]
    influence = worth[cells]
    return Estimate(float(prices @ decision.restated.ravel()), influence - influence.mean())


def _applies(policy: Policy, scored: Scored) -> bool:
    """The classes or the dates may have changed since the policy was set."""
    if not scored.is_binary:
        return len(policy.class_costs) == scored.class_count
    lacks_dates = policy.capacity and policy.capacity.per != "cases" and scored.time is None
    return bool(policy.costs or policy.capacity) and not lacks_dates


def _cost(decision: Decision) -> Floats:
    assert decision.prices is not None
    return decision.prices


def _caught(_: Decision) -> Floats:
    return np.array([[0.0, 0.0], [0.0, 1.0]])


def _bounds(_: Scored, value: float, variance: float) -> Interval:
    return normal(value, variance)


def _count_bounds(_: Scored, value: float, variance: float) -> Interval:
    low, high = normal(value, variance)
    return max(low, 0.0), high
