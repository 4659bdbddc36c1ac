"""One change to a policy, with whatever else must change for the policy to stay sensible."""

import math
from dataclasses import replace

from workbench.core.decision.policy import Capacity, Costs, Goal, Policy
from workbench.core.evaluation import Per

_STARTING_SLOTS = 100


def with_threshold(policy: Policy, threshold: float) -> Policy:
    return replace(policy, goal=Goal.THRESHOLD, threshold=threshold)


def without_aim(policy: Policy) -> Policy:
    """Costs or a capacity are an aim in themselves."""
    goal = Goal.COST if policy.costs else Goal.CAPACITY if policy.capacity else Goal.THRESHOLD
    return replace(policy, goal=goal, threshold=None)


def with_prevalence(policy: Policy, prevalence: float | None) -> Policy:
    return replace(policy, prevalence=prevalence, is_legacy=False)


def with_goal(policy: Policy, goal: Goal, threshold: float | None, per: Per) -> Policy:
    """A fixed threshold starts at the present one. Costs and a capacity are made up where the goal needs them."""
    if goal == Goal.THRESHOLD and threshold is not None:
        return with_threshold(policy, threshold)
    if goal == Goal.COST and not policy.costs:
        policy = with_costs(policy, Costs())
    if goal == Goal.CAPACITY and not policy.capacity:
        policy = with_capacity(policy, Capacity(_STARTING_SLOTS, per))
    return replace(policy, goal=goal)


def with_costs(policy: Policy, costs: Costs | None) -> Policy:
    """The first costs become the goal, unless a rate is being aimed at."""
    goal = policy.goal
    if costs and not policy.costs and goal in (Goal.THRESHOLD, Goal.CAPACITY):
        goal = Goal.COST
    elif not costs and goal == Goal.COST:
        goal = Goal.CAPACITY if policy.capacity else Goal.THRESHOLD
    return replace(policy, goal=goal, costs=costs)


def with_capacity(policy: Policy, capacity: Capacity | None) -> Policy:
    """A first capacity takes over from a fixed threshold, and ends any supposed prevalence."""
    goal = policy.goal
    if capacity and not policy.capacity and goal == Goal.THRESHOLD:
        goal = Goal.CAPACITY
    elif not capacity and goal == Goal.CAPACITY:
        goal = Goal.COST if policy.costs else Goal.THRESHOLD
    prevalence = None if capacity else policy.prevalence
    return replace(policy, goal=goal, capacity=capacity, prevalence=prevalence, is_legacy=False)


def tidied(value: float, low: float, high: float) -> float:
    """A dragged value, kept on its axis and without digits finer than a pixel."""
    return round(float(min(max(value, low), high)), 3 - math.ceil(math.log10(high - low)))
