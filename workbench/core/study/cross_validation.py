"""One model's way from the folds to its row of the leaderboard: tune, fit, calibrate, measure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import batched
from typing import Any

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.evaluation import Scored, summarise
from workbench.core.features import Encoder, training_design
from workbench.core.models import CalibratedModel, GrowsInRounds, Method, Model, Settings, Training, to_probabilities
from workbench.core.study import stopping, tasks
from workbench.core.study.blending import blend_of, cross_fit_weights
from workbench.core.study.calibrating import calibrate, methods_to_try
from workbench.core.study.development import Development
from workbench.core.study.plan import Plan
from workbench.core.study.splits import FOLDS, Fold
from workbench.core.study.study import Result
from workbench.core.study.tasks import EncodedFold
from workbench.core.study.workers import Pipeline

_TUNING_ROWS = 4_000  # held-out rows enough to tell settings apart, provided that
_TUNING_CASES = 200  # this many are outside the commonest class


def encode(development: Development, plan: Plan, progress: Progress, fold: Fold | None) -> EncodedFold:
    """Preparation is learned from the fold's training rows alone. With no fold, from all development rows."""
    progress.check()
    table, rows = development.feature_table, fold.training if fold else slice(None)
    truth, units = development.truth[rows], None if development.units is None else development.units[rows]
    design = training_design(table.take(rows), development.features, truth, units, plan.seed, progress, plan.exact)
    training = Training(design, truth, development.classes, plan.seed, plan.exact, progress)
    return EncodedFold(training, design.encoder.encode(table.take(fold.held_out if fold else slice(0)), progress))


@dataclass(frozen=True, eq=False)
class _Fitted:
    model: Model  # on all the development rows
    scores: Floats  # of the held-out rows, by the folds' models
    settings: Settings
    tuned: tuple[str, ...]
    notes: tuple[str, ...]
    fit_seconds: float
    predict_seconds: float


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What every model is put through."""

    development: Development
    plan: Plan
    encoded: list[EncodedFold]
    whole: Training
    share: Callable[[Any], Any]

    @cached_property
    def _shared(self) -> list[Any]:
        return [self.share(each) for each in (*self.encoded, self.whole)]

    @cached_property
    def tuning_folds(self) -> list[int]:
        """As few folds as hold enough rows, the latest first."""
        chosen: list[int] = []
        for place in reversed(range(len(self.encoded))):
            chosen.append(place)
            counts = np.bincount(self._trial_truth(chosen))
            if not self.plan.exact and counts.sum() >= _TUNING_ROWS and counts.sum() - counts.max() >= _TUNING_CASES:
                break
        return chosen

    def _trial_truth(self, folds: list[int]) -> Ints:
        rows = [self.development.folds[place].held_out[self.encoded[place].trial_rows()] for place in folds]
        return self.development.truth[np.concatenate(rows)]

    @cached_property
    def _calibration_parts(self) -> Ints:
        development = self.development
        if len(development.folds) > 2:
            return np.repeat(np.arange(len(development.folds)), [len(fold.held_out) for fold in development.folds])
        parts = (development.splitter.take(development.held_out).shuffled_places() * FOLDS).astype(int)
        # Too few entities cannot be parted, and their rows are instead.
        return parts if np.ptp(parts) else np.arange(len(parts)) % FOLDS

    def pipeline(self, family: type[Model]) -> Pipeline:
        candidates = family.candidates(self.whole, self.plan.settings.get(family.name, {}))
        prior_shift = family.prior_shift(self.whole, candidates[0])
        methods = methods_to_try(self.plan.calibration, family.probabilistic, self.whole.counts)
        fitting = self._stopped if issubclass(family, GrowsInRounds) else self._tuned
        fitted = yield from fitting(family, candidates)
        return (yield from self._measured(fitted, prior_shift, methods))

    def blending(self, members: Sequence[Result]) -> Pipeline:
        """A blend of models that went through these folds."""
        held_out, truth = [each.scored.probabilities for each in members], members[0].scored.truth
        ((weights, scores),), seconds = yield [
            partial(cross_fit_weights, held_out, truth, self._calibration_parts, self.whole.progress)
        ]
        kept = [(members[place], float(weights[place])) for place in np.argsort(-weights) if weights[place]]
        model = blend_of(kept)
        seconds += sum(result.fit_seconds or 0 for result, _ in kept)
        fitted = _Fitted(model, scores, {}, (), (), seconds, sum(result.predict_seconds or 0 for result, _ in kept))
        methods = methods_to_try(self.plan.calibration, True, self.whole.counts)
        return (yield from self._measured(fitted, np.zeros(len(self.development.classes)), methods))

    def _tuned(self, family: type[Model], candidates: list[Settings]) -> Pipeline:
        plan, progress = self.plan, self.whole.progress
        shortcuts = self._choose_shortcuts(family, family.row_limit(self.whole))
        best, seconds, scores = 0, 0.0, {}
        if len(candidates) > 1:
            folds = self.tuning_folds
            is_reused = any(self._tried_in_full(family, k) for k in folds)
            in_trials = shortcuts if is_reused else self._choose_shortcuts(family, family.tuning_rows)
            tried = [{**each, **in_trials} for each in candidates]
            trials, seconds = yield [partial(tasks.try_settings, family, self._shared[k], tried) for k in folds]
            (best,), _ = yield [
                partial(tasks.best_trial, family, trials, self._trial_truth(folds), plan.tuning_metric, progress)
            ]
            scores = {k: each[best] for k, each in zip(folds, trials, strict=True) if self._tried_in_full(family, k)}
            del trials
        settings = candidates[best]
        rest = [k for k in range(len(self.encoded)) if k not in scores]
        fits = [partial(tasks.fit_and_score, family, self._shared[k], {**settings, **shortcuts}) for k in rest]
        ((model, predict_seconds), *fitted), fit_seconds = yield [
            partial(tasks.refit, family, self._shared[-1], {**settings, **shortcuts}),
            *fits,
        ]
        scores |= dict(zip(rest, fitted, strict=True))
        tuned = tuple(name for name in settings if any(each[name] != settings[name] for each in candidates))
        held_out, notes = np.vstack([scores[k] for k in sorted(scores)]), self._sampling_notes(family, bool(tuned))
        return _Fitted(model, held_out, settings, tuned, tuple(notes), seconds + fit_seconds, predict_seconds)

    def _stopped(self, family: Any, candidates: list[Settings]) -> Pipeline:
        """Some held-out rows watch the rounds. Each part of them is then scored as the other parts would stop."""
        given, truths = candidates[0], [self.development.truth[each.held_out] for each in self.development.folds]
        watching = self._watching_parts()
        followed, seconds = yield [
            partial(stopping.follow, family, self._shared[k], truths[k], parts, given, series)
            for k, parts in watching.items()
            for series in family.series
        ]
        paths = [both for pair in batched(followed, 2, strict=True) for both in zip(*pair, strict=True)]
        parts = [(k, rows) for k, each in watching.items() for rows in each]
        watched = [stopping.Watched(both, truths[k][rows]) for both, (k, rows) in zip(paths, parts, strict=True)]
        settings = stopping.best_settings(family, watched, given)
        chosen = [stopping.best_settings(family, watched[:i] + watched[i + 1 :], given) for i in range(len(parts))]
        found = {
            (i, series): path.at(chosen[i][series])
            for i, both in enumerate(paths)
            for series, path in zip(family.series, both, strict=True)
        }
        for k in sorted(set(range(len(truths))) - set(watching)):
            found |= dict.fromkeys((len(parts), series) for series in family.series)
            parts.append((k, np.arange(len(truths[k]))))
            chosen.append(settings)
        lacking = [key for key, scores in found.items() if scores is None]
        ((model, predict_seconds), *grown), fit_seconds = yield [
            partial(tasks.refit, family, self._shared[-1], settings),
            *(partial(stopping.last_stage, family, self._shared[parts[i][0]], chosen[i], name) for i, name in lacking),
        ]
        found |= {(i, name): scores[parts[i][1]] for (i, name), scores in zip(lacking, grown, strict=True)}
        held_out = [np.empty((len(each), len(self.development.classes))) for each in truths]
        for i, (k, rows) in enumerate(parts):
            held_out[k][rows] = np.average(
                np.array([found[i, name] for name in family.series]), 0, stopping.weights(chosen[i][family.share])
            )
        tuned, notes = tuple(name for name in settings if name not in given), list(self._sampling_notes(family, False))
        notes += family.shortcut_notes(self.whole)
        if (most := family.most_rounds(self.whole)) in (settings[name] for name in tuned):
            notes.append(f"Stopped at {most:,} rounds, though it was still improving.")
        if tuned and len(watching) < len(truths):
            notes.insert(0, f"Tuned in {len(watching)} of the {len(truths)} folds.")
        return _Fitted(
            model, np.vstack(held_out), settings, tuned, tuple(notes), seconds + fit_seconds, predict_seconds
        )

    def _watching_parts(self) -> dict[int, list[Ints]]:
        """By fold, parts of its held-out rows: at least two in all."""
        folds = self.development.folds
        if len(folds) == 1:
            parts = self._calibration_parts
            is_first = parts <= np.median(np.unique(parts)[:-1])
            return {0: [np.flatnonzero(is_first), np.flatnonzero(~is_first)]}
        latest = range(len(folds))[-max(2, len(self.tuning_folds)) :]
        return {k: [np.arange(len(folds[k].held_out))] for k in latest}

    def _measured(self, fitted: _Fitted, prior_shift: Floats, methods: list[Method]) -> Pipeline:
        finish = partial(_finish, fitted.model, self.whole.design.encoder, self.development.classes, prior_shift)
        raw = self.development.scored(fitted.scores)
        (result,), _ = yield [partial(finish, raw, self._calibration_parts, methods, self.whole.progress)]
        return replace(
            result,
            settings=dict(fitted.settings),
            tuned=fitted.tuned,
            notes=(*fitted.notes, *fitted.model.notes),
            fit_seconds=fitted.fit_seconds,
            predict_seconds=fitted.predict_seconds,
        )

    def _choose_shortcuts(self, family: type[Model], rows: int) -> Settings:
        if self.plan.exact:
            return {}
        return family.shortcuts(self.whole.sample(rows), self.plan.settings.get(family.name, {}))

    def _tried_in_full(self, family: type[Model], fold: int) -> bool:
        """Whether the fold's trial already is its fit."""
        encoded_fold = self.encoded[fold]
        learned = min(len(encoded_fold.training), family.row_limit(encoded_fold.training))
        return self.plan.exact or (learned <= family.tuning_rows and encoded_fold.trial_rows().step == 1)

    def _sampling_notes(self, family: type[Model], was_tuned: bool) -> Iterator[str]:
        if self.plan.exact:
            return
        limit = family.row_limit(self.whole)
        sampled = len(self.encoded[-1].training) > (tuning_limit := min(limit, family.tuning_rows))
        if was_tuned and len(self.tuning_folds) < len(self.encoded):
            yield f"Tuned in {len(self.tuning_folds)} of the {len(self.encoded)} folds."
        if was_tuned and sampled:
            yield f"Tuned on a sample of {tuning_limit:,} rows."
        if len(self.whole) > limit:
            yield f"Fitted on a sample of {limit:,} of the {len(self.whole):,} development rows."


def _finish(
    model: Model,
    encoder: Encoder,
    classes: tuple[str, ...],
    prior_shift: Floats,
    raw: Scored,
    parts: Ints,
    methods: list[Method],
    progress: Progress,
) -> Result:
    """`raw` holds the model's own scores in place of probabilities."""
    scores = raw.probabilities
    calibrated = calibrate(scores, raw.truth, parts, methods, progress) if np.isfinite(scores).all() else None
    if calibrated is None or not np.isfinite(calibrated.logs).all():
        raise ArithmeticError("some of its scores are not finite")
    scored = replace(raw, probabilities=to_probabilities(calibrated.logs, prior_shift))
    before = None
    if model.probabilistic:
        unchanged = calibrated.calibrator.method == "none"
        before = scored if unchanged else replace(raw, probabilities=to_probabilities(scores, prior_shift))
    predictor = CalibratedModel(classes, encoder, model, calibrated.calibrator, prior_shift)
    return Result(model.name, "model", scored, summarise(scored), before, predictor)
