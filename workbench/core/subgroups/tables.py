"""The figures of the groups as tables, sentences, a dot plot and JSON."""

from dataclasses import replace

import numpy as np

from workbench.core.evaluation import with_intervals
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.charts import Axis, Chart, Mark, Points, Rule
from workbench.core.subgroups.audit import LEAST_OF_A_CLASS, LEAST_ROWS, MEASURES, Group, GroupReport
from workbench.core.subgroups.gaps import widest_gaps

SMALL_NOTE = (
    f"A group marked “small” has fewer than {LEAST_ROWS} cases, or fewer than {LEAST_OF_A_CLASS} on one side of the "
    "outcome: read its intervals, not its figures."
)
FAIRNESS_NOTE = (
    "Ideas of fairness conflict. Where groups differ in prevalence, no imperfect model can give them the same share "
    "flagged, the same error rates and the same precision at once. Which matters most depends on what a flag does "
    "to a person, and is for you to judge."
)
_MOST_NAMED = 3


def group_label(group: Group) -> str:
    return f"{group.name} (small)" if group.small else group.name


def group_grid(report: GroupReport) -> TextTable:
    rows = tuple(
        (group_label(group), formats.amount(group.rows), *(_figure(group, key) for key in report.keys))
        for group in report.groups
    )
    return TextTable((report.grouping.title, "Cases", *(MEASURES[key].label for key in report.keys)), rows)


def gap_grid(report: GroupReport) -> TextTable:
    """Each group less the largest; shares differ by percentage points."""
    rows = tuple(
        (group_label(group), formats.amount(group.rows), *(_gap(report, group, key) for key in report.keys))
        for group in report.groups
        if group is not report.reference
    )
    title = f"Gap to {report.reference.name}" if report.reference else "Gap"
    return TextTable((title, "Cases", *(MEASURES[key].label for key in report.keys)), rows)


def gap_sentences(report: GroupReport, key: str = "") -> list[str]:
    """Which groups differ from the largest in one figure by more than chance explains."""
    key = key or report.main_key
    measure, reference = MEASURES[key], report.reference
    gaps = [(group, *report.gap(group, key)) for group in report.groups]
    known = [(group, gap, bounds) for group, gap, bounds in gaps if gap is not None and bounds]
    if reference is None or not known:
        return []
    sentences = [f"{measure.label} is {_figure(reference, key)} in the largest group, {reference.name}."]
    unit = " points" if measure.write_gap is formats.points else ""
    for sign, direction in ((-1, "lower"), (1, "higher")):
        clear = [each for each in known if min(sign * end for end in each[2]) > 0]
        clear.sort(key=lambda each: -min(map(abs, each[2])))
        named = [
            f"{group.name} ({measure.write_gap(gap)}{unit}, {formats.interval(bounds, measure.write_gap)})"
            for group, gap, bounds in clear[:_MOST_NAMED]
        ]
        if named:
            more = f"; and in {len(clear) - len(named)} more" if len(clear) > len(named) else ""
            sentences.append(f"It is clearly {direction} in {'; '.join(named)}{more}.")
    if len(sentences) == 1:
        sentences.append("No other group differs from it by more than chance could explain.")
    elif len(known) >= 5:
        sentences.append("One comparison in twenty looks clear by chance alone.")
    if widest := widest_gaps([report])[0]:
        sentences.append(f"The largest clear gap between any two groups: {widest}.")
    return sentences


def group_chart(report: GroupReport, key: str = "") -> Chart:
    """A dot plot. The dots are moving marks and the axis is steady, so that it can follow a drag."""
    key = key or report.main_key
    measure = MEASURES[key]
    x = Axis(measure.label, "linear" if key == "roc_auc" else "percent", _limits(report, key))
    y = Axis(categories=tuple(map(group_label, report.groups)))
    subtitle = "Lines are 95% intervals."
    subtitle += " Hollow dots are small groups." if any(g.small for g in report.groups) else ""
    chart = Chart(f"{measure.label} by {report.grouping.title}", x, y, (), subtitle=subtitle)
    return replace(chart, moving=group_marks(report, key))


def group_marks(report: GroupReport, key: str) -> tuple[Mark, ...]:
    measure, marks = MEASURES[key], list[Mark]()
    if (overall := report.overall.get(key)) is not None:
        marks.append(Rule(x=overall, text=f"all: {measure.write(overall)}", color="muted"))
    elif key == "calibration_gap":
        marks.append(Rule(x=0, color="muted"))
    for small in (False, True):
        chosen = {at: g for at, g in enumerate(report.groups) if g.small == small and g.values[key] is not None}
        if chosen:
            low, high = np.array([group.intervals[key] or (np.nan, np.nan) for group in chosen.values()]).T
            values = np.array([group.values[key] for group in chosen.values()])
            hover = tuple(f"{group.name}: {_figure(group, key)}" for group in chosen.values())
            marks.append(Points(values, np.array([*chosen]), "circle", 9, small, x_interval=(low, high), hover=hover))
    return tuple(marks)


def subgroup_json(report: GroupReport) -> dict[str, object]:
    groups = []
    for group in report.groups:
        gaps = {key: report.gap(group, key) for key in report.keys}
        against = with_intervals({key: gaps[key][0] for key in gaps}, {key: gaps[key][1] for key in gaps})
        groups.append(
            {"name": group.name, "rows": group.rows, "small": group.small}
            | with_intervals(group.values, group.intervals)
            | {"gaps": None if group is report.reference else against}
        )
    reference = report.reference.name if report.reference else None
    return {"columns": list(report.grouping.columns), "reference": reference, "groups": groups}


def _limits(report: GroupReport, key: str) -> tuple[float, float]:
    if key in report.overall and key != "prevalence":
        return 0.0, 1.0
    ends = [end for group in report.groups for end in group.intervals[key] or ()]
    if key == "calibration_gap":
        reach = 1.05 * max(map(abs, ends), default=1) or 1
        return -reach, reach
    return (min([0.5, *ends]), 1.0) if key == "roc_auc" else (0.0, min(1.1 * max(ends, default=1), 1))


def _figure(group: Group, key: str) -> str:
    return formats.with_interval(group.values[key], group.intervals[key], MEASURES[key].write)


def _gap(report: GroupReport, group: Group, key: str) -> str:
    return formats.with_interval(*report.gap(group, key), MEASURES[key].write_gap)
