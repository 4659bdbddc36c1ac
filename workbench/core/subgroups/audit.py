"""A decision's figures in each group, with intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Ints
from workbench.core.decision import Decision, decisions, judge, lined_up, mean_label, uncertainty
from workbench.core.evaluation import (
    METRICS,
    RATES,
    Counts,
    Interval,
    Queue,
    Scored,
    cell_covariance,
    difference,
    mean_of,
    normal,
)
from workbench.core.presentation import formats
from workbench.core.subgroups.grouping import Grouping

LEAST_ROWS, LEAST_OF_A_CLASS = 50, 10  # a group with fewer is marked as small
type Figures = dict[str, tuple[float | None, Interval | None]]


@dataclass(frozen=True)
class Measure:
    label: str
    help: str
    write: formats.Format = formats.percent
    write_gap: formats.Format = formats.points


_RATE_KEYS = ("prevalence", "selection_rate", "recall", "false_positive_rate", "precision")
_MEANS = {"mean_recall": "recall", "mean_precision": "precision"}
MEASURES = (
    {key: Measure(RATES[key].label, RATES[key].help) for key in (*_RATE_KEYS, "accuracy")}
    | {key: Measure(mean_label(rate), f"{RATES[rate].help} All classes count alike.") for key, rate in _MEANS.items()}
    | {
        "roc_auc": Measure(METRICS["roc_auc"].label, METRICS["roc_auc"].help, formats.figure, formats.figure),
        "calibration_gap": Measure(
            "Calibration gap",
            "The observed rate less the mean predicted probability, in percentage points. "
            "Above 0, the model’s probabilities are too low for this group.",
            formats.points,
        ),
    }
)


@dataclass(frozen=True)
class Group:
    name: str
    rows: int
    small: bool
    values: dict[str, float | None]
    intervals: dict[str, Interval | None]


@dataclass(frozen=True, eq=False)
class GroupReport:
    grouping: Grouping
    keys: tuple[str, ...]
    groups: tuple[Group, ...]
    overall: dict[str, float | None]  # of all rows, for the figures that follow the decision

    @property
    def main_key(self) -> str:
        return "recall" if "recall" in self.keys else "accuracy"

    @cached_property
    def reference(self) -> Group | None:
        """The largest group that is not a pool."""
        named = self.groups[: len(self.groups) - (self.grouping.pooled > 0 and not self.grouping.withheld)]
        return max(named, key=lambda group: group.rows, default=None)

    def gap(self, group: Group, key: str) -> tuple[float | None, Interval | None]:
        """The group's figure less that of the reference."""
        base = self.reference
        if base is None or base is group or (own := group.values[key]) is None or (other := base.values[key]) is None:
            return None, None
        bounds, other_bounds = group.intervals[key], base.intervals[key]
        return own - other, difference(own, bounds, other, other_bounds) if bounds and other_bounds else None


class Audit:
    """Does once all that no policy changes. With several classes, `focus` takes one class against the rest."""

    def __init__(self, scored: Scored, grouping: Grouping, focus: int | None = None) -> None:
        self._scored, self._grouping, self._focus = scored, grouping, 1 if scored.is_binary else focus
        judged = scored if scored.is_binary or focus is None else scored.versus_rest(focus)
        order = np.argsort(grouping.codes.astype(np.int8), kind="stable")
        edges = np.searchsorted(grouping.codes[order], np.arange(len(grouping.names) + 1))
        self._rows = np.split(order, edges)[1:-1]
        self._parts = [judged.take(rows) for rows in self._rows]
        self._fixed = [
            {"roc_auc": METRICS["roc_auc"].measure(part), "calibration_gap": _calibration_gap(part)}
            for part in self._parts
        ]
        self._lines: dict[Queue, Ints] = {}

    def report(self, decision: Decision) -> GroupReport:
        """Figures are as observed, whatever prevalence or volume the policy supposes."""
        observed = decision.as_observed()
        if self._focus is None:
            return self._assemble(observed, [_over_classes(part, observed) for part in self._parts])
        flags = decisions(self._scored, observed.rule) == self._focus
        figures = []
        for rows, part in zip(self._rows, self._parts, strict=True):
            cells = 2 * part.outcome + flags[rows]
            counts = Counts(*np.bincount(cells, minlength=4).tolist())
            covariance = None if part.clusters is None else cell_covariance(cells, part.clusters)
            figures.append({key: (counts.rate(key), counts.interval(key, covariance)) for key in _RATE_KEYS})
        return self._assemble(observed, figures)

    def glance(self, decision: Decision) -> GroupReport:
        """For two classes, `report` without a pass over the rows: intervals that need one are left out."""
        queue, reach = self._queue(decision)
        ends = np.minimum(reach, queue.above(decision.rule.model_threshold))
        line, offsets = self._line(queue), np.arange(2 * len(self._parts))[:, None] * len(self._scored)
        flagged = (np.searchsorted(line, offsets + ends) - np.searchsorted(line, offsets + queue.starts)).sum(axis=1)
        figures = []
        for part, (fp, tp) in zip(self._parts, flagged.reshape(-1, 2).tolist(), strict=True):
            counts = Counts(part.ranking.negatives - fp, fp, part.ranking.positives - tp, tp)
            independent = part.clusters is None
            figures.append(
                {key: (counts.rate(key), counts.interval(key) if independent else None) for key in _RATE_KEYS}
            )
        return self._assemble(decision.as_observed(), figures)

    def _queue(self, decision: Decision) -> tuple[Queue, Ints]:
        if decision.policy.capacity:
            return lined_up(self._scored, decision.rule)
        queue = self._scored.queue("cases")
        return queue, queue.edges[1:]

    def _line(self, queue: Queue) -> Ints:
        """The queue's positions by group and outcome, so that counting a stretch of it takes two searches."""
        if queue not in self._lines:
            rows = queue.rows
            cells = (2 * self._grouping.codes[rows] + self._scored.outcome[rows]).astype(np.int16)
            positions = np.argsort(cells, kind="stable")
            self._lines[queue] = cells[positions].astype(int) * len(self._scored) + positions
        return self._lines[queue]

    def _assemble(self, decision: Decision, figures: list[Figures]) -> GroupReport:
        if self._focus is None:
            overall = {"accuracy": decision.rates["accuracy"]} | {key: decision.rates[_MEANS[key]] for key in _MEANS}
        else:
            overall = {key: decision.class_counts[self._focus].rate(key) for key in _RATE_KEYS}
        keys = (*overall, "roc_auc", *(("calibration_gap",) if self._scored.is_probability else ()))
        groups = []
        for name, part, fixed, moving in zip(self._grouping.names, self._parts, self._fixed, figures, strict=True):
            both = fixed | moving
            values, intervals = {key: both[key][0] for key in keys}, {key: both[key][1] for key in keys}
            groups.append(Group(name, len(part), _is_small(part), values, intervals))
        return GroupReport(self._grouping, keys, tuple(groups), overall)


def _is_small(part: Scored) -> bool:
    rarest = min(part.ranking.positives, part.ranking.negatives) if part.is_binary else LEAST_OF_A_CLASS
    return len(part) < LEAST_ROWS or rarest < LEAST_OF_A_CLASS


def _over_classes(part: Scored, decision: Decision) -> Figures:
    own = judge(part, decision.rule)
    intervals = uncertainty(part, own).intervals
    return {key: (own.rates[rate], intervals[rate]) for key, rate in ({"accuracy": "accuracy"} | _MEANS).items()}


def _calibration_gap(part: Scored) -> tuple[float | None, Interval | None]:
    if not part.is_probability:
        return None, None
    binary = part if part.is_binary else part.confidence()
    gap = mean_of(binary.outcome - binary.score)
    # A small group may show no spread at all, so the variance is no less than its probabilities imply.
    implied = float(binary.score @ (1 - binary.score)) / len(part) ** 2
    return gap.value, normal(gap.value, max(gap.variance(part.clusters), implied))
