"""Results from An Introduction to Statistical Learning, and from R's MASS and pROC."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix

import workbench
from tests.support import fitted, probabilities, table_of
from workbench.core.base import Progress
from workbench.core.evaluation import METRICS, Scored
from workbench.core.explain import Canonical, Section, odds_ratios, planes, threshold_contour
from workbench.core.presentation.charts import crossings


def counts(truth, flagged):
    return tuple(confusion_matrix(truth, flagged).ravel())


def test_logistic_regression_on_default(public_data):
    study = fitted(pd.read_csv(public_data / "Default.csv"), "logistic", "default", penalty="none")
    found = {each.column: each for each in odds_ratios(study, study["logistic"], 1, False, Progress()).ratios}
    published = {"balance": (100 * 5.737e-3, 100 * 2.319e-4), "income": (1e4 * 3.033e-6, 1e4 * 8.203e-6)}
    steps = {"balance": "per 100", "income": "per 10,000", "student": "Yes vs No"}
    for name, (weight, error) in (published | {"student": (-0.646776, 0.236257)}).items():
        low, high = np.log(found[name].interval)
        assert found[name].label.endswith(steps[name])
        assert (np.log(found[name].value), (high - low) / 2 / 1.959964) == approx((weight, error), rel=3e-4)

    predictor = study["logistic"].predictor
    origin = [*(number.standardise(0.0) for number in predictor.encoder.numbers), 0, 1]
    assert origin @ predictor.model.weights[:, 1] == approx(-10.869045, abs=1e-5)
    assert (origin @ predictor.model.covariance @ origin) ** 0.5 == approx(0.492273, rel=1e-4)


def test_lda_on_default(public_data):
    frame = pd.read_csv(public_data / "Default.csv")[["default", "balance", "student"]]
    found, truth = probabilities(fitted(frame, "lda", "default", shrinkage=0)["lda"], frame), frame.default == "Yes"
    assert counts(truth, found[:, 1] >= 0.5) == (9644, 23, 252, 81)
    assert counts(truth, found[:, 1] >= 0.2) == (9432, 235, 138, 195)
    area, bounds = METRICS["roc_auc"].measure(Scored(truth.to_numpy(int), found))
    assert (area, *bounds) == approx((0.949558, 0.940136, 0.958981), abs=2e-6)


@pytest.mark.parametrize(
    ("model", "setting", "published"),
    [
        ("logistic", "penalty=none", (35, 76, 35, 106)),
        ("lda", "shrinkage=0", (35, 76, 35, 106)),
        ("qda", "shrinkage=0", (30, 81, 20, 121)),
        ("naive_bayes", "numbers=gaussian", (28, 83, 20, 121)),
    ],
)
def test_the_stock_market_lab(public_data, model, setting, published):
    frame = pd.read_csv(public_data / "Smarket.csv")
    frame = frame[["Lag1", "Lag2", "Direction"]].assign(part=np.where(frame.Year == 2005, "test", "train"))
    options = {"models": model, "set": f"{model}.{setting}", "calibration": "none", "final_test": True}
    test = workbench.run(frame, "Direction", positive="Up", partition="part", **options).figures["test"]
    assert (test["tn"], test["fp"], test["fn"], test["tp"]) == published


def test_canonical_axes_and_lda_on_iris(public_data):
    frame = pd.read_csv(public_data / "iris.csv")
    study = fitted(frame, "lda", "species", shrinkage=0)
    canonical = Canonical.of(study.development)
    first = canonical.directions[:, 0] / [number.scale for number in canonical.encoder.numbers]
    assert canonical.shares.tolist() == approx([0.9912, 0.0088], abs=5e-5)
    assert (first * np.sign(first[0])).tolist() == approx([0.8293776, 1.5344731, -2.2012117, -2.8104603], abs=1e-5)
    wrong = study["lda"].probabilities(table_of(frame, "species")).argmax(axis=1) != study.development.truth
    assert (np.flatnonzero(wrong) + 1).tolist() == [71, 84, 134]


def test_a_boundary_worked_by_hand():
    """Log odds of −0.4 + 0.8x."""
    study = fitted(pd.DataFrame({"x": np.linspace(-3, 5, 40), "outcome": ["no", "yes"] * 20}), "logistic")
    predictor = study["logistic"].predictor
    (x,) = predictor.encoder.numbers
    model = replace(predictor.model, weights=np.array([[0, 0.8 * x.scale], [0, -0.4 + 0.8 * x.centre]]))
    result = replace(study["logistic"], predictor=replace(predictor, model=model))
    assert probabilities(result, pd.DataFrame({"x": [2, 0.5]}))[0, 1] == approx(0.7685, abs=5e-5)
    (plane,) = planes(study, Section(("x", "x")), [result], Progress(), [96])
    for threshold, place in ((0.5, 0.5), (0.8, 2.2329)):
        (line,) = threshold_contour(plane, "logistic", threshold)
        assert crossings(line.x, line.y, line.values, line.level)[:, 0] == approx(place, abs=1e-3)
