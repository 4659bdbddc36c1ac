"""Holding a decision to a capacity."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, InputError, Ints
from workbench.core.decision.policy import Capacity, Rule
from workbench.core.evaluation import Queue, Scored
from workbench.core.presentation import formats


@dataclass(frozen=True, eq=False)
class Usage:
    """How the capacity was used, period by period."""

    first_days: Floats
    slots: Ints  # the part of the capacity that falls to these rows
    flagged: Ints
    caught: Ints
    cutoffs: Floats  # the lowest score flagged; NaN where nothing was
    binding: int  # periods in which the capacity, not the threshold, stopped the flags
    lost_to_ties: int  # slots left empty because tied cases did not all fit, under a legacy policy
    tied: int  # cases that were decided by lot
    drawn: int  # those of them that got a slot
    repeats: int  # further rows of an entity within a period, which take no slot
    undated: int
    slot_worth: float | None  # what one more slot is expected to save, each time that it is there

    @property
    def always_binds(self) -> bool:
        return self.binding == len(self.slots)

    @property
    def is_held_back_by_ties(self) -> bool:
        return bool(self.lost_to_ties > 0.02 * self.slots.sum())

    @property
    def cutoff_range(self) -> tuple[float, float, float] | None:
        """The lowest, the median and the highest cut-off."""
        known = np.sort(self.cutoffs[self.flagged > 0])
        return (float(known[0]), float(known[len(known) // 2]), float(known[-1])) if len(known) else None


def require_dates(capacity: Capacity, time: Floats | None) -> None:
    if capacity.per != "cases" and time is None:
        raise InputError(
            f"A capacity per {capacity.per} needs a date column as the time column. "
            "Choose one, or give the capacity per number of cases."
        )


def lined_up(scored: Scored, rule: Rule) -> tuple[Queue, Ints]:
    """The queue for the rule's capacity, and where each period's slots run out."""
    capacity = rule.policy.capacity
    assert capacity
    require_dates(capacity, scored.time)
    queue = scored.queue(capacity.per, None if rule.policy.is_legacy else rule.calendar)
    return queue, queue.reach(capacity.slots * capacity.scale(len(scored)))


def use_capacity(scored: Scored, rule: Rule) -> Usage:
    capacity, costs = rule.policy.capacity, rule.policy.costs
    assert capacity
    queue, reach = lined_up(scored, rule)
    above = queue.above(rule.model_threshold)
    ends, binds = np.minimum(reach, above), reach < above
    flagged, slots = ends - queue.starts, queue.slots(capacity.slots * capacity.scale(len(scored)))
    tied, drawn = queue.split_ties(ends)
    worth = None
    if costs and scored.is_probability and len(ends):
        next_in_line = queue.scores_at(ends[binds])
        worth = float((next_in_line * costs.gain - (1 - next_in_line) * costs.loss).sum() / len(ends))
    return Usage(
        first_days=queue.first_days,
        slots=slots,
        flagged=flagged,
        caught=queue.hits[ends] - queue.hits[queue.starts],
        cutoffs=np.where(flagged > 0, queue.scores_at(ends - 1), np.nan),
        binding=int(binds.sum()),
        lost_to_ties=int((slots - flagged)[binds].sum()),
        tied=tied,
        drawn=drawn,
        repeats=queue.repeats,
        undated=len(scored) - len(queue.rows) - queue.repeats,
        slot_worth=worth,
    )


def ties_sentence(tied: int, drawn: int) -> str:
    if not tied:
        return ""
    return (
        f"{tied:,} cases were tied for the last {formats.counted(drawn, 'slot')}, and were decided by lot. The draw is "
        "the same each time, and favours no outcome and no place in the file."
    )


def repeats_sentence(capacity: Capacity, repeats: int) -> str:
    if not repeats:
        return ""
    within = "" if capacity.per == "cases" else f" {capacity.period}"
    return (
        f"One person or other entity takes one slot{within}, with its highest score. That leaves "
        f"{formats.counted(repeats, 'further row')} not flagged."
    )
