"""Preparing a table: a preview, ten steps against the same work in pandas, and suggestions against training"""

from time import process_time

import numpy as np
import pandas as pd

from tests.benchmarks.measuring import show
from tests.core.recipe.support import developed, table
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, LookUp, Previewer, Recipe, prepare
from workbench.core.study import Plan, train
from workbench.core.suggestions import suggest

CLINICS = pd.DataFrame({"clinic": [f"clinic {n}" for n in range(40)], "minutes": np.arange(40) + 0.5})
NAMES = {"1": "new", "2": "review", "3": "review", "4": "therapy", "5": "therapy"}
STEPS = (
    AddColumn("wait", "DAYS([day], [booked])"),
    KeepRows("[wait] > 0"),
    AddColumn("burden", "[fee] / [income]"),
    AddColumn("band", "BINS([age], 30, 50, 70)"),
    LabelLevels("visit", tuple(NAMES.items())),
    LookUp("clinics", (("clinic", "clinic"),), (("minutes", "minutes"),)),
    AddColumn("visits", "EARLIER_COUNT()"),
    AddColumn("misses", 'EARLIER_COUNT([missed] = "yes")'),
    AddColumn("usual fee", "EARLIER_MEAN([fee])"),
    AddColumn("since", "DAYS_SINCE_LAST()"),
)


def appointments(rows):
    random = np.random.default_rng(0)
    patient, wait = random.integers(rows // 5, size=rows), random.integers(40, size=rows)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(700, size=rows), "D")
    risk = random.normal(size=rows // 5)[patient] + wait / 20 - 2.5 + random.logistic(size=rows)
    columns = {
        "patient": pd.Categorical.from_codes(patient, [f"P{number}" for number in range(rows // 5)]),
        "day": day,
        "booked": day - pd.to_timedelta(wait, "D"),
        "clinic": pd.Categorical(random.choice(CLINICS.clinic, rows)),
        "visit": random.integers(1, 6, rows),
        "age": random.integers(18, 90, rows),
        "fee": random.lognormal(4, 0.5, rows).round(2),
        "income": random.lognormal(10, 0.5, rows).round(),
        "missed": pd.Categorical(np.where(risk > 0, "yes", "no")),
    }
    return pd.DataFrame(columns)


def by_hand(frame):
    """With categories for text, as a careful pandas user would have."""
    frame = frame.assign(wait=(frame.day - frame.booked).dt.days).query("wait > 0")
    frame = frame.assign(
        burden=frame.fee / frame.income,
        band=pd.cut(frame.age, [-np.inf, 30, 50, 70, np.inf], right=False),
        visit=frame.visit.map({int(code): name for code, name in NAMES.items()}),
        hit=frame.missed == "yes",
    ).merge(CLINICS.astype({"clinic": frame.clinic.dtype}), how="left", on="clinic")
    by_day = frame.groupby(["patient", "day"])
    days = by_day.agg(visits=("hit", "size"), misses=("hit", "sum"), fees=("fee", "sum"))
    earlier = (days.groupby(level="patient").cumsum() - days).reset_index()
    earlier["usual fee"] = earlier.fees / earlier.visits.where(earlier.visits > 0)
    earlier["since"] = earlier.groupby("patient").day.diff().dt.days
    return frame.join(earlier.drop(columns=["patient", "day"]).iloc[by_day.ngroup()].set_axis(frame.index))


def spent(work, *arguments, tries=3):
    """The least processor seconds, and the result."""
    seconds = []
    for _ in range(tries):
        start, result = process_time(), work(*arguments)
        seconds.append(process_time() - start)
    return min(seconds), result


def source_of(frame):
    return table(frame, numbers=["visit"], target="missed", entity="patient", time="day")


def main(arguments):
    frame, lookups = appointments(1_000_000), {"clinics": table(CLINICS)}
    source = source_of(frame)
    (ours, prepared), (theirs, expected) = spent(prepare, source, Recipe(STEPS), lookups), spent(by_hand, frame)
    for name in ("wait", "burden", "minutes", "visits", "misses", "usual fee", "since"):
        np.testing.assert_allclose(prepared.table[name].values[prepared.kept], expected[name], atol=1e-6)
    previewer = Previewer.of(prepare(source, Recipe(STEPS[:1]), lookups), source["missed"])
    slowest = max(spent(previewer.preview, step, tries=1)[0] for step in STEPS[1:])
    smaller = source_of(appointments(100_000))
    suggesting, training = spent(suggest, *developed(smaller), tries=1)[0], spent(train, smaller, Plan(), tries=1)[0]
    figures = {
        "The slowest preview at 1,000,000 rows, ms": 1000 * slowest,
        "Ten steps on 1,000,000 rows, s": ours,
        "The same in pandas, s": theirs,
        "Suggestions for 100,000 rows, s": suggesting,
        "Training on them, s": training,
    }
    show("", {"Processor time": figures})
