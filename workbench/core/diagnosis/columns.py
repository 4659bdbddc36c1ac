"""The smallest set of columns that is not clearly worse than all of them.

Most of the development rows choose it, by backward elimination. The others, which took no part in that, judge it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.diagnosis.refitting import Gain, Trial, gain, metric_of
from workbench.core.evaluation import Interval, Metric, Scored
from workbench.core.models import Predictor
from workbench.core.study import STANDARD_ERRORS, Fold, Study
from workbench.core.subgroups import levels_of
from workbench.core.table import ColumnType, Table

_JUDGING_SHARE = 0.3
_MOST_ROWS, _MOST_CELLS = 20_000, 1_000_000
_MOST_SHUFFLED, _SHUFFLED_ROWS = 40, 3_000  # columns, and rows
_STEP, _SHORTEST_STEP = 0.25, 0.05  # as shares of the columns that are left
_PATIENCE = 2  # sets in a row that are worse


@dataclass(frozen=True)
class ColumnSet:
    columns: tuple[str, ...]  # the most needed first
    value: float  # on the choosing rows
    is_acceptable: bool  # there, it is not clearly worse than all the columns, or than any larger set


@dataclass(frozen=True)
class FewerColumns:
    metric: Metric
    columns: tuple[str, ...]
    spare: tuple[str, ...]  # empty if every smaller set is worse
    value: float  # these four are of the judging rows
    interval: Interval | None
    value_with_all: float
    gain: Gain
    tried: tuple[ColumnSet, ...]  # the smallest first
    rejected: int  # smaller sets that the judging rows found clearly worse
    judged_rows: int
    learned_rows: int
    is_sampled: bool
    is_screened: bool  # the table is so wide that the first to go were those that say least by themselves


def fewer_columns(study: Study, name: str, progress: Progress | None = None) -> FewerColumns:
    progress, development, metric = progress or Progress(), study.development, metric_of(study.plan)
    progress.report(0, "Dividing the rows")
    sides = development.splitter.hold_out(_JUDGING_SHARE)
    inner = development.splitter.take(sides.training).folds()
    folds = [Fold(sides.training[each.training], sides.training[each.held_out]) for each in inner]
    judging, choosing = (Trial.of(study, name, each, _MOST_ROWS, _MOST_CELLS) for each in ([sides], folds))
    tried = sorted(_eliminating(choosing, metric, progress), key=lambda each: len(each.columns))

    def judge(columns: Sequence[str]) -> Scored:
        progress.report(0.9, "Judging on other rows")
        return judging.judged(
            [judging.refit(judging.development.folds[0], progress, _ordered(judging, columns))[1]], progress
        )

    whole, rejected = judge(development.features), 0
    for columns in (each.columns for each in tried if each.is_acceptable):  # the last is all of them
        scored = whole if len(columns) == len(development.features) else judge(columns)
        if (found := gain(scored, whole, metric)).interval[1] >= 0:
            break
        rejected += 1
    value, interval = metric.measure(scored)
    return FewerColumns(
        metric,
        columns,
        tuple(each for each in development.features if each not in columns),
        value or 0.0,
        interval,
        metric.compute(whole) or 0.0,
        found,
        tuple(tried),
        rejected,
        len(whole),
        len(judging.development.folds[0].training),
        judging.is_sampled,
        len(development.features) > _MOST_SHUFFLED,
    )


def _eliminating(trial: Trial, metric: Metric, progress: Progress) -> Iterator[ColumnSet]:
    """Ever fewer columns, in steps that are halved when one goes too far."""
    fits, whole = _fitted(trial, trial.development.features, progress)
    kept, best = _ranked(trial, fits, trial.development.features, progress), whole
    yield ColumnSet(kept, metric.compute(whole) or 0.0, True)
    total, misses, longest = len(kept), 0, len(kept)
    while len(kept) > 1 and misses < _PATIENCE:
        shortest = max(int(_SHORTEST_STEP * len(kept)), 1)
        step = min(max(int(_STEP * len(kept)), len(kept) - _MOST_SHUFFLED), longest)
        columns = kept[: -max(step, shortest)]
        progress.report(0.9 * (1 - np.log(len(columns)) / np.log(total)), f"Trying {len(columns):,} of the columns")
        try:
            fits, scored = _fitted(trial, columns, progress)
        except InputError:  # what is left may not vary
            return
        # Useless columns can make all of them a low bar, so a set must also keep up with the best so far.
        on_whole, on_best = gain(scored, whole, metric), gain(scored, best, metric)
        is_acceptable = on_whole.value >= -STANDARD_ERRORS * on_whole.error and on_best.interval[1] >= 0
        if not is_acceptable and len(kept) - len(columns) > shortest:
            longest = (len(kept) - len(columns)) // 2
            continue
        kept, misses = _ranked(trial, fits, columns, progress), 0 if is_acceptable else misses + 1
        best = scored if on_best.value > 0 else best
        yield ColumnSet(kept, metric.compute(scored) or 0.0, is_acceptable)


def _fitted(trial: Trial, columns: Sequence[str], progress: Progress) -> tuple[list[Predictor], Scored]:
    fits = [trial.refit(fold, progress, _ordered(trial, columns)) for fold in trial.development.folds]
    return [fit for fit, _ in fits], trial.judged([scores for _, scores in fits], progress)


def _ranked(trial: Trial, fits: Sequence[Predictor], columns: Sequence[str], progress: Progress) -> tuple[str, ...]:
    """The most needed first. Ranking each set afresh keeps one of two twins."""
    is_wide = len(columns) > _MOST_SHUFFLED
    merits = _associations(trial, columns, progress) if is_wide else _rises(trial, fits, columns, progress)
    return tuple(columns[place] for place in np.argsort(-merits, kind="stable"))


def _ordered(trial: Trial, columns: Sequence[str]) -> list[str]:
    """As in the table, which is how training would meet them."""
    return [each for each in trial.development.features if each in columns]


def _rises(trial: Trial, fits: Sequence[Predictor], columns: Sequence[str], progress: Progress) -> Floats:
    """In the summed log loss of held-out rows, when each column is shuffled."""
    development, random = trial.development, np.random.default_rng(trial.plan.seed)
    # Equally many are drawn of each class, so that a rare one is heard, and weighted back.
    sizes = np.bincount(development.truth[development.held_out], minlength=len(development.classes))
    rises, shares = np.zeros(len(columns)), np.minimum(_SHUFFLED_ROWS / len(sizes) / np.maximum(sizes, 1), 1)
    for fit, fold in zip(fits, development.folds, strict=True):
        chances = shares[development.truth[fold.held_out]]
        is_drawn = random.random(len(chances)) < chances
        rows, weights = fold.held_out[is_drawn], 1 / chances[is_drawn]
        table, truth = development.feature_table.take(rows), development.truth[rows]
        usual = _losses(fit, table, truth, progress)
        for place, name in enumerate(columns):
            values = random.choice(development.table[name].values[fold.held_out], len(rows))
            shuffled = table.with_column(replace(table[name], values=values))
            rises[place] += weights @ (_losses(fit, shuffled, truth, progress) - usual)
    return rises


def _losses(fit: Predictor, table: Table, truth: Ints, progress: Progress) -> Floats:
    probabilities = fit.from_scores(fit.design_scores(fit.encoder.encode(table, progress), progress, quick=True))
    return -np.log(probabilities[np.arange(len(truth)), truth])


def _associations(trial: Trial, columns: Sequence[str], progress: Progress) -> Floats:
    """Each column's χ² with the class, standardised. Texts cannot be judged so, and come first."""
    development, merits = trial.development, []
    rows, classes = development.folds[0].training, len(development.classes)
    for name in columns:
        progress.check()
        codes = np.unique(levels_of(development.table[name].take(rows))[0], return_inverse=True)[1]
        counts = np.bincount(codes * classes + development.truth[rows], minlength=(codes.max() + 1) * classes)
        counts = counts.reshape(-1, classes)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(rows)
        freedom = max((len(counts) - 1) * (classes - 1), 1)
        merit = (((counts - expected) ** 2 / expected).sum() - freedom) / np.sqrt(2 * freedom)
        merits.append(np.inf if development.table[name].type is ColumnType.TEXT else merit)
    return np.array(merits)
