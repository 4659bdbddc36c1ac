"""Linear and quadratic discriminant analysis, with the textbook divisors n - K and n_k - 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.base import Floats
from workbench.core.features import Design
from workbench.core.models.model import Model, ParameterGrid, Training
from workbench.core.models.moments import class_normals, pooled_covariance
from workbench.core.models.numerics.gaussian import Normal
from workbench.core.models.numerics.solvers import linear
from workbench.core.models.settings import Setting, Settings

SHRINKAGE = Setting(
    "shrinkage", "Shrinkage", "Draws the covariance toward a sphere; 0 is the textbook estimate.", maximum=1
)


@dataclass(frozen=True, eq=False)
class Lda(Model):
    name = "lda"
    label = "Linear discriminant"
    help = "Gives each class a bell shape with the same spread, so boundaries are flat (LDA)."
    complexity = 2
    color = 5
    turn = 2
    readable = True
    settings = (SHRINKAGE,)
    fitting_rows = 300_000

    weights: Floats  # (terms, then the intercept) x classes

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {"shrinkage": (0.0001, 0.01, 0.1, 0.3, 0.6, 0.9)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        return next(cls._path(training, [settings]))

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        return (model.scores(held_out) for model in cls._path(training, candidates))

    def scores(self, design: Design) -> Floats:
        return linear(design.matrix.astype(float), self.weights)

    @classmethod
    def _path(cls, training: Training, candidates: Sequence[Settings]) -> Iterator[Self]:
        means, pooled = pooled_covariance(training)
        centre = training.shares @ means
        sphere = pooled.variances.sum() / len(centre)
        for settings in candidates:
            slopes = pooled.shrunk(settings["shrinkage"], sphere).solve((means - centre).T)
            intercepts = np.log(training.shares) - np.einsum("kj,jk->k", (means + centre) / 2, slopes)
            yield cls(np.vstack([slopes, intercepts]))


@dataclass(frozen=True, eq=False)
class Qda(Model):
    name = "qda"
    label = "Quadratic discriminant"
    help = "Gives each class a bell shape with its own spread, so boundaries curve (QDA)."
    complexity = 5
    color = 6
    turn = 4
    settings = (SHRINKAGE,)
    fitting_rows = 300_000

    log_priors: Floats
    normals: tuple[Normal, ...]

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {"shrinkage": (0.0001, 0.001, 0.01, 0.1, 0.3, 0.6, 0.9)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        normals, sphere = class_normals(training, training.matrix)
        return cls(np.log(training.shares), tuple(each.shrunk(settings["shrinkage"], sphere) for each in normals))

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        normals, sphere = class_normals(training, training.matrix)
        scores = np.empty((len(candidates), len(held_out), len(normals)))
        for k, normal in enumerate(normals):
            spread = normal.covariance.spread(held_out.matrix - normal.mean)
            for found, settings in zip(scores, candidates, strict=True):
                found[:, k] = normal.covariance.shrunk(settings["shrinkage"], sphere).log_density(*spread)
        return iter(scores + np.log(training.shares))

    def scores(self, design: Design) -> Floats:
        return np.column_stack([normal.log_density(design.matrix) for normal in self.normals]) + self.log_priors
