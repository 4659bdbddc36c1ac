"""The Bayes classifier: priors times class densities. Numbers are modelled jointly, categories one by one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.base import Floats, InputError, library
from workbench.core.features import Design
from workbench.core.models.families.naive_bayes import SMOOTHING, category_evidence, category_tables
from workbench.core.models.model import Model, ParameterGrid, Training
from workbench.core.models.moments import class_normals
from workbench.core.models.numerics.arithmetic import row_blocks, squared_distances
from workbench.core.models.numerics.gaussian import Covariance, Normal
from workbench.core.models.settings import Setting, Settings, choice

_ROWS_PER_COMPONENT = 20


@dataclass(frozen=True, eq=False)
class Density:
    """A weighted sum of normals or, where there are `points`, a sphere of width `bandwidth` on each."""

    normals: tuple[Normal, ...] = ()
    weights: tuple[float, ...] = (1.0,)
    points: Floats | None = None
    bandwidth: float = 0.0

    def __call__(self, rows: Floats) -> Floats:
        if self.points is None:
            parts = np.array([normal.log_density(rows) for normal in self.normals])
            return np.logaddexp.reduce(parts + np.log(self.weights)[:, None])
        logs, variance = np.empty(len(rows)), self.bandwidth**2
        for block in row_blocks(len(rows), len(self.points)):
            exponents = squared_distances(rows[block], self.points) / (-2 * variance)
            nearest = exponents.max(axis=1)
            logs[block] = nearest + np.log(np.exp(np.maximum(exponents - nearest[:, None], -50)).mean(axis=1))
        return logs - rows.shape[1] * np.log(2 * np.pi * variance) / 2


@dataclass(frozen=True, eq=False)
class Bayes(Model):
    name = "bayes"
    label = "Bayes classifier"
    help = "Estimates where each class lies, and weighs that by the priors you choose."
    complexity = 6
    color = 7
    turn = 8
    by_default = False
    settings = (
        Setting(
            "priors", "Priors", "“data”, “equal”, or a share for each class, such as no:0.9,yes:0.1.", "data", "text"
        ),
        choice(
            "density",
            "Class densities",
            "One bell, several, or a small one on every case.",
            "normal",
            "mixture",
            "kernel",
        ),
        Setting("shrinkage", "Shrinkage", "For one bell: draws its covariance toward a sphere.", maximum=1),
        Setting(
            "components",
            "Components",
            "For a mixture: the bells in each class.",
            None,
            "integer",
            minimum=1,
            maximum=50,
        ),
        Setting("bandwidth", "Bandwidth", "For a kernel: its width, in standard deviations.", minimum=1e-3),
        SMOOTHING,
    )
    fitting_rows = 20_000
    tuning_rows = 10_000

    log_priors: Floats
    densities: tuple[Density, ...]  # none where no feature is a number
    categories: tuple[Floats, ...]

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        grids: dict[str, ParameterGrid] = {
            "normal": {"shrinkage": (0.0001, 0.01, 0.1, 0.3, 0.6, 0.9)},
            "mixture": {"components": (1, 2, 3, 5)},
            "kernel": {"bandwidth": (2.0, 1.2, 0.8, 0.5, 0.3, 0.15)},
        }
        return grids[fixed["density"]]

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        densities = _densities(training, settings) if len(training.design.numbers) else []
        return cls(np.log(training.shares), tuple(densities), category_tables(training, settings["smoothing"]))

    @classmethod
    def prior_shift(cls, training: Training, settings: Settings) -> Floats:
        return np.log(_priors(settings["priors"], training) / training.shares)

    def scores(self, design: Design) -> Floats:
        scores = sum(category_evidence(self.categories, design), self.log_priors)
        numbers = design.filled_numbers()
        return scores + np.column_stack([density(numbers) for density in self.densities]) if self.densities else scores

    @property
    def holds_rows(self) -> bool:
        return any(density.points is not None for density in self.densities)


def _densities(training: Training, settings: Settings) -> list[Density]:
    numbers = training.design.filled_numbers()
    if settings["density"] == "normal":
        normals, sphere = class_normals(training, numbers)
        return [Density((normal.shrunk(settings["shrinkage"], sphere),)) for normal in normals]
    members = [numbers[training.truth == k] for k in range(len(training.classes))]
    if settings["density"] == "kernel":
        return [Density(points=rows, bandwidth=settings["bandwidth"]) for rows in members]
    return [_mixture(rows, settings["components"], training) for rows in members]


def _mixture(rows: Floats, components: int, training: Training) -> Density:
    training.progress.check()
    components = max(1, min(components, len(np.unique(rows, axis=0)) // _ROWS_PER_COMPONENT))
    mixture = library("sklearn.mixture").GaussianMixture(
        components, reg_covar=0.01, tol=0.01, max_iter=500, init_params="k-means++", random_state=training.seed
    )
    mixture.fit(rows)
    normals = map(Normal, mixture.means_, map(Covariance.from_matrix, mixture.covariances_), strict=True)
    return Density(tuple(normals), tuple(mixture.weights_.tolist()))


def _priors(text: str, training: Training) -> Floats:
    if text.lower() in ("data", "equal"):
        return training.shares if text.lower() == "data" else np.full(len(training.classes), 1 / len(training.classes))
    typed = {name.strip(): share for name, _, share in (part.rpartition(":") for part in text.split(","))}
    try:
        priors = np.array([float(typed.pop(name)) for name in training.classes])
    except KeyError, ValueError:
        priors = np.zeros(1)
    if typed or not (np.isfinite(priors) & (priors > 0)).all():
        example = ",".join(f"{name}:{share:.2g}" for name, share in zip(training.classes, training.shares, strict=True))
        raise InputError(f"Priors must be “data”, “equal”, or a share above 0 for each class, such as {example}.")
    return priors / priors.sum()
