"""The default split against the truth: copies, entities, drift and returning patients."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

import workbench
from tests.support import table_of
from workbench.core.study import Plan, develop

SEEDS = range(5)


def outcomes(random, log_odds):
    return np.where(random.logistic(size=len(log_odds)) < log_odds, "yes", "no")


def noise(random, rows):
    frame = pd.DataFrame(random.normal(size=(rows, 5))).add_prefix("x")
    return frame.assign(outcome=outcomes(random, np.zeros(rows)))


def copies(seed):
    return pd.concat([noise(np.random.default_rng(seed), 300)] * 4, ignore_index=True)


def households(seed):
    random = np.random.default_rng(seed)
    frame = copies(seed).assign(unit=np.tile(np.arange(1000, 1300), 4))
    return frame.assign(x0=frame.x0 + random.normal(0, 0.05, len(frame)))


def oversampled(seed, way):
    random = np.random.default_rng(seed)
    frame = noise(random, 800)
    frame["outcome"] = outcomes(random, frame.x0 / 2 - 2)
    rare = frame[frame.outcome == "yes"].drop(columns="outcome").to_numpy()
    rows = random.integers(len(rare), size=0 if way == "none" else 600)
    neighbours = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors()[1][rows, random.integers(5, size=len(rows))]
    steps = (rare[neighbours] - rare[rows]) * random.random((len(rows), 1))
    made = rare[rows] + (steps if way == "smote" else random.normal(0, 0.03, steps.shape))
    return pd.concat([frame, pd.DataFrame(made).add_prefix("x").assign(outcome="yes")], ignore_index=True).round(3)


def drifting(seed):
    """Four years in which x0 matters ever less, and x1 ever more."""
    random = np.random.default_rng(seed)
    frame, months = noise(random, 4000), random.integers(48, size=4000)
    frame["outcome"] = outcomes(random, 2 * frame.x0 * (1 - months / 40) + frame.x1 * months / 60)
    return frame.assign(period=(2021 + months // 12) * 100 + months % 12 + 1)


def returning_patients(seed, rows=6000):
    """The frail come back more often, and nothing in the table says who is frail."""
    random = np.random.default_rng(seed)
    is_frail = np.arange(rows) < rows // 20
    weights = np.where(is_frail, 20, 1)
    who, frame = random.choice(rows, rows, p=weights / weights.sum()), noise(random, rows)
    frame["outcome"] = outcomes(random, frame.x0 - 3 + 1.5 * is_frail[who])
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(700, size=rows), "D")
    return frame.assign(patient_id=[f"P{each}" for each in who], day=days)


def run_and_test(frame, model, **options):
    return workbench.run(frame, "outcome", models=model, positive="yes", final_test=True, **options)


def figures(seed):
    for name, frame in (("Four copies", copies(seed)), ("Households under the name `unit`", households(seed))):
        yield f"{name}, random labels: test ROC AUC", run_and_test(frame, "knn").figures["test"]["roc_auc"], 0.5
    frame = drifting(seed)
    past, future = frame[frame.period < 202401], frame[frame.period >= 202401]
    for split in ("auto", "random"):
        deliverables = run_and_test(past, "logistic", split=split)
        truth = roc_auc_score(future.outcome == "yes", deliverables.predict(future).probability)
        yield (
            f"Drift, `--split {split}`: test ROC AUC, against next year's",
            deliverables.figures["test"]["roc_auc"],
            truth,
        )
    frame = returning_patients(seed)
    scored = run_and_test(frame, "logistic").project.final.scored
    yield "Returning patients: mean probability in the test", scored.score.mean(), (frame.outcome == "yes").mean()
    for way, name in (("smote", "SMOTE"), ("noise", "Noisy copies"), ("none", "No oversampling")):
        codes = [notice.code for notice in develop(table_of(oversampled(seed, way)), Plan()).notices]
        yield f"{name}: share of runs with the caveat", "near_copies" in codes, way != "none"


def main(arguments):
    rows = pd.DataFrame([row for seed in SEEDS for row in figures(seed)], columns=["case", "reported", "true"])
    print("| Case | Reported | True |\n|---|---|---|")
    for case, means in rows.astype({"reported": float, "true": float}).groupby("case", sort=False).mean().iterrows():
        print(f"| {case} | {means.reported:.3f} | {means.true:.3f} |")
