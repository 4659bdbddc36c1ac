"""Figures for the entities that a model has learned from before, apart from those that are new to it."""

from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from workbench.core.base import Bools, Ints, Notice
from workbench.core.evaluation import Scored, Summary, summarise
from workbench.core.presentation import TextTable, formats
from workbench.core.study.development import Development
from workbench.core.study.sealing import entities_of

_NOTABLE_GAP = 0.05  # of ROC AUC
_known: WeakKeyDictionary[Scored, tuple[Cohort, ...]] = WeakKeyDictionary()  # the window asks at every change


@dataclass(frozen=True)
class Cohort:
    name: Literal["new", "returning"]
    rows: int
    observed: float | None  # the share that is positive; none with several classes
    predicted: float | None  # the mean probability of that
    summary: Summary

    def as_json(self) -> dict[str, object]:
        return {"rows": self.rows, "observed": self.observed, "predicted": self.predicted} | self.summary.as_json()


def find_cohorts(development: Development, scored: Scored, on_test: bool) -> tuple[Cohort, ...]:
    """`scored` holds the test rows or the held-out ones. Only a split by time has entities on both sides."""
    entities = entities_of(development.table)
    if entities is None or scored.entities is None or not development.split.keeps_history:
        return ()
    if scored in _known:
        return _known[scored]
    if on_test:
        seen = _among(scored.entities, entities)
    else:
        seen = np.concatenate([_among(entities[fold.held_out], entities[fold.training]) for fold in development.folds])
    parts: dict[Literal["new", "returning"], Bools] = {"new": ~seen, "returning": seen}
    _known[scored] = tuple(
        _cohort(name, scored.take(np.flatnonzero(rows))) for name, rows in parts.items() if rows.any()
    )
    return _known[scored]


def cohort_grid(cohorts: tuple[Cohort, ...], entity: str, classes: tuple[str, ...]) -> TextTable:
    def cells(cohort: Cohort) -> tuple[str, ...]:
        values, intervals = cohort.summary.values, cohort.summary.intervals
        shares = (formats.percent(cohort.observed), formats.percent(cohort.predicted)) if len(classes) == 2 else ()
        figures = (formats.with_interval(values[key], intervals[key]) for key in ("roc_auc", "log_loss"))
        return cohort.name.capitalize(), f"{cohort.rows:,}", *shares, *figures

    shares = (f"Were “{classes[1]}”", "Predicted") if len(classes) == 2 else ()
    return TextTable((entity, "Rows", *shares, "ROC AUC", "Log loss"), tuple(map(cells, cohorts)))


def cohort_notices(cohorts: tuple[Cohort, ...], entity: str | None) -> list[Notice]:
    if len(cohorts) < 2:
        return []
    new, returning = (each.summary.values["roc_auc"] for each in cohorts)
    of_new, of_returning = (each.summary.intervals["roc_auc"] for each in cohorts)
    if new is None or returning is None or not of_new or not of_returning:
        return []
    if returning - new < _NOTABLE_GAP or of_new[1] >= of_returning[0]:
        return []
    message = (
        f"The model does worse on a new “{entity}” (ROC AUC {formats.figure(new)}) than on one that it has learned "
        f"from ({formats.figure(returning)}). The overall figures hold only while as many return."
    )
    return [Notice("worse_on_new_entities", message, entity, "warning")]


def _among(entities: Ints, known: Ints) -> Bools:
    return (entities >= 0) & np.isin(entities, known)


def _cohort(name: Literal["new", "returning"], scored: Scored) -> Cohort:
    observed = float(scored.outcome.mean()) if scored.is_binary else None
    predicted = float(scored.score.mean()) if scored.is_binary and scored.is_probability else None
    return Cohort(name, len(scored), observed, predicted, summarise(scored))
