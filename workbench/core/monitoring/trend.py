"""The checks that monitoring has made, and performance, calibration and drift over them."""

from collections.abc import Sequence
from dataclasses import asdict
from hashlib import sha256
from typing import Any

import numpy as np

from workbench.core.evaluation import FIGURES, Summary
from workbench.core.monitoring.check import Monitoring
from workbench.core.monitoring.drift import DRIFTED
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.charts import Axis, Chart, Line, Mark, Points, Rule
from workbench.core.project import Check, now

_KEPT = ("roc_auc", "log_loss", "calibration_intercept", "calibration_slope", "recall", "precision", "prevalence")
_MOST_PLOTTED = 24


def check_of(monitoring: Monitoring) -> Check:
    figures = None
    if outcomes := monitoring.outcomes:
        values, intervals = outcomes.figures.values, outcomes.figures.intervals
        figures = Summary({key: values.get(key) for key in _KEPT}, {key: intervals.get(key) for key in _KEPT})
    shares = [(each.name, each.after) for each in sorted(monitoring.features, key=lambda each: each.name)]
    return Check(
        now(),
        monitoring.name,
        sha256(repr((monitoring.rows, shares)).encode()).hexdigest()[:16],
        monitoring.scorer.version or "1",
        monitoring.rows,
        monitoring.until,
        monitoring.finding[0],
        figures,
        monitoring.score.psi,
        sum(each.verdict == "drifted" for each in monitoring.features),
    )


def with_check(checks: Sequence[Check], new: Check) -> tuple[Check, ...]:
    """The same rows under the same version replace their earlier check, as when their outcomes have come in."""
    same = [each for each in checks if (each.key, each.version) == (new.key, new.version)]
    listed = [new if each in same else each for each in checks] if same else [*checks, new]
    return tuple(sorted(listed, key=lambda each: each.until) if all(each.until for each in listed) else listed)


def _figure(check: Check, key: str) -> str:
    return formats.with_interval(check.figures.values[key], check.figures.intervals[key]) if check.figures else ""


def checks_grid(checks: Sequence[Check]) -> TextTable:
    keys = ("roc_auc", "calibration_intercept")
    rows = tuple(
        (
            f"{place}. {each.file}",
            each.when[:10],
            each.version,
            f"{each.rows:,}",
            each.verdict,
            *(_figure(each, key) for key in keys),
            formats.figure(each.score_psi),
            f"{each.drifted:,}",
        )
        for place, each in enumerate(checks, 1)
    )
    figures = (FIGURES[key][0] for key in keys)
    return TextTable(("Check", "Made", "Version", "Rows", "Finding", *figures, "Score PSI", "Columns drifted"), rows)


def checks_json(checks: Sequence[Check]) -> list[dict[str, Any]]:
    return [
        {name: value for name, value in asdict(each).items() if name != "key"}
        | {"figures": each.figures and each.figures.as_json()}
        for each in checks
    ]


def trend_charts(checks: Sequence[Check], reference: Summary) -> list[Chart]:
    """Checks are numbered as in `checks_grid`."""
    shown = checks[-_MOST_PLOTTED:]
    x = Axis("Check", categories=tuple(str(n + 1) for n in range(len(checks) - len(shown), len(checks))))
    places, built = np.arange(len(shown), dtype=float), reference.values.get("roc_auc")
    names = [f"{each.file}, version {each.version}" for each in shown]

    def marks(key: str) -> tuple[Mark, ...]:
        values = np.array([each.figures and each.figures.values[key] for each in shown], float)
        bounds = [(each.figures and each.figures.intervals[key]) or (np.nan, np.nan) for each in shown]
        low, high = np.array(bounds, float).reshape(-1, 2).T
        hover = tuple(f"{name}: {_figure(each, key)}" for name, each in zip(names, shown, strict=True))
        return Line(places, values), Points(places, values, y_interval=(low, high), hover=hover)

    psi = np.array([each.score_psi for each in shown])
    hover = tuple(f"{name}: {formats.figure(value)}" for name, value in zip(names, psi, strict=True))
    expected = () if built is None else (Rule(y=built, text="Expected", color="muted"),)
    return [
        Chart("Performance", x, Axis("ROC AUC"), (*expected, *marks("roc_auc")), subtitle="Higher is better."),
        Chart(
            "Calibration",
            x,
            Axis(FIGURES["calibration_intercept"][0]),
            (Rule(y=0, color="muted"), *marks("calibration_intercept")),
            subtitle="Above 0, the probabilities are too low.",
        ),
        Chart(
            "Drift",
            x,
            Axis("PSI of the score", limits=(0, 1.15 * max(DRIFTED, psi.max(initial=0)))),
            (Rule(y=DRIFTED, text="Drifted", color="muted"), Line(places, psi), Points(places, psi, hover=hover)),
            subtitle="How far the scores have moved.",
        ),
    ]
