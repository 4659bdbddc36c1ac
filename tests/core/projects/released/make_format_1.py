"""Made the projects in format-1/, and what the release got from each. It runs only against commit 26027e8:

PYTHONPATH=CHECKOUT_OF_26027e8 python make_format_1.py
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from workbench.core.analysis import Analysis
from workbench.core.data.changes import find_changes
from workbench.core.data.editing import set_role
from workbench.core.data.frames import table_from_frame
from workbench.core.data.reading import read_table
from workbench.core.data.table import Role

from workbench.core.decision import Capacity, Costs, Goal, Policy, Scenario
from workbench.core.project import Project
from workbench.core.study import Plan

FOLDER = Path(__file__).parent / "format-1"
FAMILIES = ("logistic", "knn", "naive_bayes", "tree", "svm", "lda", "qda", "bayes")
VARIANTS = {
    "logistic": {"penalty": "l1", "splines": "yes", "interactions": "yes", "class_weight": "balanced"},
    "knn": {"metric": "gower", "weights": "distance"},
    "naive_bayes": {"numbers": "binned"},
    "tree": {"criterion": "gini", "shrinkage": 0},
    "svm": {"kernel": "linear"},
    "bayes": {"density": "kernel"},
}
OTHER_VARIANTS = {
    "logistic": {"multiclass": "ovr"},
    "knn": {"metric": "manhattan"},
    "naive_bayes": {"numbers": "gaussian", "counts": "multinomial"},
    "svm": {"landmarks": 20},
    "bayes": {"density": "mixture", "components": 2},
}
TEXT = {"owner": "Ward 3 – Zoë", "intended_use": "Follow-up <b>calls</b>"}


def rows(count, seed=0, yes=-0.8, classes=2):
    random = np.random.default_rng(seed)
    age, dose, visits = random.normal(55, 12, count).round(), random.normal(5, 2, count), random.poisson(2, count)
    ward = random.choice(["North", "South", "East"], count)
    risk = (age - 55) / 10 + (dose - 5) / 2 + (ward == "East") + random.logistic(size=count)
    outcome = np.where(risk + yes > 0, "yes", "no") if classes == 2 else pd.qcut(risk, 3, ["low", "mid", "high"])
    return pd.DataFrame(
        {
            "age": np.where(random.random(count) < 0.08, np.nan, age),
            "dose": dose.round(1),
            "visits": visits,
            "ward": ward,
            "smoker": random.integers(0, 2, count),
            "patient": [f"P{each:03}" for each in random.integers(0, count * 3 // 4, count)],
            "seen": (np.datetime64("2024-01-01") + np.sort(random.integers(0, 140, count)).astype("m8[D]")).astype(str),
            "points": (risk + random.normal(0, 2, count)).round() * 10,
            "outcome": np.asarray(outcome),
        }
    )


def table(frame, **roles):
    """Through a file, so that the columns keep their cells."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "visits.csv", index=False)
        read = set_role(read_table(path), ["outcome"], Role.TARGET)
    for name, role in roles.items():
        read = set_role(read, [name], Role(role))
    return read


def plain(count=120, **how):
    return rows(count, **how).drop(columns=["patient", "seen", "points"])


def untidy():
    frame = plain(yes=1.5).astype(str).assign(note=[f"Größe {row} " + "long " * (row % 14) for row in range(120)])
    frame.loc[:2, "dose"], frame.loc[3, "dose"], frame.loc[4:6, "ward"] = "n/a", "lost", "north "
    return table(frame)


def analyses():
    def trained(source, settings=None, **plan):
        return Analysis(source, Plan(models=tuple(settings or FAMILIES), settings=settings or {}, **plan)).trained()

    one = {"logistic": {"C": 1.0}}
    two = replace(trained(table(plain())), card_text=TEXT, subgroups=(("ward",), ("ward", "smoker")))
    costly = Policy(Goal.COST, costs=Costs(fn=5, intervention=0.2, success=0.8), volume=1000)
    two = replace(two, scenarios=(Scenario("Usual", Policy()), Scenario("Costly", costly, "tree"))).tested()
    yield "two-classes", replace(two.choosing("lda"), policy=costly).tested(), True
    class_costs = Policy(class_costs=((0, 1, 4), (1, 0, 1), (2, 1, 0)))
    yield "three-classes", replace(trained(table(plain(classes=3))), policy=class_costs).tested(), True
    variants = trained(table(plain()), VARIANTS, calibration="isotonic")
    yield "variants", replace(variants, policy=Policy(Goal.RECALL, floor=0.7)).choosing("logistic"), True
    yield "other-variants", trained(table(plain(classes=3)), OTHER_VARIANTS, comparison="validation"), False
    timed = trained(table(rows(240), patient="entity", seen="time", points="score"), one)
    yield "entity-and-time", replace(timed, policy=Policy(Goal.CAPACITY, capacity=Capacity(3))), True
    yield "existing-score", timed.choosing("points").tested(), True
    grouped = trained(table(rows(160), patient="entity", points="ignored"), one, calibration="sigmoid")
    yield "prevalence", replace(grouped, policy=Policy(Goal.PRECISION, floor=0.3, prevalence=0.1)).tested(), True
    repeated = trained(table(pd.concat([plain(), plain()[:15]])), one, drop_duplicates=True)
    yield "stale", repeated.tested().with_table(set_role(repeated.table, ["visits"], Role.IGNORED)), False
    yield "stale-untested", timed.with_table(set_role(timed.table, ["seen"], Role.IGNORED)), False
    yield "mostly-yes", trained(set_role(table_from_frame(plain(yes=1.5)), ["outcome"], Role.TARGET), one), False
    yield "untrained", Analysis(untidy(), card_text=TEXT), False
    svm = {"svm": {"C": 1.0, "gamma": 0.1}}
    yield "svm-wrong-scale", trained(table(plain(2600)[["dose", "outcome"]]), svm), True
    yield "svm-right-scale", trained(table(plain(3300)[["dose", "outcome"]]), svm), True


def expected(project, new):
    found = {}
    if (analysis := project.analysis) is None or analysis.study:
        scored = project.predict(new)
        found["probabilities"] = scored.filter(regex="^(probability|score)").to_numpy().tolist()
        found["decisions"] = scored["decision"].tolist()
    if analysis is None:
        return found
    development = analysis.development()
    found |= {
        "classes": development.classes,
        "looks": [[look.when, look.model, look.rows] for look in analysis.looks],
        "is_stale": analysis.is_stale,
        "is_independent": analysis.is_independent,
        "card_text": analysis.card_text,
        "scenarios": [each.name for each in analysis.scenarios],
        "changed_cells": {
            each.name: [[change.text, change.rows.tolist()] for change in find_changes(each)]
            for each in analysis.table.columns
        },
    }
    if study := analysis.study:
        first = study.development.table.take(slice(4))
        tested = analysis if analysis.final else replace(analysis, table=TRAINED_FROM[study]).tested()
        found |= {
            "model": analysis.model,
            "threshold": analysis.decision.threshold,
            "models": {each.name: each.probabilities(first).tolist() for each in study.candidates},
            "log_loss": {each.name: each.summary.values["log_loss"] for each in study.results},
            "test_rows": tested.final.rows.tolist(),
            "test_log_loss": tested.final.summary.values["log_loss"],
        }
    return found


TRAINED_FROM = {}

if __name__ == "__main__":
    new, answers = rows(24, seed=1).drop(columns="outcome"), {}
    new.to_csv(FOLDER / "new.csv", index=False)
    for name, analysis, is_handed_on in analyses():
        TRAINED_FROM.setdefault(analysis.study, analysis.table)
        projects = {name: Project(analysis)}
        if is_handed_on:
            projects[f"{name}-without-data"] = Project(analysis).without_data(allow_training_rows=True)
        for stem, project in projects.items():
            project.save(FOLDER / f"{stem}.cwb")
            answers[stem] = expected(project, new) | {
                "checksum": analysis.table.checksum,
                "look_count": len(analysis.looks),
            }
    lines = (f"{json.dumps(stem)}: {json.dumps(answer)}" for stem, answer in answers.items())
    (FOLDER / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
