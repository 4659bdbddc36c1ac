"""The widest gap between any two groups, and whether chance could explain it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

from workbench.core.evaluation import Z
from workbench.core.presentation import formats
from workbench.core.subgroups.audit import LEAST_OF_A_CLASS, MEASURES, Group, GroupReport

_FALSE_ALARMS = 0.025  # over every pair and measure together; a card looks twice, at test and at development rows
_LEAST_TESTED, _ENOUGH = 5, 30  # cases behind a rate
_MATTERS = 0.05  # a smaller gap matters only where one rate is twice the other


@dataclass(frozen=True)
class Gap:
    title: str
    key: str
    low: Group
    high: Group
    cases: int  # behind the thinner of the two rates
    is_clear: bool  # beyond chance, and wide enough to matter

    @property
    def size(self) -> float:
        return (self.high.values[self.key] or 0) - (self.low.values[self.key] or 0)

    def __str__(self) -> str:
        pair = (self.high, self.low) if self.key == "false_positive_rate" else (self.low, self.high)
        worse, better = (f"{formats.percent(each.values[self.key])} for “{each.name}”" for each in pair)
        figure = "the false-alarm rate" if self.key == "false_positive_rate" else MEASURES[self.key].label.lower()
        return f"by {self.title}, {figure} is {worse} against {better}"


def widest_gaps(reports: Sequence[GroupReport]) -> tuple[Gap | None, Gap | None]:
    """The widest of those that are clear, and the widest of all between rates that rest on enough cases."""
    pairs = [
        (report.grouping.title, key, *pair)
        for report in reports
        for key in _keys(report)
        for pair in combinations(sorted(_rates(report, key), key=lambda rate: rate.value), 2)
    ]
    needed = -NormalDist().inv_cdf(_FALSE_ALARMS / 2 / max(len(pairs), 1))
    gaps = []
    for title, key, low, high in pairs:
        is_beyond_chance = high.angle - low.angle > needed * math.sqrt(low.variance + high.variance)
        matters = high.value - low.value >= min(_MATTERS, max(low.value, 0.01))
        gaps.append(Gap(title, key, low.group, high.group, min(low.cases, high.cases), is_beyond_chance and matters))
    clear = max((gap for gap in gaps if gap.is_clear), key=lambda gap: gap.size, default=None)
    measured = (gap for gap in gaps if gap.is_clear or gap.cases >= LEAST_OF_A_CLASS)
    return clear, max(measured, key=lambda gap: gap.size, default=None)


def can_compare(report: GroupReport) -> bool:
    """Whether two groups have enough cases, for each measure, that a wide gap would have shown."""
    return all(sum(rate.cases >= _ENOUGH for rate in _rates(report, key)) >= 2 for key in _keys(report))


def _keys(report: GroupReport) -> tuple[str, str]:
    return ("recall", "false_positive_rate") if "recall" in report.keys else ("accuracy", "mean_recall")


@dataclass(frozen=True)
class _Rate:
    group: Group
    value: float
    cases: int
    angle: float  # Anscombe's transform, on which a share's variance does not depend on the share
    variance: float


def _rates(report: GroupReport, key: str) -> Iterator[_Rate]:
    for group in report.groups:
        value, bounds, prevalence = group.values[key], group.intervals[key], group.values.get("prevalence") or 0
        cases = round(group.rows * {"recall": prevalence, "false_positive_rate": 1 - prevalence}.get(key, 1))
        if value is None or not bounds or cases < _LEAST_TESTED or bounds[0] == bounds[1]:
            continue
        # Wilson's interval solved for its size, which is under `cases` where an entity's rows are alike.
        bound = max(bounds, key=lambda end: abs(end - value))
        size = min(Z * Z * bound * (1 - bound) / (bound - value) ** 2, cases)
        angle = 2 * math.asin(math.sqrt((value * size + 3 / 8) / (size + 3 / 4)))
        yield _Rate(group, value, cases, angle, 1 / (size + 0.5))
