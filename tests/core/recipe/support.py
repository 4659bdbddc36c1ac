"""Small tables, and short ways to run recipes on them."""

import numpy as np
import pandas as pd

from workbench.core.reading import set_role, set_type, table_from_frame
from workbench.core.recipe import AddColumn, Recipe, Seal, prepare
from workbench.core.study import Plan, develop
from workbench.core.table import ColumnType, Role, texts_of


def table(frame, name="table.csv", numbers=(), **roles):
    made = set_type(table_from_frame(pd.DataFrame(frame), name), list(numbers), ColumnType.NUMBER)
    for role, column in roles.items():
        made = set_role(made, [column], Role(role))
    return made


def cells(column):
    """Numbers as they are, all else as text, and None for missing."""
    if column.type.is_numeric:
        return [None if np.isnan(value) else value for value in column.values.tolist()]
    return [text or None for text in texts_of(column)]


def worked_out(source, formula, **options):
    return cells(prepare(source, Recipe((AddColumn("new", formula),), **options)).table["new"])


def visits(rows=300, patients=40, days=60, seed=0):
    """Shuffled, with ties in time, and gaps in every column."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "patient": [f"P{number}" for number in random.integers(patients, size=rows)],
            "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(days, size=rows), "D"),
            "fee": random.integers(1, 400, rows) / 4,
            "ward": random.choice(["east", "north", "west"], rows),
            "missed": random.choice(["no", "yes"], rows),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.04)


def visit_table(frame):
    roles = {"target": "missed"} if "missed" in frame else {}
    return table(frame, numbers=["fee"], entity="patient", time="day", **roles)


def developed(source, plan=None):
    """The prepared table and the development rows, with no steps yet."""
    development = develop(source, plan or Plan())
    test = np.ones(len(source), bool)
    test[development.rows] = False
    return prepare(source, Recipe(), seal=Seal(test, bool(development.split.time))), development
