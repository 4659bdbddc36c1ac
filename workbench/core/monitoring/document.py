"""A monitoring run as tables, as a document and as JSON."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from workbench.core.evaluation import CALIBRATION_FIGURES, FIGURES, RATES, Summary
from workbench.core.monitoring.check import Monitoring, Outcomes
from workbench.core.monitoring.drift import DRIFTED, LARGE_EFFECT, SHIFTED, Drift, drift_chart
from workbench.core.monitoring.reference import PER_CASES
from workbench.core.monitoring.trend import checks_grid, trend_charts
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.documents import (
    Block,
    Bullets,
    Document,
    Paragraph,
    Section,
    listed_height,
    note,
    plots,
    section,
    tabulation,
)
from workbench.core.subgroups import MEASURES, group_label, subgroup_json

_COMPARED = ("roc_auc", "average_precision", "log_loss", *CALIBRATION_FIGURES, "prevalence", "recall", "precision")
_BY_PERIOD = ("roc_auc", "calibration_intercept", "recall", "precision", "cost")
_MOST_CHARTS, _MOST_ROWS = 6, 100
DRIFT_HELP = (
    f"PSI (population stability index) measures how far a distribution has moved: from {SHIFTED} it has shifted, and "
    f"from {DRIFTED} drifted, provided that a chi-square test also rules out chance. The effect is how far that moves "
    f"a case’s score, in standard deviations; drift counts from an effect of {LARGE_EFFECT}."
)


def drift_grid(monitoring: Monitoring, name_levels: bool = True) -> TextTable:
    rows = tuple(
        (
            each.name,
            each.verdict,
            "" if each.effect is None else formats.figure(each.effect, 2),
            formats.figure(each.psi),
            "<0.001" if each.p_value < 0.001 else formats.figure(each.p_value),
            _missing(each),
            _new_levels(each.new_levels, name_levels),
        )
        for each in (monitoring.score, *monitoring.features)
    )
    return TextTable(("Column", "Drift", "Effect", "PSI", "p", "Missing", "New levels"), rows)


def _missing(drift: Drift) -> str:
    before, now = formats.percent(drift.before[-1]), formats.percent(drift.after[-1])
    return now if now == before else f"{now}, was {before}"


def _new_levels(levels: Sequence[str], by_name: bool) -> str:
    if not by_name:
        return f"{len(levels):,}"
    named = ", ".join(levels[:4])
    return f"{named} and {len(levels) - 4:,} more" if len(levels) > 4 else named


def decided_sentence(monitoring: Monitoring) -> str:
    now, planned, classes = monitoring.decided, monitoring.reference.decided, monitoring.scorer.target.classes
    index = 1 if len(classes) == 2 else int(np.abs(np.subtract(now, planned)).argmax())
    what = "are flagged" if len(classes) == 2 else f"are called “{classes[index]}”, the class that moved most"
    share, plan = formats.percent(now[index]), formats.percent(planned[index])
    return f"{share} of the {formats.counted(monitoring.rows, 'row')} {what}, against {plan} planned."


def performance_grids(monitoring: Monitoring) -> dict[str, TextTable]:
    """By title. There are none without outcomes."""
    outcomes, then = monitoring.outcomes, monitoring.reference.figures
    if outcomes is None:
        return {}
    before = "At the final test" if monitoring.scorer.is_final else "In development"
    keys = [key for key in (*_COMPARED, "accuracy", "cost") if then.values.get(key) is not None]
    rows = tuple((_label(key), _figure(then, key), _figure(outcomes.figures, key)) for key in keys)
    if pooled := monitoring.reference.pooled:
        label = "ROC AUC, counting the development rows too"
        rows = ((label, _figure(pooled, "roc_auc"), _figure(outcomes.figures, "roc_auc")), *rows)
    grids = {f"Performance on {outcomes.rows:,} outcomes": TextTable(("Figure", before, "Now"), rows)}
    if len(outcomes.periods) > 1:
        grids[f"By {outcomes.per}"] = _period_grid(outcomes, [key for key in _BY_PERIOD if key in keys])
    for crossing, report in outcomes.subgroups:
        earlier, key = {group.name: group for group in crossing.groups}, report.main_key
        lines = []
        for group in report.groups:
            cells = [
                formats.with_interval(each.values[k], each.intervals[k], MEASURES[k].write) if each else ""
                for k in (key, "roc_auc")
                for each in (earlier.get(group.name), group)
            ]
            lines.append((group_label(group), f"{group.rows:,}", *cells))
        titles = [f"{MEASURES[k].label} {when}" for k in (key, "roc_auc") for when in ("before", "now")]
        grids[f"By {report.grouping.title}"] = TextTable((report.grouping.title, "Cases", *titles), tuple(lines))
    return grids


def _period_grid(outcomes: Outcomes, keys: Sequence[str]) -> TextTable:
    rows = tuple(
        (day, f"{size:,}", *(_figure(each, key) for key in keys)) for day, (size, each) in outcomes.periods.items()
    )
    return TextTable(("From", "Cases", *map(_label, keys)), rows)


def _label(key: str) -> str:
    return f"Cost per {PER_CASES:,} cases" if key == "cost" else RATES[key].label if key in RATES else FIGURES[key][0]


def _figure(summary: Summary, key: str) -> str:
    write: formats.Format = formats.amount if key == "cost" else formats.percent if key in RATES else formats.figure
    return formats.with_interval(summary.values[key], summary.intervals.get(key), write)


def finding_tone(monitoring: Monitoring) -> Literal["good", "warning", "bad"]:
    verdict = monitoring.finding[0]
    if verdict == "retrain":
        return "bad"
    return "good" if verdict == "holding" and not monitoring.drifted else "warning"


def monitoring_document(monitoring: Monitoring) -> Document:
    verdict, reason = monitoring.finding
    grid, blocks = drift_grid(monitoring, name_levels=False), list[Block]()
    charts = [drift_chart(each) for each in (monitoring.score, *monitoring.features)[:_MOST_CHARTS]]
    for start in range(0, len(charts), 2):
        blocks.append(plots(*charts[start : start + 2], height=max(map(listed_height, charts[start : start + 2]))))
    left_out = len(grid.rows) - _MOST_ROWS
    unlisted = f"{left_out:,} steadier columns are not listed." if left_out > 0 else ""
    sections = [
        section(
            "Finding",
            Paragraph(f"{verdict.capitalize()}. {reason}", "lead"),
            Paragraph(decided_sentence(monitoring)),
            Bullets(monitoring.notes),
        ),
        *(section(title, tabulation(each)) for title, each in performance_grids(monitoring).items()),
        *_trend(monitoring),
        section("Drift", tabulation(replace(grid, rows=grid.rows[:_MOST_ROWS])), note(unlisted, DRIFT_HELP), *blocks),
    ]
    title, subtitle = (
        f"Predicting “{monitoring.scorer.target.column}”",
        f"{monitoring.scorer.label} · {monitoring.name}",
    )
    return Document(
        "Monitoring report", title, subtitle, verdict.capitalize(), finding_tone(monitoring), tuple(sections)
    )


def _trend(monitoring: Monitoring) -> list[Section]:
    if len(monitoring.checks) < 2:
        return []
    *outcomes, drift = trend_charts(monitoring.checks, monitoring.reference.figures)
    grid = tabulation(checks_grid(monitoring.checks))
    return [section("Over the checks so far", grid, plots(*outcomes), plots(drift))]


def monitoring_json(monitoring: Monitoring) -> dict[str, Any]:
    outcomes, classes, performance = monitoring.outcomes, monitoring.scorer.target.classes, None
    if outcomes:
        performance = {"rows": outcomes.rows} | outcomes.figures.as_json()
        performance["periods"] = [
            {"start": day, "rows": n} | each.as_json() for day, (n, each) in outcomes.periods.items()
        ]
        performance["subgroups"] = [subgroup_json(report) for _, report in outcomes.subgroups]
    return {
        "rows": monitoring.rows,
        "finding": monitoring.finding[0],
        "reason": monitoring.finding[1],
        "drift": bool(monitoring.drifted),
        "score": _drift_json(monitoring.score),
        "features": list(map(_drift_json, monitoring.features)),
        "decided": dict(zip(classes, monitoring.decided, strict=True)),
        "planned": dict(zip(classes, monitoring.reference.decided, strict=True)),
        "performance": performance,
        "reference": monitoring.reference.figures.as_json(),
        "notes": list(monitoring.notes),
    }


def _drift_json(drift: Drift) -> dict[str, object]:
    figures = {"name": drift.name, "verdict": drift.verdict, "psi": drift.psi, "p_value": drift.p_value}
    return figures | {
        "effect": drift.effect,
        "missing_before": drift.before[-1],
        "missing_now": drift.after[-1],
        "new_levels": drift.new_levels,
    }
