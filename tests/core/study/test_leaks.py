"""Nothing about a test row, or a held-out row, may reach what it is judged by."""

import numpy as np
import pandas as pd
from pytest import approx

import workbench
from tests.support import synthetic, table_of
from workbench.core.base import Progress
from workbench.core.models import CATALOGUE, against_zero
from workbench.core.study import Plan, calibrate, develop, encode, train


def development_figures(frame):
    figures = workbench.run(frame, "outcome", partition="part", models=list(CATALOGUE), subgroup="sex").figures
    for model in figures["models"].values():
        del model["fit_seconds"], model["predict_seconds"]
    return figures


def test_changing_the_test_rows_changes_no_development_figure():
    frame = synthetic(500).assign(part=["test", "dev", "dev", "dev"] * 125)
    changed, is_test = frame.copy(), frame.part == "test"
    changed.loc[is_test, ["age", "dose", "visits"]] = [-900.5, 1e6, 77]
    changed.loc[is_test, "ward"] = "only in the test"
    changed.loc[is_test, "sex"] = "male"
    assert development_figures(changed) == development_figures(frame)


def test_shuffled_labels_score_at_chance():
    frame = synthetic(1500).join(pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 30))).add_prefix("noise "))
    frame["outcome"] = np.random.default_rng(1).permutation(frame.outcome)
    figures = workbench.run(frame, "outcome", final_test=True).figures
    for name, model in figures["models"].items():
        assert model["roc_auc"] == approx(0.5, abs=0.06), name
        assert model["log_loss"] > figures["baseline"]["log_loss"] - 0.005, name
    assert figures["test"]["roc_auc"] == approx(0.5, abs=0.1)
    assert "no_better_than_baseline" in [notice["code"] for notice in figures["notices"]]


def test_an_entitys_repeated_rows_cannot_be_memorised():
    people = synthetic(200).assign(outcome=np.random.default_rng(1).choice(["no", "yes"], 200))
    frame = pd.concat([people.assign(patient_id=[f"P{row}" for row in range(200)])] * 5)
    frame["age"] += np.random.default_rng(2).normal(0, 0.1, 1000)  # exact copies would stay together anyway
    grouped, ungrouped = (workbench.run(frame, "outcome", models="knn", ignore=i) for i in ([], "patient_id"))
    assert grouped.figures["models"]["knn"]["roc_auc"] < 0.6 < 0.9 < ungrouped.figures["models"]["knn"]["roc_auc"]


def test_preparation_is_learned_inside_the_fold():
    development = develop(table_of(synthetic()), Plan())
    fold = development.folds[0]
    age = encode(development, Plan(), Progress(), fold).training.design.encoder.numbers[0]
    assert age.centre == approx(development.table["age"].values[fold.training].mean())


def test_no_row_is_scored_by_a_calibrator_that_saw_it():
    random = np.random.default_rng(0)
    scores, truth, parts = against_zero(random.normal(size=500)), random.integers(2, size=500), np.arange(500) % 5
    truth[scores[:, 1] > 1] = 1
    flipped = np.where(parts == 0, 1 - truth, truth)
    first, second = (calibrate(scores, each, parts, ["isotonic"], Progress()).logs for each in (truth, flipped))
    assert (first[parts == 0] == second[parts == 0]).all() and (first[parts == 1] != second[parts == 1]).any()


def test_renaming_the_classes_changes_no_figure():
    frame = synthetic()
    renamed = frame.assign(outcome=frame.outcome.map({"no": "well", "yes": "ill"}))
    first, second = (train(table_of(each), Plan()) for each in (frame, renamed))
    assert [each.summary for each in first.results] == [each.summary for each in second.results]
