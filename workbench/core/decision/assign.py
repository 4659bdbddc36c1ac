"""A fixed rule applied to cases, whether or not their outcome is known."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Floats, InputError, Ints
from workbench.core.decision.capacity import lined_up, repeats_sentence, require_dates, ties_sentence
from workbench.core.decision.legacy import EARLIER_RULE
from workbench.core.decision.policy import Capacity, Policy, Rule
from workbench.core.evaluation import Keys, Queue, Ranking, Scored, date_text, period_bounds
from workbench.core.presentation import formats


@dataclass(frozen=True, eq=False)
class Assignment:
    decisions: Ints  # each a place among `actions_of` the classes
    ranks: Ints | None = None  # under a capacity, the place in the period's list from 1; 0 for a case not in it
    periods: Floats | None = None  # under a capacity per period, its first day as days since 1970; NaN with no date
    notes: tuple[str, ...] = ()  # on how the slots of the whole batch were given

    def take(self, rows: slice) -> Assignment:
        ranks, periods = (None if each is None else each[rows] for each in (self.ranks, self.periods))
        return replace(self, decisions=self.decisions[rows], ranks=ranks, periods=periods)


def apply_rule(
    rule: Rule,
    probabilities: Floats,
    time: Floats | None = None,
    entities: Ints | None = None,
    tie_keys: Keys | None = None,
) -> Assignment:
    """Decide new cases from the model's own probabilities. They share the slots of the days that they span."""
    capacity, rows, threshold = rule.policy.capacity, len(probabilities), rule.model_threshold
    if probabilities.shape[1] > 2:
        return Assignment(_least_costly(probabilities, rule.policy))
    score = probabilities[:, 1]
    if capacity is None:
        return Assignment((score >= (-np.inf if threshold is None else threshold)).astype(int))
    require_dates(capacity, time)
    unknown, time = np.zeros(rows, bool), None if capacity.per == "cases" else time
    ranking, slots = Ranking.of(score, unknown), capacity.slots * capacity.scale(rows)
    if rule.policy.is_legacy:
        queue = Queue.of(ranking, unknown, time, capacity.per, coverage=None)
    else:
        queue = Queue.of(ranking, unknown, time, capacity.per, 1.0, rule.calendar).drawn(unknown, tie_keys, entities)
    ends = np.minimum(queue.reach(slots), queue.above(threshold))
    ranks = np.zeros(rows, int)
    ranks[queue.rows] = np.arange(len(queue.rows)) - np.repeat(queue.starts, np.diff(queue.edges)) + 1
    periods = None if time is None else period_bounds(time, capacity.per)[0]
    notes = (
        *_shares(capacity, queue, slots),
        ties_sentence(*queue.split_ties(ends)),
        repeats_sentence(capacity, queue.repeats),
        EARLIER_RULE if rule.policy.is_legacy else "",
    )
    return Assignment(queue.flags(ends).astype(int), ranks, periods, tuple(filter(None, notes)))


def _shares(capacity: Capacity, queue: Queue, slots: float) -> list[str]:
    if capacity.per == "cases" and queue.is_drawn and slots < 1:
        return [f"At {capacity}, so few cases have less than one slot. They are given one."]
    return [
        f"The rows span only part of the {capacity.per} from {date_text(day)}, so they get that share of its "
        f"{formats.counted(capacity.slots, 'slot')}: {given:,}."
        for day, share, given in zip(queue.first_days, queue.shares, queue.slots(slots), strict=True)
        if share < 1
    ]


def decisions(scored: Scored, rule: Rule) -> Ints:
    """The decision on each row, as `judge` counts it: these rows have only their share of a capacity."""
    if rule.policy.capacity is None or not scored.is_binary:
        return apply_rule(rule, scored.probabilities).decisions
    queue, reach = lined_up(scored, rule)
    return queue.flags(np.minimum(reach, queue.above(rule.model_threshold))).astype(int)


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
