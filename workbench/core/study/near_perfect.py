"""Asking about a model that is too good to be true."""

from weakref import WeakKeyDictionary

import numpy as np

from workbench.core.base import Notice
from workbench.core.models import Predictor
from workbench.core.presentation import formats
from workbench.core.study.development import Development
from workbench.core.study.giveaways import strong_remedies
from workbench.core.study.study import Result
from workbench.core.table import Role, Table

_NEAR_PERFECT = 0.98  # ROC AUC
_PREDICTIONS = 6_000
_MOST_TRIED, _MOST_NAMED = 300, 5
_known: WeakKeyDictionary[Result, tuple[Notice, ...]] = WeakKeyDictionary()  # the window asks at every change


def near_perfect_notices(development: Development, result: Result) -> tuple[Notice, ...]:
    auc = result.summary.values["roc_auc"]
    if auc is None or auc < _NEAR_PERFECT or result.predictor is None:
        return ()
    if result not in _known:
        columns = _rests_on(development, result.predictor)
        message = (
            f"{result.label} is nearly perfect (ROC AUC {formats.figure(auc)}), which is rare unless a column was "
            f"recorded after the outcome. It rests most on {', '.join(f'“{name}”' for name in columns)}. "
            f"{'Is it' if len(columns) == 1 else 'Are they'} known before the outcome?"
        )
        # The time keeps its role, whatever the answer.
        specs = [development.table[name].spec for name in columns]
        unasked = [spec.name for spec in specs if spec.role is Role.FEATURE and not spec.confirmed]
        notice = Notice("near_perfect", message, columns[0], "warning", strong_remedies(unasked) if unasked else ())
        _known[result] = (notice,)
    return _known[result]


def _rests_on(development: Development, predictor: Predictor) -> list[str]:
    """The columns whose shuffling moves the probabilities most, among rows with the classes level."""
    names = list(predictor.columns)[:_MOST_TRIED]
    random, size = np.random.default_rng(0), min(300, _PREDICTIONS // len(names))
    weights = 1 / np.bincount(development.truth)[development.truth]
    rows, others = random.choice(len(development), (2, size), p=weights / weights.sum())
    # One block of rows as they are, then a block for each column, which holds other rows' values of it.
    blocks = np.repeat(np.arange(-1, len(names)), size)
    rows, others = np.tile(rows, len(names) + 1), np.tile(others, len(names) + 1)
    places = {name: place for place, name in enumerate(names)}
    columns = (
        development.table[name].take(np.where(blocks == places.get(name), others, rows)) for name in predictor.columns
    )
    probabilities = predictor.probabilities(Table(tuple(columns))).reshape(len(names) + 1, size, -1)
    moves = abs(probabilities[1:] - probabilities[0]).mean(axis=(1, 2))
    return [names[place] for place in np.argsort(-moves)[:_MOST_NAMED] if moves[place] >= moves.max() / 4]
