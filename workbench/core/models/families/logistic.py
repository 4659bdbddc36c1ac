"""Logistic regression."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints, Progress, library
from workbench.core.features import Design, Sparse
from workbench.core.models.abilities import GivesOdds, GivesWords, LogOdds
from workbench.core.models.families.expansion import Expansion
from workbench.core.models.model import CutRounder, Model, ParameterGrid, Training
from workbench.core.models.numerics.arithmetic import against_zero, log_softmax
from workbench.core.models.numerics.solvers import QuasiNewton, linear, softmax_loss, weighted_gram
from workbench.core.models.numerics.wordy import Wordy, parted, word_scores
from workbench.core.models.settings import Setting, Settings, choice

# scikit-learn's Newton solver cannot be cancelled, so it takes the fits that are over in a moment.
_NEWTON_ROWS, _NEWTON_WEIGHTS = 4_000, 200
_SEPARATED_RIDGE = 0.01
_SEPARATED_ERROR = 100.0  # a standard error, in log odds per standard deviation, that only separation gives
_MAX_INFERRED = 1500


@dataclass(frozen=True, eq=False)
class Logistic(Model, GivesOdds, GivesWords):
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
    words: tuple[Floats, ...] = ()  # for each text, terms x classes; none where the fit uses the texts' leans

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        if fixed["penalty"] == "none":
            return {}
        return {"C": (0.03, 0.1, 0.3, 1.0, 3.0) if training.design.words else (0.001, 0.01, 0.1, 0.3, 1.0, 10.0, 100.0)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        return next(cls._path(training, [settings]))

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        return (model.scores(held_out) for model in cls._path(training, candidates))

    def scores(self, design: Design) -> Floats:
        scores = linear(self.expansion(design.matrix).astype(float), self.weights)
        scores += word_scores(design.words, self.words)
        return -np.logaddexp(0, -scores) if self.one_versus_rest else scores

    def log_odds(self) -> LogOdds:
        tangled = frozenset(term for source in self.expansion.sources for term in source)
        return LogOdds(self.weights, self.covariance, self.one_versus_rest, tangled, self.notes)

    def regressors(self, design: Design) -> Floats:
        return self.expansion(design.matrix)

    def word_parts(self, design: Design, text: int, contrast: Floats) -> Sparse | None:
        return design.words[text].parts(self.words[text] @ contrast) if self.words else None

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
        matrix = expansion(training.matrix)
        if shared["penalty"] == "none":
            weights, separated, covariance = problem.unpenalised(matrix)
            yield cls(problem.reweighted(weights), expansion, problem.one_versus_rest, separated, covariance)
            return
        if training.design.words:
            matrix = Wordy.of(matrix, training.design)
        strengths = [1 / settings["C"] for settings in candidates]
        for weights in problem.path(
            matrix, strengths, shared["penalty"] == "l1", 1e-4 if training.design.words else 1e-6
        ):
            dense, words = parted(matrix, problem.reweighted(weights))
            yield cls(dense, expansion, problem.one_versus_rest, words=words)


@dataclass(frozen=True)
class _Problem:
    training: Training
    one_versus_rest: bool
    balanced: bool

    @property
    def class_weights(self) -> Floats:
        shares = self.training.shares
        return 1 / (len(shares) * shares) if self.balanced else np.ones(len(shares))

    def path(
        self, matrix: Floats | Wordy, strengths: Sequence[float], is_lasso: bool = False, tolerance: float = 1e-6
    ) -> Iterator[Floats]:
        """The weights at each strength of penalty."""
        truth, classes = self.training.truth, len(self.training.classes)
        row_weights = self.class_weights[truth] if self.balanced else None
        targets = [(truth == k).astype(int) for k in range(classes)] if self.one_versus_rest else [truth]
        scores = 1 if self.one_versus_rest or classes == 2 else classes
        is_brief = len(truth) < _NEWTON_ROWS and matrix.shape[1] * scores <= _NEWTON_WEIGHTS
        solver = QuasiNewton(matrix, 0.125 if scores == 1 else 0.25 / scores, self.training.progress)

        def ours(labels: Ints) -> Iterator[Floats]:
            weights, counts = np.zeros((matrix.shape[1] + 1, scores)), np.bincount(labels, row_weights)
            weights[-1] = np.log(counts / counts[0] if scores == 1 else counts / counts.sum())[-scores:]
            for strength in strengths:
                ridge, lasso = (0, strength) if is_lasso else (strength, 0)
                yield (weights := solver.solve(softmax_loss(labels, row_weights), weights, ridge, lasso, tolerance))

        if is_brief and not is_lasso and min(strengths) and not isinstance(matrix, Wordy):
            paths = [_newton_path(matrix, each, row_weights, strengths, self.training.progress) for each in targets]
        else:
            paths = list(map(ours, targets))
        for parts in zip(*paths, strict=True):
            yield against_zero(parts[0][:, 0]) if classes == 2 else np.hstack(parts)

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
        found, covariance = next(self.path(reduced, [0], tolerance=1e-15)), None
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
        weights[free] = next(self.path(reduced, [_SEPARATED_RIDGE])) if separated else found
        return weights, separated, covariance

    def _estimable(self, matrix: Floats) -> Ints:
        """The columns left once reference levels, and columns that others determine, are dropped."""
        references = [i for i, term in enumerate(self.training.design.encoder.terms) if term.is_reference]
        columns = np.delete(np.arange(matrix.shape[1]), references)
        centred = matrix[:, columns] - matrix[:, columns].mean(axis=0, dtype=float)
        centred /= np.linalg.norm(centred, axis=0) + 1e-12
        triangle, order = library("scipy.linalg").qr(centred.T @ centred, mode="r", pivoting=True)
        return np.sort(columns[order[np.abs(triangle.diagonal()) > 1e-10]])


def _newton_path(
    matrix: Floats, labels: Ints, row_weights: Floats | None, ridges: Sequence[float], progress: Progress
) -> Iterator[Floats]:
    solver = library("sklearn.linear_model").LogisticRegression(solver="newton-cholesky", tol=1e-5, warm_start=True)
    matrix = matrix.astype(float)
    for solver.alpha in ridges:
        progress.check()
        # Under a very slight penalty it says that it has changed to L-BFGS, which is no concern of the analyst's.
        warnings.filterwarnings("ignore", module=r"sklearn\.linear_model\.")
        with library("sklearn").config_context(assume_finite=True, skip_parameter_validation=True):
            solver.fit(matrix, labels, row_weights)
        yield np.vstack([solver.coef_.T, solver.intercept_])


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
