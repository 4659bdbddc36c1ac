"""Roughly how long training takes with no shortcuts."""

import os

from workbench.core.features.encoding import Encoder
from workbench.core.study.development import Development
from workbench.core.study.plan import Plan

# Processor seconds for a million steps of each family's slowest part, with its tuning and every fold.
_PER_MILLION_CELLS, _TREE_PER_MILLION_CELLS = 0.2, 3.0  # the families whose work grows with the table
_PER_MILLION_PAIRS = {"knn": 0.002, "svm": 0.27}  # those that compare each row with each other


def exact_seconds(development: Development, plan: Plan) -> float:
    rows = development.sample(2000)
    width = Encoder.learn(development.feature_table.take(rows), development.features).width
    cells, pairs = len(development) * width / 1e6, len(development) ** 2 / 1e6 * (0.5 + width / 100)
    seconds = sum(_PER_MILLION_PAIRS.get(name, 0) * pairs + _PER_MILLION_CELLS * cells for name in plan.models)
    seconds += _TREE_PER_MILLION_CELLS * cells * ("tree" in plan.models)
    return seconds / min(os.process_cpu_count() or 1, len(development.folds) + 1)
