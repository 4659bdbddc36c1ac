"""Runs side by side: their paired differences, their list and their curves."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.core.base import Ints
from workbench.core.evaluation import (
    METRICS,
    Comparison,
    Scored,
    Series,
    calibration_chart,
    compare,
    pr_chart,
    roc_chart,
)
from workbench.core.models import label_of
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.charts import Chart, class_color
from workbench.core.project.changes import setup_changes
from workbench.core.project.ledger import KeptRun, Ledger

HEADLINE = ("roc_auc", "log_loss")
_PAIRED = ("roc_auc", "average_precision", "log_loss", "brier")
_LEAST_ROWS = 20
_fine = partial(formats.figure, digits=4)


@dataclass(frozen=True, eq=False)
class Pairing:
    """Two models' probabilities for the same rows. Differences are the first's figure minus the second's."""

    first: Scored
    second: Scored
    keys: tuple[str, ...] = _PAIRED
    tolerance: float = 0.0  # the first is not called worse by less than this share of the second's figure

    def difference(self, key: str) -> Comparison:
        return compare(self.first, self.second, METRICS[key])

    def verdict(self, key: str) -> str:
        """Of the first."""
        found = self.difference(key)
        if found.difference is None or found.interval is None:
            return "cannot tell"
        if found.interval == (0, 0):
            return "the same"
        is_slight = found.clearly_worse and abs(found.difference) < self.tolerance * (
            METRICS[key].compute(self.second) or 0
        )
        if is_slight or found.interval[0] <= 0 <= found.interval[1]:
            return "no clear difference"
        return "clearly worse" if found.clearly_worse else "clearly better"

    def grid(self, first: str, second: str) -> TextTable:
        rows = tuple(
            (
                METRICS[key].label,
                *(formats.figure(METRICS[key].compute(each)) for each in (self.second, self.first)),
                formats.with_interval(found.difference, found.interval, _fine),
                self.verdict(key),
            )
            for key in self.keys
            if (found := self.difference(key)).difference is not None
        )
        return TextTable(("Figure", second, first, "Difference", f"{first} is"), rows)

    def charts(self, first: str, second: str) -> list[Chart]:
        series = [Series(second, class_color(0), self.second), Series(first, class_color(1), self.first, chosen=True)]
        return [roc_chart(series), pr_chart(series), calibration_chart(series)]

    def as_json(self) -> dict[str, Any]:
        figures = {
            key: asdict(self.difference(key))
            | {"value": METRICS[key].compute(self.first), "other": METRICS[key].compute(self.second)}
            | {"verdict": self.verdict(key)}
            for key in self.keys
        }
        return {"rows": len(self.first)} | figures


def paired(run: KeptRun, other: KeptRun) -> Pairing | str:
    """On the rows that both held out, or else why there are none."""
    if run.setup.data != other.setup.data:
        return "other data"
    own, others = _shared(run.rows, other.rows)
    if len(own) < _LEAST_ROWS:
        return "too few shared rows"
    if run.classes != other.classes or not np.array_equal(run.truth[own], other.truth[others]):
        return "other classes"
    first, second = run.scored.take(own), other.scored.take(others)
    # Rows that either run knew to belong together are not independent.
    units = first.entities if second.entities is None else second.entities
    return Pairing(replace(first, entities=units), replace(second, entities=units))


def _shared(rows: Ints, others: Ints) -> tuple[Ints, Ints]:
    places = np.full(max(rows.max(), others.max()) + 1, -1)
    places[others] = np.arange(len(others))
    own = np.flatnonzero(places[rows] >= 0)
    return own, places[rows[own]]


def what_changed(run: KeptRun, other: KeptRun | None) -> list[str]:
    if other is None:
        return ["The first run" if run.number == 1 else "The earliest run that is kept"]
    changes = setup_changes(other.setup, run.setup)
    if run.model != other.model:
        changes.append(f"Model: from {label_of(other.model)} to {label_of(run.model)}")
    return changes or ["Nothing changed"]


def _with_previous(ledger: Ledger) -> list[tuple[KeptRun, KeptRun | None]]:
    return list(zip(ledger.runs, (None, *ledger.runs), strict=False))


def _measure(run: KeptRun, other: KeptRun) -> str:
    """The declared metric, where both runs have it."""
    metric = run.setup.plan.metric
    return metric if metric in _PAIRED and run.is_probability and other.is_probability else "roc_auc"


def _step(run: KeptRun, previous: KeptRun | None) -> tuple[str, str]:
    if previous is None:
        return "", ""
    if isinstance(pairing := paired(run, previous), str):
        return "", f"not comparable: {pairing}"
    found = pairing.difference(key := _measure(run, previous))
    return formats.with_interval(
        found.difference, found.interval, _fine
    ), f"{METRICS[key].label}: {pairing.verdict(key)}"


def runs_grid(ledger: Ledger) -> TextTable:
    """Oldest first. Each is compared with the one above it."""
    rows = []
    for run, previous in _with_previous(ledger):
        marks = {"★": run.starred, "in use": run.key == ledger.current, "tested": run.test}
        rows.append(
            (
                " ".join(filter(None, (str(run.number), run.name))),
                ", ".join(mark for mark, holds in marks.items() if holds),
                run.when[:16].replace("T", " "),
                label_of(run.model),
                *(formats.with_interval(run.summary.values[key], run.summary.intervals[key]) for key in HEADLINE),
                *_step(run, previous),
                "; ".join(what_changed(run, previous)),
            )
        )
    figures = (METRICS[key].label for key in HEADLINE)
    header = ("Run", "", "When (UTC)", "Model", *figures, "Difference", "Against the run before", "What changed")
    return TextTable(header, tuple(rows))


def pairing_sentence(run: KeptRun, other: KeptRun, pairing: Pairing | str) -> str:
    if isinstance(pairing, str):
        return f"{run.title} and {other.title} cannot be compared row by row, since they have {pairing}."
    key = _measure(run, other)
    return (
        f"{run.title} against {other.title}, on the {len(pairing.first):,} rows that both held out. "
        f"{METRICS[key].label}: {pairing.verdict(key)}."
    )


def comparison_json(run: KeptRun, other: KeptRun) -> dict[str, Any]:
    pairing = paired(run, other)
    figures = {"rows": 0, "why_not": pairing} if isinstance(pairing, str) else pairing.as_json()
    return {"run": run.number, "against": other.number, "changes": what_changed(run, other)} | figures


def runs_json(ledger: Ledger) -> list[dict[str, Any]]:
    return [
        {
            "number": run.number,
            "name": run.name,
            "starred": run.starred,
            "current": run.key == ledger.current,
            "when": run.when,
            "data": run.setup.file,
            "changes": what_changed(run, previous),
            "selected": run.model,
            **run.summary.as_json(),
            "test": run.test and run.test.as_json(),
            "against_previous": previous and comparison_json(run, previous),
        }
        for run, previous in _with_previous(ledger)
    ]
