"""What `workbench.run` and `workbench.load` give."""

import contextlib
import html
import warnings
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from workbench.api.errors import naming_keywords
from workbench.command import run_command
from workbench.core.base import InputError
from workbench.core.card import ModelCard
from workbench.core.decision import CAUGHT, DECISION_METRICS
from workbench.core.evaluation import METRICS
from workbench.core.monitoring import Monitoring, monitoring_json
from workbench.core.project import Project, comparison_json
from workbench.core.reading import Frame
from workbench.core.scoring import CHANGED, Scorer, score_frame, score_path, typed_classes
from workbench.core.storage import Handover
from workbench.core.workflow import (
    Deployment,
    FileRequest,
    RecipeRequest,
    Renewal,
    Rows,
    RunsRequest,
    ledger_json,
    recalibrate,
    retrain,
    save_project,
)
lazy from workbench.api.classifier import Classifier

_PACKAGE = str(Path(__file__).parent)


class Analysis:
    """A project with its figures, its card and its chosen model. `workbench.run` and `workbench.load` make one.

    Wherever it takes `rows`, they are a path or a pandas, Polars or Arrow table. `reading` takes the keywords of
    `workbench.run` that say how a file is read, from `encoding` to `keep_last_rows`, and those of `given`.
    """

    def __init__(self, content: Project | Handover) -> None:
        self._deployment = Deployment(content)
        self._renewal: Renewal | None = None

    def __repr__(self) -> str:
        return f"<Analysis: {self._description}>"

    def _repr_html_(self) -> str:
        is_trained = self.handover or (self.project and self.project.model)
        table = self.leaderboard.to_html(float_format="{:.3f}".format, na_rep="") if is_trained else ""
        # The classes keep a notebook from reading dollar signs in names as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(self._description)}</p>{table}</div>'

    @property
    def _description(self) -> str:
        if self.project and not self.project.model:
            return f"{self.project.source.name}, not trained"
        scorer = self.scorer
        state = ("tested" if scorer.is_final else "not tested") + (", without the data" if self.handover else "")
        return f"{scorer.label} predicting “{scorer.target.column}”, {state}"

    @property
    def project(self) -> Project | None:
        """The core's own value, which may change between releases. None without the data."""
        return content if isinstance(content := self._deployment.content, Project) else None

    @property
    def handover(self) -> Handover | None:
        """The same, for a project without the data."""
        return content if isinstance(content := self._deployment.content, Handover) else None

    @property
    def scorer(self) -> Scorer:
        """The same, for the chosen model and its rule."""
        return self._deployment.scorer

    @property
    def cautions(self) -> list[str]:
        """What whoever uses the model must be told."""
        return self._deployment.cautions

    @property
    def figures(self) -> dict[str, Any]:
        """What `workbench run --json` prints."""
        return self._deployment.figures

    @property
    def leaderboard(self) -> pd.DataFrame:
        """Each model's development figures and the baseline's, best first."""
        figures = self.figures
        results = {name: each for name, each in figures["models"].items() if "error" not in each}
        board = pd.DataFrame.from_dict(results | {"baseline": figures["baseline"]}, orient="index")
        board = (
            board[[key for key in (*METRICS, *DECISION_METRICS) if key in board]]
            .astype(float)
            .assign(selected=board.index == figures["selected"])
        )
        metric = figures["metric"] if figures["metric"] in board else "log_loss"  # the costs may be gone since
        is_higher_better = METRICS[metric].higher_is_better if metric in METRICS else metric == CAUGHT
        return board.sort_values(metric, ascending=not is_higher_better, kind="stable")

    def card(self) -> ModelCard:
        """The model card, which a notebook shows."""
        return self._deployment.card(run_command)

    @naming_keywords()
    def write_card(self, *paths: str | PathLike[str], overwrite: bool = False) -> None:
        """Each as .html, .pdf, .md or .json, by its ending. `overwrite` even replaces a file of another kind."""
        self._deployment.write_card([Path(path) for path in paths], run_command, overwrite)

    @naming_keywords()
    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """As a .cwb file. `overwrite` even replaces a file of another kind, or a fuller project."""
        save_project(self._deployment.content, Path(path), overwrite=overwrite)

    @naming_keywords()
    def without_data(self, allow_training_rows: bool = False) -> Analysis:
        """Only what scoring, monitoring and the card need. A model that keeps training rows must be allowed to."""
        return Analysis(self._deployment.without_data(run_command, allow_training_rows))

    def given(
        self,
        history: Rows | list[Rows] | None = None,
        join: Mapping[Any, Any] | None = None,
        capacity: int | None = None,
    ) -> Analysis:
        """For scoring and monitoring with earlier rows that the project lacks, or with newer look-up tables.

        `join` gives each table's file and keys, such as `{"clinics.csv": "clinic"}`. `capacity` is the slots for each
        period, in place of the rule's.
        """
        earlier = history if isinstance(history, list) else [] if history is None else [history]
        other = Analysis(self._deployment.content)
        other._deployment = replace(
            self._deployment, history=earlier, join=RecipeRequest.of({"join": join}).join, capacity=capacity
        )
        return other

    @naming_keywords()
    def predict(self, rows: Rows, reasons: bool = False, **reading: Any) -> Frame:
        """The columns that `workbench score` adds. `reasons` adds each row's main three.

        They are a table of the same library as `rows`, with a pandas table's own index. A path gives a pandas table.
        """
        if given := {name: reading.pop(name) for name in ("history", "join", "capacity") if name in reading}:
            return self.given(**given).predict(rows, reasons, **reading)
        warn_of(self.cautions)
        options = FileRequest.of(reading).options
        if isinstance(rows, str | Path):
            return score_path(self.scorer, Path(rows), reasons, options)
        return score_frame(self.scorer, rows, reasons, options)

    @naming_keywords()
    def monitor(self, rows: Rows, **reading: Any) -> dict[str, Any]:
        """What `workbench monitor --json` prints. The check joins those in `history`, which `save` keeps."""
        warn_of(self.cautions)
        monitoring = self.monitoring(rows, **reading)
        self._deployment = self._deployment.keeping(monitoring)
        return monitoring_json(monitoring)

    def monitoring(self, rows: Rows, **reading: Any) -> Monitoring:
        """The core's own value behind `monitor`, which may change between releases."""
        if "history" in reading or "join" in reading:
            return self.given(reading.pop("history", None), reading.pop("join", None)).monitoring(rows, **reading)
        return self._deployment.monitoring(rows, FileRequest.of(reading).options)

    @property
    def history(self) -> dict[str, Any]:
        """What `workbench runs --json` prints: the runs, versions, checks and log."""
        return ledger_json(self._deployment)

    def compare(self, run: int | str, other: int | str) -> dict[str, Any]:
        """One run against another, each by its number or name, on the rows that both held out."""
        ledger = self._deployment.whole("Comparing runs").current_ledger
        return comparison_json(ledger.run(run), ledger.run(other))

    @naming_keywords()
    def with_runs(self, **changes: Any) -> Analysis:
        """The keywords are the options of `workbench runs`: name, star, unstar, delete, restore, restore_version."""
        return Analysis(RunsRequest.of(changes).applied(self._deployment.whole("Changing runs")))

    @naming_keywords()
    def retrain(self, rows: Rows, final_test: bool = False, **reading: Any) -> Analysis:
        """The same set-up on other rows, as the next version. Its `renewal` compares it with this one."""
        project = self._deployment.whole("Retraining")
        return _renewed(retrain(project, rows, FileRequest.of(reading).options, final_test))

    @naming_keywords()
    def recalibrate(self, rows: Rows, **reading: Any) -> Analysis:
        """The same model with its probabilities fitted to later outcomes, as the next version."""
        return _renewed(recalibrate(self._deployment, rows, FileRequest.of(reading).options))

    @property
    def renewal(self) -> dict[str, Any] | None:
        """Straight after `retrain` or `recalibrate`: how this model compares with the one before."""
        return self._renewal.as_json() if self._renewal else None

    @property
    def classes_(self) -> np.ndarray:
        """The classes as values of the target's type, sorted as scikit-learn expects. The positive may come first."""
        return np.array(sorted(self._classes.values()))

    def predict_proba(self, rows: Rows, **reading: Any) -> np.ndarray:
        """A row for each case, and a column for each of `classes_`."""
        if not self.scorer.is_probability:
            raise InputError(f"{self.scorer.label} is a score, not a probability. Use predict.")
        scored, classes = self.predict(rows, **reading), self._classes
        names = ["probability"] if len(classes) == 2 else [f"probability_{name}" for name in classes]
        probabilities = np.column_stack([np.asarray(scored[name], float) for name in names])
        if len(classes) == 2:
            probabilities = np.hstack([1 - probabilities, probabilities])
        return probabilities[:, np.argsort(list(classes.values()))]

    @property
    def classifier(self) -> Classifier:
        """The chosen model as a scikit-learn estimator, whose `predict` gives only the decisions."""
        return Classifier(self)

    @property
    def _classes(self) -> dict[str, Any]:
        return typed_classes(self.scorer.target.classes, self.scorer.target_kind)


def _renewed(renewal: Renewal) -> Analysis:
    analysis = Analysis(renewal.promoted())
    analysis._renewal = renewal
    return analysis


def warn_of(cautions: list[str]) -> None:
    for caution in cautions:
        if caution != CHANGED:  # using what was tested is no fault
            warnings.warn(caution, skip_file_prefixes=(_PACKAGE, contextlib.__file__))
