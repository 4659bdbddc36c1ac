"""A random forest: the mean of many deep trees' class shares."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.core.base import Floats, Ints, library
from workbench.core.features import Design
from workbench.core.models.abilities import GivesContributions
from workbench.core.models.model import Cost, CutRounder, Model, ParameterGrid, Training
from workbench.core.models.numerics.binning import CODES, Binning
from workbench.core.models.numerics.ensemble import Ensemble
from workbench.core.models.settings import Setting, Settings

_ROWS_A_TREE = 20_000
_PRIOR_CASES = 0.05  # in each leaf, which keeps every share above zero


@dataclass(frozen=True, eq=False)
class Forest(Model, GivesContributions):
    name = "forest"
    label = "Random forest"
    help = "Averages many deep trees, each grown on a random draw of the rows. Robust, but cannot be read."
    complexity = 9
    color, turn, cost, by_default = 10, 40, Cost(per_cell=25.0), False
    settings = (
        Setting("trees", "Trees", "More are steadier, and slower.", 100, "integer", minimum=1, maximum=5000),
        Setting("min_leaf", "Least leaf size", "The fewest cases in a leaf.", None, "integer", minimum=1, maximum=1e9),
    )
    fitting_rows = 200_000

    binning: Binning
    trees: Ensemble

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {"min_leaf": (int(np.clip(np.sqrt(len(training)) / 25, 2, 8)),)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        design, random = training.design, np.random.default_rng(training.seed)
        binning = Binning.learn(design, 250)
        codes, (asked, readings) = binning(design), _columns(binning, design)
        matrix = np.asfortranarray(np.transpose([each[codes[k]] for k, each in zip(asked, readings, strict=True)]))
        trees, size = [], len(design) if training.exact else min(len(design), _ROWS_A_TREE)
        for _ in range(settings["trees"]):
            training.progress.check()
            tree = library("sklearn.tree").DecisionTreeClassifier(
                criterion="entropy",
                min_samples_leaf=settings["min_leaf"],
                max_features=min(0.3, 3 / np.sqrt(len(asked))),
                random_state=int(random.integers(2**31)),
            )
            drawn = np.bincount(random.integers(len(design), size=size), minlength=len(design)).astype(float)
            trees.append(
                _converted(tree.fit(matrix, training.truth, drawn, check_input=False), asked, readings, training)
            )
        return cls(binning, Ensemble.joined(trees, [1 / len(trees)] * len(trees)))

    def scores(self, design: Design) -> Floats:
        return np.log(self.trees(self.binning(design)))

    def contributions(self, design: Design) -> tuple[Floats, Floats]:
        """They add up in shares, and are stretched by one factor for each case and class to add up in logs."""
        base, parts = self.trees.base, self.trees.contributions(self.binning(design))
        rise = parts.sum(axis=1) / base
        stretch = np.divide(np.log1p(rise), rise, out=np.ones_like(rise), where=rise != 0) / base
        return np.log(base), parts * stretch[:, None]

    def withholding(self, rounded: CutRounder) -> Self:
        return replace(self, binning=self.binning.withholding(rounded))


def _columns(binning: Binning, design: Design) -> tuple[Ints, Floats]:
    """What the trees are grown on. For each column: its input, and its value at each of that input's codes."""
    codes, columns = np.arange(CODES), []
    for place, (edges, median) in enumerate(zip(binning.edges, binning.medians(design.encoder), strict=True)):
        columns.append((place, np.where(codes > len(edges), median, codes)))
    for place, category in enumerate(design.encoder.categories, len(binning.edges)):
        columns += [(place, codes == level) for level in category.indicated]
    asked, readings = zip(*columns, strict=True)
    return np.array(asked), np.array(readings, np.float32)


def _converted(fitted: Any, asked: Ints, readings: Floats, training: Training) -> Ensemble:
    tree = fitted.tree_
    children, sizes = np.column_stack([tree.children_left, tree.children_right]), tree.weighted_n_node_samples.copy()
    splits = children[:, 0] >= 0
    counts = np.tile(_PRIOR_CASES * (training.counts + 1) / len(training), (len(sizes), 1))
    counts[:, fitted.classes_] += tree.value[:, 0] * sizes[:, None]
    goes_right = readings[tree.feature[splits]] > tree.threshold[splits, None]
    shares, root = counts / counts.sum(axis=1, keepdims=True), np.zeros(1, int)
    return Ensemble.compact(asked[tree.feature[splits]], goes_right, root, children, shares, sizes, shares.shape[1])
