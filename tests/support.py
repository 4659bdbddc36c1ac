"""Synthetic tables, and short ways to run the product on them."""

import numpy as np
import pandas as pd

from workbench.core.reading import set_role, table_from_frame
from workbench.core.study import Plan, train
from workbench.core.table import Role, Table


def synthetic(rows=400, classes=2, seed=0):
    """Numbers with gaps, a count, categories and a target that depends on them."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(50, 12, rows).round(1),
            "dose": random.lognormal(1, 0.5, rows).round(3),
            "visits": random.poisson(2, rows),
            "ward": random.choice(["east", "north", "south", "west"], rows, p=[0.4, 0.3, 0.2, 0.1]),
            "sex": random.choice(["female", "male"], rows),
        }
    )
    risk = (frame.age - 50) / 10 + 0.4 * frame.visits + 1.2 * (frame.ward == "north") + random.logistic(size=rows)
    names = ["no", "yes"] if classes == 2 else [f"grade {letter}" for letter in "abcdefghij"[:classes]]
    frame["outcome"] = pd.qcut(risk, [0, 0.7, 1] if classes == 2 else classes, labels=names).astype(str)
    frame.loc[random.random(rows) < 0.08, "dose"] = np.nan
    return frame


def table_of(frame, target="outcome", **roles) -> Table:
    table = set_role(table_from_frame(frame, "table.csv"), [target], Role.TARGET)
    for role, name in roles.items():
        table = set_role(table, [name], Role(role))
    return table


def fitted(frame, model, target="outcome", positive=(), **settings):
    """One model on every row, with no calibration."""
    plan = Plan(positive, test_size=0, models=(model,), settings={model: settings}, calibration="none")
    return train(table_of(frame, target), plan)


def probabilities(result, frame):
    return result.probabilities(table_from_frame(frame))
