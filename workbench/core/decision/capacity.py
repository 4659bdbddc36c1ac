"""Holding a decision to a capacity."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.decision.policy import Capacity, Costs
from workbench.core.errors import InputError
from workbench.core.evaluation.periods import Queue
from workbench.core.evaluation.scored import Scored


@dataclass(frozen=True, eq=False)
class Usage:
    """How the capacity was used, period by period."""

    first_days: Floats
    slots: Ints  # the part of the capacity that falls to these rows
    flagged: Ints
    caught: Ints
    cutoffs: Floats  # the lowest score flagged; NaN where nothing was
    binding: int  # periods in which the capacity, not the threshold, stopped the flags
    lost_to_ties: int  # slots left empty because tied cases did not all fit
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


def line_up(scored: Scored, capacity: Capacity) -> tuple[Queue, Ints]:
    """The queue, and where each period's slots run out."""
    require_dates(capacity, scored.time)
    queue = scored.queue(capacity.per)
    return queue, queue.reach(capacity.slots * capacity.scale(len(scored)))


def use_capacity(scored: Scored, capacity: Capacity, threshold: float | None, costs: Costs | None) -> Usage:
    queue, reach = line_up(scored, capacity)
    above = queue.above(threshold)
    ends, binds = np.minimum(reach, above), reach < above
    flagged, slots = ends - queue.starts, queue.slots(capacity.slots * capacity.scale(len(scored)))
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
        undated=len(scored) - len(queue.rows),
        slot_worth=worth,
    )
