"""Logistic regression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Self

import numpy as np

from workbench.core.base.arrays import Floats, Ints
from workbench.core.base.libraries import library
from workbench.core.features.encoding import Design
from workbench.core.models.abilities import GivesOdds, LogOdds
from workbench.core.models.families.expansion import Expansion
from workbench.core.models.model import CutRounder, Model, ParameterGrid, Training
from workbench.core.models.numerics.arithmetic import against_zero, log_softmax
from workbench.core.models.numerics.solvers import (
    linear,
    logistic_loss,
    newton,
    quasi_newton,
    softmax_loss,
    weighted_gram,
)
from workbench.core.models.settings import Setting, Settings, choice

_NEWTON_WIDTH = 200
_SEPARATED_RIDGE = 0.01
_SEPARATED_ERROR = 100.0  # a standard error, in log odds per standard deviation, that only separation gives
_MAX_INFERRED = 1500


@dataclass(frozen=True, eq=False)
class Logistic(Model, GivesOdds):
    name = "logistic"
    label = "Logistic regression"
    help = "Adds up a weight for each feature. Quick, stable and easy to explain."
    complexity = 1
    color = 0
    turn = 3
    readable = True
    settings = (
        choice("penalty", "Penalty", "L2 shrinks every weight; L1 sets weak ones to zero.", "l2", "l1", "none"),
        Setting("C", "C", "Smaller values shrink the weights more.", minimum=1e-9),
        choice("multiclass", "Several classes", "One joint model, or each against the rest.", "multinomial", "ovr"),
        choice("splines", "Splines", "Let each number's effect bend.", "no", "yes"),
        choice("interactions", "Interactions", "Add products of the strongest features.", "no", "yes"),
        choice("class_weight", "Class weights", "Balanced makes each class count equally.", "none", "balanced"),
    )
    tuned_as_calibrated = False
    plain = MappingProxyType({"penalty": "none", "class_weight": "none", "multiclass": "multinomial"})
    flexible = MappingProxyType({"splines": "yes", "interactions": "yes"})

    weights: Floats  # (terms, then the expansion's columns, then the intercept) x classes
    expansion: Expansion
    one_versus_rest: bool = False
    separated: bool = False
    # Of the weights against the first class, class after class; only where the fit is the plain likelihood's.
    covariance: Floats | None = None

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {} if fixed["penalty"] == "none" else {"C": (0.001, 0.01, 0.1, 0.3, 1.0, 10.0, 100.0)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        return next(cls._path(training, [settings]))

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        return (model.scores(held_out) for model in cls._path(training, candidates))

    def scores(self, design: Design) -> Floats:
        scores = linear(self.expansion(design.matrix).astype(float), self.weights)
        return -np.logaddexp(0, -scores) if self.one_versus_rest else scores

    def log_odds(self) -> LogOdds:
        tangled = frozenset(term for source in self.expansion.sources for term in source)
        return LogOdds(self.weights, self.covariance, self.one_versus_rest, tangled, self.notes)

    def regressors(self, design: Design) -> Floats:
        return self.expansion(design.matrix)

    def withholding(self, rounded: CutRounder) -> Self:
        return replace(self, expansion=self.expansion.with_round_knots())

    @property
    def notes(self) -> tuple[str, ...]:
        note = "Some features separate the classes perfectly, so a slight penalty keeps the weights finite."
        return (note,) if self.separated else ()

    @classmethod
    def _path(cls, training: Training, candidates: Sequence[Settings]) -> Iterator[Self]:
        """Fits that differ in C alone, each starting from the one before."""
        shared = candidates[0]
        expansion = Expansion.learn(training, shared["splines"] == "yes", shared["interactions"] == "yes")
        problem = _Problem(
            training,
            one_versus_rest=shared["multiclass"] == "ovr" and len(training.classes) > 2,
            balanced=shared["class_weight"] == "balanced",
        )
        matrix, weights = expansion(training.matrix), None
        if shared["penalty"] == "none":
            weights, separated, covariance = problem.unpenalised(matrix)
            yield cls(problem.reweighted(weights), expansion, problem.one_versus_rest, separated, covariance)
            return
        for settings in candidates:
            strength = 1 / settings["C"]
            ridge, lasso = (0, strength) if shared["penalty"] == "l1" else (strength, 0)
            weights = problem.solve(matrix, ridge, lasso, weights)
            yield cls(problem.reweighted(weights), expansion, problem.one_versus_rest)


@dataclass(frozen=True)
class _Problem:
    training: Training
    one_versus_rest: bool
    balanced: bool

    @property
    def class_weights(self) -> Floats:
        shares = self.training.shares
        return 1 / (len(shares) * shares) if self.balanced else np.ones(len(shares))

    def solve(
        self, matrix: Floats, ridge: float, lasso: float = 0, start: Floats | None = None, tolerance: float = 1e-6
    ) -> Floats:
        truth, classes, progress = self.training.truth, len(self.training.classes), self.training.progress
        row_weights = self.class_weights[truth]
        if start is None:
            start = np.zeros((matrix.shape[1] + 1, classes))
            start[-1] = np.log(self.training.shares * self.class_weights)
            start[-1] -= start[-1, 0] if classes == 2 else 0

        def jointly(labels: Ints, first: Floats) -> Floats:
            loss, curvatures = softmax_loss(labels, row_weights), row_weights / (4 * first.shape[1])
            return quasi_newton(matrix, loss, first, ridge, lasso, curvatures, progress, tolerance)

        def one_class(k: int) -> Floats:
            members = (truth == k).astype(int)
            if not lasso and (matrix.shape[1] <= _NEWTON_WIDTH or not ridge):
                return newton(matrix, members, logistic_loss, ridge, progress, start[:, k], row_weights, tolerance)
            return jointly(members, start[:, [k]])[:, 0]

        if classes == 2:
            return against_zero(one_class(1))
        if self.one_versus_rest:
            return np.column_stack([one_class(k) for k in range(classes)])
        return jointly(truth, start)

    def reweighted(self, weights: Floats) -> Floats:
        """Takes the class weights back out of the intercepts, so that the scores are true probabilities."""
        shares, class_weights = self.training.shares, self.class_weights
        shift = np.log(class_weights)
        if self.one_versus_rest:
            shift -= np.log((1 - shares * class_weights) / (1 - shares))
        elif len(shares) == 2:
            shift -= shift[0]
        return np.vstack([weights[:-1], weights[-1] - shift])

    def unpenalised(self, matrix: Floats) -> tuple[Floats, bool, Floats | None]:
        """The weights, whether separation forced a penalty after all, and the covariance where it is valid."""
        kept = self._estimable(matrix)
        reduced, free = matrix[:, kept].astype(float), np.append(kept, matrix.shape[1])
        found, covariance = self.solve(reduced, 0, tolerance=1e-13), None
        others = len(self.training.classes) - 1
        if self.one_versus_rest or others * len(free) > _MAX_INFERRED:
            separated = bool(np.abs(found).max() > 15)
        else:
            found = found - found[:, :1]
            values, axes = np.linalg.eigh(_information(reduced, found))
            inverse = axes / np.maximum(values, 1e-12) @ axes.T
            separated = bool(inverse.diagonal().max() > _SEPARATED_ERROR**2)
            if not separated and not self.balanced:
                places = (np.arange(others)[:, None] * (matrix.shape[1] + 1) + free).ravel()
                covariance = np.zeros((others * (matrix.shape[1] + 1),) * 2)
                covariance[np.ix_(places, places)] = inverse
        weights = np.zeros((matrix.shape[1] + 1, others + 1))
        weights[free] = self.solve(reduced, _SEPARATED_RIDGE) if separated else found
        return weights, separated, covariance

    def _estimable(self, matrix: Floats) -> Ints:
        """The columns left once reference levels, and columns that others determine, are dropped."""
        references = [i for i, term in enumerate(self.training.design.encoder.terms) if term.is_reference]
        columns = np.delete(np.arange(matrix.shape[1]), references)
        centred = matrix[:, columns] - matrix[:, columns].mean(axis=0, dtype=float)
        centred /= np.linalg.norm(centred, axis=0) + 1e-12
        triangle, order = library("scipy.linalg").qr(centred.T @ centred, mode="r", pivoting=True)
        return np.sort(columns[order[np.abs(triangle.diagonal()) > 1e-10]])


def _information(matrix: Floats, weights: Floats) -> Floats:
    """Fisher information of the weights of each class against the first."""
    chances = np.exp(log_softmax(linear(matrix, weights))).T[1:]
    return np.block(
        [
            [
                weighted_gram(matrix, p * (1 - p)) if i == j else -weighted_gram(matrix, p * q)
                for j, q in enumerate(chances)
            ]
            for i, p in enumerate(chances)
        ]
    )
