"""Measures what a new column adds to a logistic regression, quickly enough to try hundreds.

The present features are fitted once and reduced to their out-of-fold score. Each trial then fits only that score,
the new column and its parts. Several classes are taken one against the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
lazy from scipy.special import chdtrc, expit

from workbench.core.base import Bools, Floats, InputError, Ints, Progress
from workbench.core.features import Encoder
from workbench.core.models import linear, logistic_loss, newton
from workbench.core.study import Fold, Splitter
from workbench.core.table import Column, ColumnSpec, ColumnType, Table

_MOST_TERMS, _MOST_CLASSES, _PARTS = 200, 4, 3
_WIDE_RIDGE, _RIDGE = 10.0, 2.0


def encoded(columns: Sequence[Column]) -> Floats:
    """As the models would see them. Columns that do not vary give no terms."""
    table = Table(tuple(columns))
    try:
        return Encoder.learn(table, [column.name for column in columns]).encode(table).matrix
    except InputError:
        return np.empty((len(table), 0), np.float32)


def bends(column: Column) -> Floats:
    """Terms that let a number's effect curve: its reciprocal, and a slope for each stretch of its values."""
    knots = np.unique(np.nanquantile(column.values, [0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1]))
    curves = [np.clip(column.values, low, high) for low, high in pairwise(knots)]
    curves.append(1 / np.where(column.values > 0, column.values, np.nan))
    specs = [ColumnSpec(str(place), ColumnType.NUMBER) for place in range(len(curves))]
    return encoded(list(map(Column, specs, curves, strict=True)))


@dataclass(frozen=True, eq=False)
class Trials:
    outcomes: Bools  # classes x rows
    scores: Floats  # classes x rows: the log odds from the present features
    accepted: Floats  # rows x terms, of the suggestions so far
    folds: tuple[Fold, ...]
    units: Ints  # of the held-out rows: those that share one are not independent
    progress: Progress

    @classmethod
    def of(cls, features: Sequence[Column], splitter: Splitter, folds: Sequence[Fold], progress: Progress) -> Trials:
        counts = np.bincount(splitter.truth)
        classes = np.array([1]) if len(counts) == 2 else np.argsort(-counts, kind="stable")[:_MOST_CLASSES]
        outcomes = splitter.truth == classes[:, None]
        matrix = _strongest(np.hstack([encoded([column]) for column in features]), outcomes)
        parts, scores = np.floor(splitter.shuffled_places() * _PARTS), np.zeros(outcomes.shape)
        for outcome, score in zip(outcomes, scores, strict=True):
            weights = None
            for part in np.unique(parts):
                rest = parts != part
                weights = newton(matrix[rest], outcome[rest], logistic_loss, _WIDE_RIDGE, progress, weights, 1e-4)
                score[~rest] = linear(matrix[~rest], weights)
        rows = np.concatenate([fold.held_out for fold in folds])
        entities = np.full(len(rows), -1) if splitter.entities is None else splitter.entities[rows]
        units = np.unique(np.where(entities < 0, -1 - rows, entities), return_inverse=True)[1]
        return cls(outcomes, np.clip(scores, -15, 15), matrix[:, :0], tuple(folds), units, progress)

    def accepting(self, terms: Floats) -> Trials:
        return replace(self, accepted=np.hstack([self.accepted, terms]))

    @cached_property
    def _fitted(self) -> list[tuple[Floats, Floats]]:
        """For each class, the terms so far and the probabilities that they give."""
        found = []
        for outcome, score in zip(self.outcomes, self.scores, strict=True):
            matrix = np.column_stack([score, self.accepted])
            weights = newton(matrix, outcome, logistic_loss, _RIDGE, self.progress)
            found.append((np.column_stack([matrix, np.ones(len(score))]), expit(linear(matrix, weights))))
        return found

    def screen(self, terms: Floats, parts: Floats) -> tuple[float, float]:
        """Rao's score test, which fits nothing: the log loss that the terms promise to save in all, and its p-value."""
        statistic, freedom = 0.0, len(self.outcomes) * terms.shape[1]
        for outcome, (present, chances) in zip(self.outcomes, self._fitted, strict=True):
            matrix = np.hstack([terms, parts, present])
            information = (matrix.T * (chances * (1 - chances))) @ matrix + _RIDGE * np.eye(matrix.shape[1])
            slopes, old = (outcome - chances) @ matrix, slice(terms.shape[1], None)
            statistic += slopes @ np.linalg.solve(information, slopes)
            statistic -= slopes[old] @ np.linalg.solve(information[old, old], slopes[old])
        return (statistic - freedom) / 2, float(chdtrc(freedom, max(statistic, 0))) if freedom else 1.0

    def held_out(self, *terms: Floats) -> Floats:
        """Classes x held-out rows: the log odds from models that saw other rows, as the folds allow."""
        found = []
        for outcome, score in zip(self.outcomes, self.scores, strict=True):
            matrix, weights, parts = np.column_stack([score, self.accepted, *terms]).astype(np.float32), None, []
            for fold in self.folds:
                rows = fold.training
                weights = newton(matrix[rows], outcome[rows], logistic_loss, _RIDGE, self.progress, weights)
                parts.append(linear(matrix[fold.held_out], weights))
            found.append(np.concatenate(parts))
        return np.array(found, float)

    @cached_property
    def judged(self) -> Bools:
        return self.outcomes[:, np.concatenate([fold.held_out for fold in self.folds])]

    def losses(self, scores: Floats) -> Floats:
        return np.logaddexp(0, np.where(self.judged, -scores, scores)).mean(axis=0)

    def standard_error(self, differences: Floats) -> float:
        """Of their mean."""
        return float(np.linalg.norm(np.bincount(self.units, differences - differences.mean())) / len(differences))

    def auc(self, scores: Floats) -> float:
        areas = []
        for outcome, score in zip(self.judged, scores, strict=True):
            others, own = np.sort(score[~outcome]), score[outcome]
            if len(others) and len(own):
                beaten = others.searchsorted(own) + others.searchsorted(own, "right")
                areas.append(beaten.mean() / (2 * len(others)))
        return float(np.mean(areas)) if areas else 0.5


def _strongest(matrix: Floats, outcomes: Bools) -> Floats:
    if matrix.shape[1] <= _MOST_TERMS:
        return matrix
    centred = (outcomes - outcomes.mean(axis=1, keepdims=True)).astype(np.float32)
    strengths = np.abs(centred @ matrix).max(axis=0) / (matrix.std(axis=0) + 1e-9)
    return matrix[:, np.sort(np.argsort(-strengths, kind="stable")[:_MOST_TERMS])]
