"""Roughly how long training takes with no shortcuts."""

import os

from workbench.core.features import training_design
from workbench.core.models import family
from workbench.core.study.development import Development
from workbench.core.study.plan import Plan


def exact_seconds(development: Development, plan: Plan) -> float:
    rows = development.sample(2000)
    table, truth = development.feature_table.take(rows), development.truth[rows]
    width = training_design(table, development.features, truth).encoder.width
    cells, pairs = len(development) * width / 1e6, len(development) ** 2 / 1e6 * (0.5 + width / 100)
    costs = (family(name).cost for name in plan.models)
    seconds = sum(cost.per_pair * pairs + cost.per_cell * cells for cost in costs)
    return seconds / min(os.process_cpu_count() or 1, len(development.folds) + 1)
