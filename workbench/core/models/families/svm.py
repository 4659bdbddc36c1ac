"""Support vector machines: libsvm's exact solution while it is quick, and a landmark approximation above that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Self

import numpy as np

from workbench.core.base import Bools, Floats, library
from workbench.core.features import Design, Sparse
from workbench.core.models.abilities import GivesMargin, GivesWords
from workbench.core.models.model import Cost, Model, ParameterGrid, Training
from workbench.core.models.numerics.arithmetic import against_zero, distance_factors, row_blocks
from workbench.core.models.numerics.solvers import QuasiNewton, each_against_rest, linear, newton, squared_hinge
from workbench.core.models.numerics.wordy import Wordy, word_scores
from workbench.core.models.settings import Setting, Settings, choice

# libsvm's work grows with the square of a pair of classes, so many small classes stay quick.
_EXACT_PAIR_ROWS = 2_000
_EXACT_CLASSES = 30
_EXACT_CELLS = 4_000_000
_STORED_KERNEL_ROWS = 4_000


@dataclass(frozen=True, eq=False)
class Svm(Model, GivesMargin, GivesWords):
    name = "svm"
    label = "SVM"
    help = "A support vector machine draws the widest smooth margin between the classes."
    complexity = 8
    color = 4
    turn = 7
    cost = Cost(per_pair=0.27)
    settings = (
        choice("kernel", "Kernel", "RBF draws curved boundaries; linear draws flat ones.", "rbf", "linear"),
        Setting("C", "C", "Larger values tolerate fewer training errors.", minimum=1e-9, maximum=1e6),
        Setting("gamma", "γ", "Larger values make the RBF boundary more intricate.", minimum=1e-9, maximum=1e6),
        Setting(
            "landmarks",
            "Landmarks",
            "Rows that stand in for the RBF kernel on large data.",
            None,
            "integer",
            minimum=2,
            maximum=5000,
        ),
    )
    probabilistic = False
    fitting_rows = 100_000
    tuning_rows = 4_000

    vectors: Floats  # support vectors or landmarks, as rows of the design matrix; none for a linear approximation
    weights: Floats  # (vectors, then the intercept) x machines
    gamma: float  # 0 for the linear kernel
    classes: int
    is_exact: bool  # then there is a machine for each pair of classes; otherwise for each class against the rest
    words: tuple[Floats, ...] = ()  # for each text, terms x machines; only for the linear kernel

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        if fixed["kernel"] == "linear":
            return {"C": (0.001, 0.01, 0.1, 1.0)}
        spread = float(training.sample(cls.tuning_rows).matrix.var(axis=0).sum())
        return {"gamma": [float(f"{reach / spread:.2g}") for reach in (0.1, 0.6, 3)], "C": (0.3, 2.0, 15.0)}

    @classmethod
    def shortcuts(cls, training: Training, fixed: Settings) -> Settings:
        classes = len(training.classes)
        is_quick = (
            np.sort(training.counts)[-2:].sum() <= _EXACT_PAIR_ROWS
            and classes <= _EXACT_CLASSES
            and len(training) * training.design.encoder.width <= _EXACT_CELLS
        )
        if is_quick or "landmarks" in fixed:
            return {}
        return {"landmarks": max(min(len(training) // 25, 160 * min(classes, 6)), 8 * classes)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        return next(cls._path(training, [settings]))

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        for _, alike in groupby(candidates, lambda settings: settings.get("gamma")):
            models = list(cls._path(training, list(alike)))
            if models[0].is_exact or models[0].words:
                yield from (model.quick_scores(held_out) for model in models)
            else:
                similarities = _kernel(held_out.matrix, models[0].vectors, models[0].gamma)
                yield from (model._by_class(linear(similarities, model.weights)) for model in models)

    def scores(self, design: Design) -> Floats:
        """Signed margins, never probabilities. With two classes the second column is the usual decision function."""
        return self._margins(design.matrix.astype(float), design)

    def quick_scores(self, design: Design) -> Floats:
        return self._margins(design.matrix, design)

    def is_support(self, design: Design) -> Bools | None:
        if not self.is_exact:
            return None
        vectors = {vector.tobytes() for vector in self.vectors}
        return np.array([row.tobytes() in vectors for row in design.matrix])

    def word_parts(self, design: Design, text: int, contrast: Floats) -> Sparse | None:
        return design.words[text].parts(self._by_class(self.words[text]) @ contrast) if self.words else None

    def _margins(self, matrix: Floats, design: Design) -> Floats:
        if self.words:
            return self._by_class(linear(matrix, self.weights) + word_scores(design.words, self.words))
        vectors = self.vectors.astype(matrix.dtype)
        return np.vstack(
            [
                self._by_class(linear(_kernel(matrix[block], vectors, self.gamma), self.weights))
                for block in row_blocks(len(matrix), len(vectors), 1_000_000)
            ]
        )

    @property
    def notes(self) -> tuple[str, ...]:
        if self.is_exact:
            return ()
        kernel = f"Approximate kernel: {len(self.vectors):,} landmark rows, fitted" if self.gamma else "Fitted"
        return (f"{kernel} with the squared hinge loss.",)

    @property
    def holds_rows(self) -> bool:
        return bool(len(self.vectors))

    def _by_class(self, margins: Floats) -> Floats:
        if self.classes == 2:
            return against_zero(margins[:, 0])
        if not self.is_exact:
            return margins
        # A class is as strong as its worst duel.
        duels, worst = margins.T.copy(), np.full((self.classes, len(margins)), np.inf)
        for duel, (first, second) in zip(duels, combinations(range(self.classes), 2), strict=True):
            worst[first], worst[second] = np.minimum(worst[first], -duel), np.minimum(worst[second], duel)
        return worst.T

    @classmethod
    def _path(cls, training: Training, candidates: Sequence[Settings]) -> Iterator[Self]:
        """Fits that differ in C alone, and so share a kernel."""
        shared, costs, classes = candidates[0], [each["C"] for each in candidates], len(training.classes)
        gamma = shared["gamma"] if shared["kernel"] == "rbf" else 0.0
        if training.design.words and not gamma:
            wordy = Wordy.of(training.matrix, training.design)
            parts = map(wordy.parted, _squared_hinge_path(wordy, training, costs))
            return (cls(training.matrix[:0], weights, gamma, classes, False, words) for weights, words in parts)
        exact = training.exact or "landmarks" not in shared
        fits = _exact(training, gamma, costs) if exact else _approximate(training, gamma, costs, shared["landmarks"])
        return (cls(vectors, weights, gamma, classes, exact) for vectors, weights in fits)


def _kernel(rows: Floats, vectors: Floats, gamma: float) -> Floats:
    if not gamma:
        return rows @ vectors.T if len(vectors) else rows
    left, right = distance_factors(rows, vectors)
    exponents = left @ (-gamma * right)
    # Far rows would otherwise underflow into slow arithmetic.
    return np.exp(np.clip(exponents, -30, 0, out=exponents), out=exponents)


def _exact(training: Training, gamma: float, costs: Sequence[float]) -> Iterator[tuple[Floats, Floats]]:
    # scikit-learn's SVC calls this, after checks that take thrice as long as a small pair's fit.
    libsvm = library("sklearn.svm._libsvm")
    libsvm.set_verbosity_wrap(0)
    pairs = list(combinations(range(len(training.classes)), 2))
    weights = np.zeros((len(costs), len(training) + 1, len(pairs)))
    for place, (first, second) in enumerate(pairs):
        rows = np.flatnonzero((training.truth == first) | (training.truth == second))
        rows = rows[np.argsort(training.truth[rows], kind="stable")]
        points, labels = training.matrix[rows], (training.truth[rows] == second).astype(float)
        if len(rows) <= _STORED_KERNEL_ROWS:  # libsvm keeps a kernel in single precision anyway
            points = points if gamma else points.astype(float)
            points, kernel = _kernel(points, points, gamma), "precomputed"
        else:
            kernel = "rbf" if gamma else "linear"
        points = points.astype(float, copy=False)
        for found, cost in zip(weights, costs, strict=True):
            training.progress.check()
            support, _, _, duals, intercept, *_ = libsvm.fit(
                points, labels, kernel=kernel, gamma=gamma, C=cost, cache_size=200
            )
            found[rows[support], place], found[-1, place] = -duals[0], -intercept[0]
    for found in weights:
        support = np.flatnonzero(found[:-1].any(axis=1))
        yield training.matrix[support], found[np.append(support, -1)]


def _approximate(
    training: Training, gamma: float, costs: Sequence[float], landmarks: int
) -> Iterator[tuple[Floats, Floats]]:
    """Nyström features, on which the machine is linear."""
    features = training.matrix
    vectors, whiten = features[:0], None
    if gamma:
        # Rare classes get more than their share of landmarks: the boundary runs beside them.
        roots = np.sqrt(training.shares)
        vectors = features[training.pick(np.ceil(landmarks * roots / roots.sum()))]
        values, axes = np.linalg.eigh(_kernel(vectors.astype(float), vectors.astype(float), gamma))
        useful = values > 1e-4
        whiten = (axes[:, useful] / np.sqrt(values[useful])).astype(np.float32)
        features = np.empty((len(training), whiten.shape[1]), np.float32)
        for block in row_blocks(len(training), len(vectors)):
            np.matmul(_kernel(training.matrix[block], vectors, gamma), whiten, out=features[block])
    for weights in _squared_hinge_path(features, training, costs):
        yield vectors, weights if whiten is None else np.vstack([whiten @ weights[:-1], weights[-1]])


def _squared_hinge_path(features: Floats | Wordy, training: Training, costs: Sequence[float]) -> Iterator[Floats]:
    classes, truth, progress = len(training.classes), training.truth, training.progress
    weights = np.zeros((features.shape[1] + 1, 1 if classes == 2 else classes))
    solver = QuasiNewton(features, 1.0, progress)
    for cost in costs:
        if classes == 2 and not isinstance(features, Wordy):
            weights = newton(features, truth, squared_hinge, 1 / cost, progress, weights[:, 0], 3e-3)[:, None]
        else:
            weights = solver.solve(each_against_rest(truth), weights, 1 / cost, tolerance=1e-4)
        yield weights
