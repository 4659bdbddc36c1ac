"""Picks, one after another, the steps that clearly lower the held-out log loss."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.presentation import formats
from workbench.core.recipe import AddColumn, LabelLevels, Prepared, free_name, history_in, parse
from workbench.core.study import Development, Fold, Splitter, screen_features
from workbench.core.suggestions.candidates import Candidate, find_candidates
from workbench.core.suggestions.trials import Trials, bends, encoded
from workbench.core.table import Column, Table

MOST_SUGGESTIONS = 5
MOST_ROWS = 30_000
_LEAST_ROWS, _SHORTLIST, _MOST_TRIALS = 100, 30, 15
_FALSE_ALARMS = 0.01  # the chance, over all candidates, that one with no effect passes the screen
_LEAST_ERRORS, _LEAST_GAIN = 2.0, 0.003  # a gain in standard errors, and as a share of the log loss
_MOST_NEW = 0.02  # the share of held-out rows whose code may be one that was never learned
_BEYOND_A_CURVE = 1 / 3  # the share of a gain that no curve in a single column may explain


@dataclass(frozen=True)
class Suggestion:
    """The figures are a logistic regression's on held-out rows, with the earlier suggestions in use."""

    step: AddColumn | LabelLevels
    auc_before: float
    auc_after: float
    loss_saved: float  # as a share of the log loss
    caution: str = ""

    @property
    def gain(self) -> str:
        before, after = map(formats.figure, (self.auc_before, self.auc_after))
        return f"Held-out ROC AUC {before} to {after}; log loss {formats.percent(self.loss_saved)} lower"


def suggest(prepared: Prepared, development: Development, progress: Progress | None = None) -> tuple[Suggestion, ...]:
    """`development.rows` are places in the prepared table. No other row is read."""
    progress, rows = progress or Progress(), development.sample(MOST_ROWS)
    if len(rows) < _LEAST_ROWS or not (folds := _folds_among(development, rows)):
        return ()
    seen, splitter = development.table.take(rows), development.splitter.take(rows)
    progress.report(0, "Looking for steps that help")
    candidates = find_candidates(seen, development.features, development.target, splitter.truth)
    if not (candidates := [each for each in candidates if not _outgrows_its_codes(each, seen, folds)]):
        return ()
    trials = Trials.of([seen[name] for name in development.features], splitter, folds, progress)

    @cache
    def terms_of(name: str) -> Floats:
        return encoded([seen[name]])

    def parts_of(candidate: Candidate) -> Floats:
        return np.hstack([np.empty((len(rows), 0), np.float32), *map(terms_of, candidate.parts)])

    def shortlisted(tried: Iterator[tuple[Candidate, Column]]) -> list[tuple[Candidate, Column]]:
        promising = []
        for candidate, column in tried:
            saving, chance = trials.screen(encoded([column]), parts_of(candidate))
            if chance < _FALSE_ALARMS / len(candidates):
                promising.append((saving, candidate, column))
        return [each[1:] for each in sorted(promising, key=lambda each: -each[0])[:_SHORTLIST]]

    waiting = shortlisted(_columns(candidates, prepared, development, rows, progress))
    found: list[Suggestion] = []
    for _ in range(_MOST_TRIALS):
        if not waiting or len(found) == MOST_SUGGESTIONS:
            break
        (candidate, column), *waiting = waiting
        suggestion = _tried(candidate, column, parts_of(candidate), seen, trials)
        if suggestion and not _leaks(column, seen, splitter, progress):
            found.append(_finished(suggestion, candidate, prepared, found))
            trials = trials.accepting(np.hstack([encoded([column]), parts_of(candidate)]))
            waiting = shortlisted(each for each in waiting if not _clashes(each[0], candidate))
    return tuple(found)


def _folds_among(development: Development, rows: Ints) -> list[Fold]:
    places = np.full(len(development), -1)
    places[rows] = np.arange(len(rows))
    sides = [(places[fold.training], places[fold.held_out]) for fold in development.folds]
    folds = [Fold(training[training >= 0], held_out[held_out >= 0]) for training, held_out in sides]
    return [fold for fold in folds if len(fold.training) and len(fold.held_out)]


def _outgrows_its_codes(candidate: Candidate, seen: Table, folds: list[Fold]) -> bool:
    """Whether later rows bring values of their own, as the months of a single year do."""
    if not isinstance(candidate.step, LabelLevels):
        return False
    column = seen[candidate.step.column]
    values = np.nan_to_num(column.values)
    is_new = np.concatenate([~np.isin(values[fold.held_out], values[fold.training]) for fold in folds])
    return bool(is_new.mean() > _MOST_NEW)


def _columns(
    candidates: list[Candidate], prepared: Prepared, development: Development, rows: Ints, progress: Progress
) -> Iterator[tuple[Candidate, Column]]:
    """What each step gives in the sampled rows. History is drawn from all development rows."""
    whole, sample = prepared.among(development.rows), prepared.among(development.rows[rows])
    for done, candidate in enumerate(candidates):
        progress.report(0.2 + 0.6 * done / len(candidates), "Looking for steps that help")
        step = candidate.step
        try:
            if isinstance(step, LabelLevels):
                yield candidate, sample.then(step).table[step.column]
                continue
            step = replace(step, name=free_name(step.name, [column.name for column in whole.table.columns]))
            if history_in(parse(step.formula)):
                yield candidate, whole.then(step).table[step.name].take(rows)
            else:
                yield candidate, sample.then(step).table[step.name]
        except InputError:  # such as earlier outcomes without a split by time
            continue


def _tried(candidate: Candidate, column: Column, parts: Floats, seen: Table, trials: Trials) -> Suggestion | None:
    before, after = trials.held_out(parts), trials.held_out(parts, encoded([column]))
    old, new = trials.losses(before), trials.losses(after)
    gain = float((old - new).mean())
    if gain < max(_LEAST_GAIN * old.mean(), _LEAST_ERRORS * trials.standard_error(old - new)):
        return None
    for name in candidate.rivals:
        if trials.losses(trials.held_out(parts, bends(seen[name]))).mean() - new.mean() < _BEYOND_A_CURVE * gain:
            return None
    suggestion = Suggestion(candidate.step, trials.auc(before), trials.auc(after), float(gain / old.mean()))
    return suggestion if suggestion.auc_after > suggestion.auc_before else None


def _leaks(column: Column, seen: Table, splitter: Splitter, progress: Progress) -> bool:
    unconfirmed = replace(column, spec=replace(column.spec, confirmed=False))
    return bool(screen_features(seen, [unconfirmed], splitter, progress)[1])


def _clashes(one: Candidate, other: Candidate) -> bool:
    """A column cannot be both categories and an amount, and a ratio needs no inverse."""
    if any(isinstance(each.step, LabelLevels) for each in (one, other)):
        return bool(set(one.parts) & set(other.parts))
    return len(one.parts) == 2 and set(one.parts) == set(other.parts)


def _finished(suggestion: Suggestion, candidate: Candidate, prepared: Prepared, found: list[Suggestion]) -> Suggestion:
    step, caution = suggestion.step, ""
    if isinstance(step, AddColumn):
        taken = [column.name for column in prepared.table.columns]
        taken += [each.step.name for each in found if isinstance(each.step, AddColumn)]
        step = replace(step, name=free_name(step.name, taken))
    if candidate.recalls_outcomes and not prepared.lineage.recipe.outcome_delay:
        caution = "This takes each outcome to be known by the next row. If it takes longer, set the delay."
    return replace(suggestion, step=step, caution=caution)
