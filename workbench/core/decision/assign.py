"""A fixed rule applied to cases, whether or not their outcome is known."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.decision.capacity import line_up, require_dates
from workbench.core.decision.policy import Policy, Rule
from workbench.core.errors import InputError
from workbench.core.evaluation.periods import Queue
from workbench.core.evaluation.ranking import Ranking
from workbench.core.evaluation.scored import Scored


@dataclass(frozen=True, eq=False)
class Assignment:
    decisions: Ints  # class indices; with two classes, 1 is flagged
    ranks: Ints | None = None  # under a capacity, the place in the period's list from 1; 0 for a case with no date
    periods: Floats | None = None  # under a capacity per period, its first day as days since 1970; NaN with no date

    def take(self, rows: slice) -> Assignment:
        ranks, periods = (None if each is None else each[rows] for each in (self.ranks, self.periods))
        return Assignment(self.decisions[rows], ranks, periods)


def apply_rule(rule: Rule, probabilities: Floats, time: Floats | None = None) -> Assignment:
    """Decide new cases. Each period has its whole capacity, so pass all of a period's cases at once."""
    capacity, rows = rule.policy.capacity, len(probabilities)
    if probabilities.shape[1] > 2:
        return Assignment(_least_costly(probabilities, rule.policy))
    score = probabilities[:, 1]
    if capacity is None:
        return Assignment((score >= (-np.inf if rule.threshold is None else rule.threshold)).astype(int))
    require_dates(capacity, time)
    unknown, time = np.zeros(rows, bool), None if capacity.per == "cases" else time
    queue = Queue.of(Ranking.of(score, unknown), unknown, time, capacity.per, coverage=None)
    ends = np.minimum(queue.reach(capacity.slots * capacity.scale(rows)), queue.above(rule.threshold))
    ranks, periods, sizes = np.zeros(rows, int), np.full(rows, np.nan), np.diff(queue.edges)
    ranks[queue.rows] = np.arange(len(queue.rows)) - np.repeat(queue.starts, sizes) + 1
    periods[queue.rows] = np.repeat(queue.first_days, sizes)
    return Assignment(queue.flags(ends).astype(int), ranks, None if time is None else periods)


def decisions(scored: Scored, rule: Rule) -> Ints:
    """The decision on each row, as `judge` counts it: these rows have only their share of a capacity."""
    if rule.policy.capacity is None or not scored.is_binary:
        return apply_rule(rule, scored.probabilities).decisions
    queue, reach = line_up(scored, rule.policy.capacity)
    return queue.flags(np.minimum(reach, queue.above(rule.threshold))).astype(int)


def rows_in_cell(scored: Scored, rule: Rule, truth: int, decision: int) -> Ints:
    """The rows in one cell of the confusion matrix, surest first."""
    rows = np.flatnonzero((scored.truth == truth) & (decisions(scored, rule) == decision))
    sureness = -scored.score[rows] if scored.is_binary and not decision else scored.probabilities[rows, decision]
    return rows[np.argsort(-sureness, kind="stable")]


def cost_table(policy: Policy, class_count: int) -> Floats:
    if not policy.class_costs:
        return 1 - np.eye(class_count)
    if len(policy.class_costs) != class_count:
        raise InputError(f"The cost table is for {len(policy.class_costs)} classes, but there are {class_count}.")
    return np.array(policy.class_costs, float)


def _least_costly(probabilities: Floats, policy: Policy) -> Ints:
    if not policy.class_costs:
        return probabilities.argmax(axis=1)
    return (probabilities @ cost_table(policy, probabilities.shape[1])).argmin(axis=1)
