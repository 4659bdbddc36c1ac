"""The comparison of the models on the development rows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from workbench.core.base import Floats, InputError, Notice, Progress, Remedy
from workbench.core.evaluation import METRICS, Comparison, Scored, Summary, Z
from workbench.core.models import GivesMembers, GivesOdds, Predictor, Value, describe, family, family_with, label_of
from workbench.core.presentation import formats
from workbench.core.presentation.charts import model_color, score_color
from workbench.core.study.development import Development
from workbench.core.study.existing import ExistingScore
from workbench.core.study.plan import Plan
from workbench.core.study.selection import STANDARD_ERRORS
from workbench.core.study.text_notices import text_notices
from workbench.core.table import Table

BASELINE = "baseline"


@dataclass(frozen=True, eq=False)
class Result:
    """One row of the leaderboard. Its rows are `Development.held_out`."""

    name: str
    kind: Literal["model", "score", "baseline"]
    scored: Scored  # out of fold, and calibrated by calibrators that did not see the row
    summary: Summary
    uncalibrated: Scored | None = None  # none where the raw scores are not probabilities
    predictor: Predictor | None = None  # refitted on all development rows
    existing: ExistingScore | None = None
    settings: dict[str, Value] = field(default_factory=dict)  # all of them, as fitted
    tuned: tuple[str, ...] = ()  # which of them were tuned
    notes: tuple[str, ...] = ()  # shortcuts and surprises
    fit_seconds: float | None = None  # tuning and every fit
    predict_seconds: float | None = None  # for 1,000 cases

    @property
    def label(self) -> str:
        return "No-skill baseline" if self.kind == "baseline" else label_of(self.name)

    @property
    def calibration(self) -> str:
        return self.predictor.calibration if self.predictor else "none"

    @property
    def chosen_settings(self) -> str:
        """Those that were tuned, or fixed at other than their default. A blend's are its weights."""
        if self.predictor and (blend := self.predictor.able(GivesMembers)):
            return ", ".join(f"{label_of(name)} {weight:.0%}" for name, weight in blend.member_weights.items())
        usual = {each.name: each.default for each in family(self.name).settings} if self.kind == "model" else {}
        return describe({k: value for k, value in self.settings.items() if k in self.tuned or value != usual[k]})

    @property
    def all_settings(self) -> str:
        return describe({name: value for name, value in self.settings.items() if value != ""}) or self.chosen_settings

    def probabilities(self, table: Table, progress: Progress | None = None) -> Floats:
        """For new rows."""
        if self.predictor:
            return self.predictor.probabilities(table, progress)
        if self.existing:
            return self.existing.probabilities(table)
        raise InputError("The baseline is only a yardstick. Choose a model.")


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    source: str  # the fingerprint of the table that it was trained from
    development: Development
    results: tuple[Result, ...]  # models in the plan's order, existing scores, then the baseline
    failures: dict[str, str] = field(default_factory=dict)  # why each failed model failed
    comparisons: dict[str, Comparison] = field(default_factory=dict)  # with the leader, once all have finished
    selected: str | None = None  # None: the one with the best figure
    nested: Summary | None = None  # of tuning and selection together, on rows that took part in neither

    def __contains__(self, name: str | None) -> bool:
        return any(result.name == name for result in self.results)

    def __getitem__(self, name: str) -> Result:
        if name in self.failures:
            raise InputError(f"{label_of(name)} failed: {self.failures[name]}")
        if name not in self:
            names = ", ".join(result.name for result in self.candidates)
            raise InputError(f"“{name}” is not among the models that were compared: {names}.")
        return next(result for result in self.results if result.name == name)

    def scored(self, name: str) -> Scored:
        return self[name].scored

    def warm(self) -> None:
        """Do the sorting that a drag would otherwise wait for."""
        _ = self.ranked
        for result in self.candidates:
            result.scored.warm("cases" if result.scored.time is None else "week")

    def color(self, name: str) -> str:
        scores = [result.name for result in self.results if result.kind == "score"]
        if name in scores:
            return score_color(scores.index(name))
        return name if name == BASELINE else model_color(family(name).color)

    def standing(self, name: str) -> str:
        if name == self.leader:
            return "leading" if self.pending else "no clear skill" if self._against_baseline() else "winner"
        comparison = self.comparisons.get(name)
        if not comparison or not comparison.interval:
            return ""
        if comparison.clearly_worse:
            return "clearly worse"
        sign = 1 if self.plan.criterion.higher_is_better else -1
        gains = [sign * bound for bound in comparison.interval]
        if min(gains) > 0:
            return "clearly better"
        if self.selected and -sum(gains) / 2 > STANDARD_ERRORS * (max(gains) - min(gains)) / (2 * Z):
            return "probably worse"  # by the margin of selection, though not by the 95% interval
        return "not clearly better" if sum(gains) > 0 else "not clearly worse"

    @property
    def selection(self) -> str:
        """How the leader was arrived at."""
        metric, leader = self.plan.criterion.phrase, label_of(self.leader or "")
        if self.pending:
            missing = ", ".join(map(label_of, self.pending))
            return f"The comparison was not finished, so there is no winner. It lacks: {missing}."
        failed = f" Failed to train: {', '.join(map(label_of, self.failures))}." if self.failures else ""
        if len(self.models) == 1:
            return f"{leader} was the only model trained.{failed}"
        if self.selected is None:
            return f"{leader} won, with the best development {metric}.{failed}"
        return (
            f"{leader} won. A simpler model stays unless another has a clearly better development {metric}, "
            f"by {STANDARD_ERRORS} paired standard errors.{failed}"
        )

    @property
    def optimism(self) -> str:
        """How far the development figures can be trusted."""
        cause = "Development figures are optimistic, because the same rows tune and compare the models."
        if self.nested is None:
            return f"{cause} The final test is the estimate to quote." if sum(self.development.split.test) else cause
        values, intervals = self.nested.values, self.nested.intervals
        auc, loss = (formats.with_interval(values[key], intervals[key]) for key in ("roc_auc", "log_loss"))
        return f"{cause} On rows that did neither, the winner has ROC AUC {auc} and log loss {loss} (nested estimate)."

    @property
    def shortcuts(self) -> list[str]:
        """Each shortcut or surprise once, with the models that it applies to."""
        users: dict[str, list[str]] = {}
        for result in self.candidates:
            for note in result.notes:
                users.setdefault(note, []).append(result.label)
        everyone = [result.label for result in self.models]
        return [
            f"{'Every model' if labels == everyone and len(labels) > 1 else ', '.join(labels)}: {note}"
            for note, labels in users.items()
        ]

    @property
    def blend_weights(self) -> list[str]:
        blends = (each for each in self.models if each.predictor and each.predictor.able(GivesMembers))
        return [f"The blend’s weights: {each.chosen_settings}." for each in blends]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.development.classes

    @property
    def models(self) -> tuple[Result, ...]:
        return tuple(result for result in self.results if result.kind == "model")

    @property
    def candidates(self) -> tuple[Result, ...]:
        """All that can be chosen: models and existing scores."""
        return tuple(result for result in self.results if result.kind != "baseline")

    @property
    def pending(self) -> tuple[str, ...]:
        return tuple(name for name in self.plan.models if name not in self and name not in self.failures)

    @cached_property
    def ranked(self) -> tuple[Result, ...]:
        """Best first by the declared metric."""
        metric = self.plan.criterion
        sign = -1 if metric.higher_is_better else 1

        def rank(result: Result) -> tuple[bool, float]:
            value = result.summary.values[metric.key] if metric.key in METRICS else metric.compute(result.scored)
            return value is None, sign * (value or 0)

        return tuple(sorted(self.results, key=rank))

    @property
    def leader(self) -> str | None:
        return self.selected or next((result.name for result in self.ranked if result.kind == "model"), None)

    @property
    def notices(self) -> tuple[Notice, ...]:
        faults = [each.predictor.fault for each in self.models if each.predictor and each.predictor.fault]
        mismatches = (Notice("scale_mismatch", fault, severity="warning") for fault in faults)
        encoder = next((each.predictor.encoder for each in self.models if each.predictor), None)
        on_text = text_notices(self.development, encoder, self.plan.exact) if encoder else ()
        return (*mismatches, *self._against_baseline(), *self.development.notices, *on_text)

    def _against_baseline(self) -> tuple[Notice, ...]:
        if BASELINE not in self.comparisons or self.comparisons[BASELINE].clearly_worse:
            return ()
        message = (
            f"No model has a clearly better {self.plan.criterion.phrase} than the no-skill baseline, which "
            "ignores the features. They may say too little about the target."
        )
        linear = family_with(GivesOdds)
        assert issubclass(linear, GivesOdds)
        tried = linear.flexible.items() <= self.plan.settings.get(linear.name, {}).items()
        remedies = () if tried else (Remedy("Try curves and interactions", "flex_logistic"),)
        return (Notice("no_better_than_baseline", message, None, "warning", remedies),)
