"""A nested estimate: the whole comparison is run again inside folds, and its winner judged on the rows outside."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.evaluation import Summary, summarise
from workbench.core.study.development import Development
from workbench.core.study.splits import VALIDATION_SHARE, Fold
from workbench.core.study.study import Study

_SMALL_ROWS = 250  # up to here, choosing among models and settings flatters the winner visibly
_ENOUGH_ROWS, _ENOUGH_CASES = 4_000, 200  # held out, and among those outside the commonest class


def needs_nested_estimate(study: Study) -> bool:
    had_choices = len(study.models) > 1 or any(result.tuned for result in study.models)
    return had_choices and (len(study.development) <= _SMALL_ROWS or not sum(study.development.split.test))


def nested_estimate(development: Development, compare: Callable[[Development], Study]) -> Summary | None:
    """In as few folds as hold enough rows, the latest first. None where no fold has rows enough to be split again."""
    ends = np.cumsum([len(fold.held_out) for fold in development.folds])
    places, probabilities = [], []
    for fold, end in reversed(list(zip(development.folds, ends, strict=True))):
        inner = _inside(development, fold)
        if inner is None or (study := compare(inner)).leader is None:
            continue
        places.append(np.arange(end - len(fold.held_out), end))
        probabilities.append(study[study.leader].probabilities(development.table.take(fold.held_out)))
        counts = np.bincount(development.truth[development.held_out[np.concatenate(places)]])
        if counts.sum() >= _ENOUGH_ROWS and counts.sum() - counts.max() >= _ENOUGH_CASES:
            break
    if not places:
        return None
    judged = np.concatenate(places)
    whole = np.zeros((len(development.held_out), len(development.classes)))
    whole[judged] = np.vstack(probabilities)
    return summarise(development.scored(whole).take(judged))


def _inside(development: Development, fold: Fold) -> Development | None:
    """The fold's training rows, folded again in the same way."""
    rows, splitter = fold.training, development.splitter.take(fold.training)
    is_single = development.split.comparison == "validation"
    folds = tuple(
        each
        for each in ([splitter.hold_out(VALIDATION_SHARE)] if is_single else splitter.folds())
        if len(each.held_out) and len(np.unique(splitter.truth[each.training])) == len(development.classes)
    )
    if not folds:
        return None
    table, copies = development.table.take(rows), None if development.copies is None else development.copies[rows]
    return replace(
        development, table=table, rows=development.rows[rows], truth=splitter.truth, folds=folds, copies=copies
    )
