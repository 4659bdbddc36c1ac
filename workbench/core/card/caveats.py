"""What a reader should be warned of, and what good practice was really followed."""

from collections.abc import Sequence

import numpy as np

from workbench.core.analysis import Analysis
from workbench.core.card.results import looks_sentence
from workbench.core.data.roles import is_entity
from workbench.core.data.table import ColumnType
from workbench.core.document.content import Bullets
from workbench.core.subgroups.audit import MEASURES, GroupReport

# Reading's own notices quote cells, so the card has its own words for them.
_FROM_READING = {
    "unreadable_cells": "Some cells of “{}” could not be read, and count as missing.",
    "mixed_currencies": "“{}” mixes currencies, which were not converted.",
    "misshapen_rows": "Some lines of the file did not fit its columns, and were left out.",
}
_GRAVEST = ("no_better_than_baseline", "giveaway_in_use", "entity_on_both_sides", "suspiciously_strong", "date_ignored")


def caveats(analysis: Analysis, subgroups: Sequence[GroupReport]) -> list[str]:
    """The most serious first. `analysis` is as it now stands, which may not be as it was tested."""
    tested, found = analysis.as_tested(), []
    study, (_, _, decision) = tested.trained_study, tested.judged(on_test=True)
    if not analysis.final:
        found.append("This is a draft: there has been no final test, and development figures are slightly optimistic.")
    if not analysis.is_independent:
        found.append(looks_sentence(analysis))
    if analysis.is_stale:
        found.append(
            "Columns or settings have changed since training. This card describes the model as it was trained."
        )
    warnings = [each for each in (*decision.messages, *study.notices) if each.severity == "warning"]
    warnings.sort(key=lambda each: _GRAVEST.index(each.code) if each.code in _GRAVEST else len(_GRAVEST))
    found += [each.message for each in warnings if each.code in _GRAVEST]
    if tested.result.kind == "score":
        found += [f"“{tested.result.label}”: {each}" for each in tested.result.notes]
    found += [sentence for report in subgroups for sentence in _worse_off(report)]
    found += [each.message for each in warnings if each.code not in _GRAVEST]
    found += [
        _FROM_READING[each.code].format(each.column) for each in analysis.table.notices if each.code in _FROM_READING
    ]
    found += ["No subgroup was assessed, so the model may work worse for some people than these figures say."] * (
        not subgroups
    )
    return [*found, "The figures hold for cases like those in this file, and may not hold elsewhere or later."]


def _worse_off(report: GroupReport) -> list[str]:
    gaps = {group.name: report.gap(group, report.main_key)[1] for group in report.groups}
    worse = [f"“{name}”" for name, bounds in gaps.items() if bounds and bounds[1] < 0]
    if not worse or not report.reference:
        return []
    named = ", ".join(worse[:3]) + f" and {len(worse) - 3} more" * (len(worse) > 3)
    figure = MEASURES[report.main_key].label.lower()
    return [f"By {report.grouping.title}, {figure} is clearly lower for {named} than for “{report.reference.name}”."]


def checklist(analysis: Analysis, has_subgroups: bool) -> Bullets:
    text, tested = analysis.card_text, analysis.as_tested()
    development, summary = tested.trained_study.development, (tested.final or tested.result).summary
    unfit = {notice.code for notice in development.notices} & {"date_ignored", "entity_on_both_sides"}
    repeats = any(
        column.type is ColumnType.IDENTIFIER and is_entity(column.name, len(np.unique(column.values)), len(development))
        for column in development.table.columns
    )
    fits = not unfit and bool(development.split.entity or not repeats)
    used_once = bool(analysis.final) and analysis.is_independent
    checks = [
        ("Objective stated", bool(text.get("intended_use", "").strip()), "the intended use is not provided"),
        ("Split fits deployment, as far as the columns show", fits, "it ignores dates or repeated entities"),
        ("Preparation learned on training rows", tested.result.kind == "model", "the score was made elsewhere"),
        ("Test set used once", used_once, "it has shaped later choices" if analysis.looks else "it has not been used"),
        ("Calibration checked", summary.values["calibration_error"] is not None, "the score is no probability"),
        ("Uncertainty given", any(summary.intervals.values()), "no interval could be computed"),
        ("Subgroups assessed", has_subgroups, "none was chosen"),
        ("Monitoring planned", bool(text.get("monitoring", "").strip()), "the plan is not provided"),
    ]
    items = tuple(name if is_done else f"{name}: no, {why}" for name, is_done, why in checks)
    return Bullets(items, tuple(is_done for _, is_done, _ in checks))
