"""Fitting a model again on fewer rows or columns, with the settings that it was tuned to, and judging that fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.evaluation import METRICS, Estimate, Interval, Metric, Scored, normal
from workbench.core.models import Method, Predictor, family, scaling_method, to_probabilities
from workbench.core.study import FOLDS, Development, Fold, Plan, Result, Study, calibrate, encode

_JUDGED_ROWS, _JUDGED_CASES = 6_000, 300  # enough to judge on: rows, and cases outside the commonest class
_MOST_JUDGED, _LEAST_LEARNED = 100_000, 2_000


@dataclass(frozen=True)
class Gain:
    """How much better one fit is than another on the same rows, whichever way the metric runs."""

    value: float
    error: float  # its paired standard error

    @property
    def interval(self) -> Interval:
        return normal(self.value, self.error**2)


def gain(scored: Scored, other: Scored, metric: Metric) -> Gain:
    first, second = metric.estimate(scored), metric.estimate(other)
    if first is None or second is None or not metric.has_interval(scored):
        raise InputError("The development rows hold too few cases of a class to tell one fit from another.")
    gap = Estimate(first.value - second.value, first.influence - second.influence)
    return Gain(gap.value if metric.higher_is_better else -gap.value, float(np.sqrt(gap.variance(scored.clusters))))


def shortfall(value: float, metric: Metric) -> float:
    """How far a figure is from perfect."""
    return 1 - value if metric.higher_is_better else value


def metric_of(plan: Plan) -> Metric:
    """Log loss stands in for a count of decisions, which is too coarse to show small differences on a sample."""
    return METRICS["log_loss" if plan.metric == "accuracy" else plan.tuning_metric]


@dataclass(frozen=True, eq=False)
class Trial:
    """Folds of a development's rows that are few enough to fit many times."""

    development: Development  # only the rows that the folds use
    plan: Plan
    result: Result
    is_sampled: bool  # in the rows that are learned from

    @classmethod
    def of(cls, study: Study, name: str, folds: Sequence[Fold], most_rows: int, most_cells: int) -> Trial:
        """The latest folds that hold rows enough. Each learns from at most so many rows and cells."""
        development, plan, result = study.development, study.plan, study[name]
        if not result.predictor:
            raise InputError("Only a model can be fitted again. Choose one in place of the existing score.")
        limit = min(most_rows, family(name).fitting_rows, max(most_cells // len(development.features), _LEAST_LEARNED))
        limit, wanted = (len(development),) * 2 if plan.exact else (limit, _rows_to_judge(development.truth))
        kept, is_sampled = list[Fold](), False
        for fold in reversed(folds):
            if len(fold.held_out) and has_every_class(development, fold.training):
                training = latest(development, fold.training, limit)
                is_sampled |= len(fold.training) > limit
                kept.append(Fold(training, _sample(development, fold.held_out, wanted)))
            if sum(len(each.held_out) for each in kept) >= 0.9 * wanted and not plan.exact:
                break
        if not kept:
            raise InputError("The development rows are too few to be divided again with every class on each side.")
        return cls(_narrowed(development, kept), plan, result, is_sampled)

    def refit(self, fold: Fold, progress: Progress, columns: Sequence[str] | None = None) -> tuple[Predictor, Floats]:
        """The fit, whose calibrator is still the whole model's, and its own scores of the fold's held-out rows."""
        assert self.result.predictor
        development = replace(self.development, features=tuple(columns)) if columns else self.development
        encoded = encode(development, self.plan, progress, fold)
        predictor = self.result.predictor.refitted(encoded.training, self.result.settings)
        return predictor, predictor.design_scores(encoded.held_out, progress, quick=True)

    def judged(self, scores: Sequence[Floats], progress: Progress) -> Scored:
        """From each fold's scores. A smaller fit is on another scale, so it is calibrated afresh, across the rows."""
        assert self.result.predictor
        stacked, truth = np.vstack(scores), self.development.truth[self.development.held_out]
        if not np.isfinite(stacked).all():
            raise InputError(f"{self.result.label} cannot be fitted on so few rows or columns.")
        scaling = scaling_method(stacked.shape[1])
        methods: list[Method] = ["none", scaling] if self.result.predictor.probabilistic else [scaling]
        logs = calibrate(stacked, truth, self._parts, methods, progress).logs
        return self.development.scored(to_probabilities(logs))

    @cached_property
    def _parts(self) -> Ints:
        parts = (self.development.splitter.take(self.development.held_out).shuffled_places() * FOLDS).astype(int)
        return parts if np.ptp(parts) else np.arange(len(parts)) % FOLDS


def latest(development: Development, rows: Ints, size: float) -> Ints:
    """About so many of the rows: by time the latest, and otherwise whole entities with the classes in proportion.

    A smaller size gives some of the same rows.
    """
    if len(rows) <= size:
        return rows
    splitter = development.splitter.take(rows)
    share = size / len(rows)
    kept = rows[splitter.places() >= 1 - share]
    if not has_every_class(development, kept) or len(kept) > 2 * size:  # as where many rows share a moment
        return _sample(development, rows, size)
    return kept


def has_every_class(development: Development, rows: Ints) -> bool:
    return bool(np.bincount(development.truth[rows], minlength=len(development.classes)).all())


def _sample(development: Development, rows: Ints, size: float) -> Ints:
    """Whole entities, with at least one of each class."""
    if len(rows) <= size:
        return rows
    places, truth = development.splitter.take(rows).shuffled_places(), development.truth[rows]
    lasts = [places[truth == each].max() for each in np.flatnonzero(np.bincount(truth))]
    return rows[(places >= 1 - size / len(rows)) | np.isin(places, lasts)]


def _rows_to_judge(truth: Ints) -> int:
    rare = 1 - np.bincount(truth).max() / len(truth)
    return int(np.clip(_JUDGED_CASES / rare, _JUDGED_ROWS, _MOST_JUDGED))


def _narrowed(development: Development, folds: Sequence[Fold]) -> Development:
    rows = np.unique(np.concatenate([each for fold in folds for each in (fold.training, fold.held_out)]))
    return replace(
        development,
        table=development.table.take(rows),
        rows=development.rows[rows],
        truth=development.truth[rows],
        folds=tuple(Fold(np.searchsorted(rows, each.training), np.searchsorted(rows, each.held_out)) for each in folds),
        copies=None if development.copies is None else development.copies[rows],
    )
