"""Weak segments and spare columns: false alarms and hits."""

import numpy as np
import pandas as pd
from scipy.special import expit

import workbench
from workbench.core.project import Diagnosis

RUNS = 40


def cases(random, rows, strength=1.0, base=0.0, repeats=1):
    """`a` and `b` decide the outcome. An entity has `repeats` rows, which share all but one column."""
    people = rows // repeats
    frame = pd.DataFrame(random.normal(size=(people, 8)).round(3), columns=["a", "b", *(f"n{k}" for k in range(6))])
    frame["region"] = random.choice(["east", "north", "south", "west"], people)
    frame["outcome"] = random.random(people) < expit(base + strength * (2.5 * frame.a - 2 * frame.b))
    if repeats == 1:
        return frame
    frame = frame.assign(person=[f"P{k}" for k in range(people)]).loc[np.repeat(range(people), repeats)]
    return frame.assign(n5=random.normal(size=len(frame)).round(3))


def planted(random, rows):
    """In one tenth of the cases the outcome is a toss of a coin."""
    frame = cases(random, rows)
    broken = (frame.region == "north") & (frame.n0 >= 0.25)
    frame.loc[broken, "outcome"] = random.random(broken.sum()) < 0.5
    return frame


def diagnosed(frame, model="logistic"):
    group = "person" if "person" in frame else None
    return Diagnosis.of(workbench.run(frame, "outcome", models=model, group=group).project)


def any_segment(frame, model="logistic"):
    return bool(diagnosed(frame, model).segments().found)


def any_overconfident(frame):
    return any(each.is_overconfident for each in diagnosed(frame).segments().found)


def finds_planted(frame):
    return any(
        {"region", "n0"} == {one.column for one in each.conditions} for each in diagnosed(frame).segments().found
    )


def keeps(frame, check):
    return check(set(diagnosed(frame).fewer_columns().columns))


TRIALS = {
    "Noise, 500 rows: any segment": lambda r: any_segment(cases(r, 500, 0)),
    "Noise, 5,000 rows: any segment": lambda r: any_segment(cases(r, 5000, 0)),
    "Noise, 5,000 rows, 3% positive: any segment": lambda r: any_segment(cases(r, 5000, 0, -3.5)),
    "Noise, 200 entities of 10 rows: any segment": lambda r: any_segment(cases(r, 2000, 0, -1, 10)),
    "Noise, 2,000 rows, a tree: any segment": lambda r: any_segment(cases(r, 2000, 0, -1), "tree"),
    "The right model, 5,000 rows: any “too sure” segment": lambda r: any_overconfident(cases(r, 5000)),
    "A planted segment, 1,000 rows: both its columns named": lambda r: finds_planted(planted(r, 1000)),
    "A planted segment, 2,500 rows: both its columns named": lambda r: finds_planted(planted(r, 2500)),
    "A planted segment, 5,000 rows: both its columns named": lambda r: finds_planted(planted(r, 5000)),
    "2 of 9 columns matter, 300 rows: both kept": lambda r: keeps(cases(r, 300), lambda kept: kept >= {"a", "b"}),
    "2 of 9 columns matter, 2,000 rows: those alone": lambda r: keeps(cases(r, 2000), lambda kept: kept == {"a", "b"}),
}


def main(arguments):
    print("| Table and finding | Runs with it |\n|---|---|")
    for place, (title, trial) in enumerate(TRIALS.items()):
        hits = sum(trial(np.random.default_rng([place, run])) for run in range(RUNS))
        print(f"| {title} | {hits} of {RUNS} |", flush=True)
