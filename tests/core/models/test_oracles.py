"""Each model against scikit-learn, or against brute force, on the same design matrix."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from tests.support import fitted, probabilities, synthetic, table_of
from workbench.core.reading import set_type
from workbench.core.study import Plan, train
from workbench.core.table import ColumnType


def beside(name, oracle, classes=2, frame=None, **settings):
    """Our predictor and new rows, with the oracle fitted on the same matrix, and those rows' matrix."""
    study = fitted(synthetic(300, classes) if frame is None else frame, name, **settings)
    predictor, new = study[name].predictor, table_of(synthetic(100, classes, seed=1))
    oracle.fit(predictor.encoder.encode(study.development.table).matrix.astype(float), study.development.truth)
    return predictor, new, predictor.encoder.encode(new).matrix.astype(float)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("settings", "oracle"),
    [
        ({"C": 0.1}, LogisticRegression(alpha=10, tol=1e-9, max_iter=999)),
        ({"penalty": "none"}, LogisticRegression(alpha=1e-8, tol=1e-9, max_iter=999)),
        ({"penalty": "l1", "C": 0.1}, LogisticRegression(alpha=10, l1_ratio=1, solver="saga", tol=1e-7, max_iter=9999)),
        ({"multiclass": "ovr", "C": 1}, OneVsRestClassifier(LogisticRegression(tol=1e-9, max_iter=999))),
    ],
    ids=["l2", "none", "l1", "ovr"],
)
def test_logistic(settings, oracle, classes):
    predictor, new, matrix = beside("logistic", oracle, classes, **settings)
    np.testing.assert_allclose(predictor.probabilities(new), oracle.predict_proba(matrix), atol=3e-3)


def test_class_weights_leave_the_probabilities_calibrated():
    frame = synthetic(3000)
    found = probabilities(fitted(frame, "logistic", class_weight="balanced")["logistic"], frame)
    assert found[:, 1].mean() == approx(0.3, abs=0.01)


def test_splines_and_interactions_find_what_a_plane_cannot():
    x, z = np.random.default_rng(0).normal(size=(2, 600))
    for option, signal in (("splines", np.abs(x) > 0.8), ("interactions", x * z > 0)):
        frame = pd.DataFrame({"x": x + 0.3 * z[::-1], "z": z, "outcome": np.where(signal, "yes", "no")})
        plain, flexed = (fitted(frame, "logistic", **{option: choice})["logistic"] for choice in ("no", "yes"))
        assert plain.summary.values["roc_auc"] < 0.6 < 0.85 < flexed.summary.values["roc_auc"]


def test_perfect_separation_is_said_and_stays_finite():
    frame = pd.DataFrame({"x": np.arange(40) + 0.5, "outcome": ["no"] * 25 + ["yes"] * 15})
    result = fitted(frame, "logistic", penalty="none")["logistic"]
    assert "separate" in result.notes[0] and np.abs(result.predictor.model.weights).max() < 100


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_knn(metric):
    oracle = KNeighborsClassifier(7, metric=metric)
    predictor, new, matrix = beside("knn", oracle, 3, k=7, metric=metric, weights="equal", smoothing=0)
    agree = np.abs(predictor.probabilities(new) - oracle.predict_proba(matrix)).max(axis=1) < 1e-6
    assert agree.mean() >= 0.98  # the others tie for the last place


def test_gower_distance_by_brute_force():
    frame, new = synthetic(200).drop(columns="dose"), synthetic(30, seed=1)
    gaps = sum(np.abs(new[[n]].to_numpy() - frame[n].to_numpy()) / np.ptp(frame[n]) for n in ("age", "visits"))
    gaps += sum(new[[name]].to_numpy() != frame[name].to_numpy() for name in ("ward", "sex"))
    voters = gaps <= np.sort(gaps, axis=1)[:, [4]] + 1e-9
    result = fitted(frame, "knn", k=5, metric="gower", smoothing=0)["knn"]
    expected = voters @ (frame.outcome == "yes").to_numpy(float) / voters.sum(axis=1)
    np.testing.assert_allclose(probabilities(result, new)[:, 1], expected, atol=1e-6)


def test_row_order_does_not_break_ties():
    frame = synthetic(200)[["visits", "ward", "outcome"]]
    first, second = (fitted(each, "knn", k=5)["knn"] for each in (frame, frame.sample(frac=1, random_state=1)))
    np.testing.assert_allclose(probabilities(first, frame), probabilities(second, frame))


def test_naive_bayes_on_categories():
    frame = synthetic(300)[["ward", "sex", "outcome"]]
    codes = frame[["ward", "sex"]].apply(lambda series: series.factorize()[0])
    expected = CategoricalNB(alpha=2).fit(codes, frame.outcome).predict_proba(codes)
    np.testing.assert_allclose(probabilities(fitted(frame, "naive_bayes", smoothing=2)["naive_bayes"], frame), expected)


def test_naive_bayes_on_counts():
    random = np.random.default_rng(0)
    spam = random.random(300) < 0.4
    counts = pd.DataFrame(random.poisson(np.where(spam[:, None], [2, 0.5, 1], [1, 1.5, 1])), columns=list("abc"))
    frame = counts.assign(outcome=np.where(spam, "yes", "no"))
    table = set_type(table_of(frame), list("abc"), ColumnType.COUNT)
    settings = {"naive_bayes": {"counts": "multinomial"}}
    result = train(table, Plan(test_size=0, models=("naive_bayes",), settings=settings, calibration="none"))[
        "naive_bayes"
    ]
    np.testing.assert_allclose(result.probabilities(table), MultinomialNB().fit(counts, spam).predict_proba(counts))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("pruning", [0, 0.004, 0.02])
def test_tree(criterion, pruning):
    oracle = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=4, ccp_alpha=pruning, random_state=0)
    predictor, new, matrix = beside("tree", oracle, 3, criterion=criterion, min_leaf=4, pruning=pruning, shrinkage=0)
    assert (~predictor.model.splits).sum() == oracle.get_n_leaves()
    np.testing.assert_allclose(predictor.probabilities(new), oracle.predict_proba(matrix), atol=1e-9)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("limit", [{"max_depth": 4}, {"min_leaf": 150}, {"min_reduction": 0.001}], ids=str)
def test_a_tree_grown_from_bins_is_the_exact_one_where_values_are_few(criterion, limit):
    settings = {"criterion": criterion, "min_leaf": 20, "pruning": 0, "shrinkage": 0} | limit
    frame = synthetic(5000, 3).round({"age": 0, "dose": 0})
    binned, exact = (
        train(table_of(frame), Plan(test_size=0, models=("tree",), settings={"tree": settings}, exact=flag))["tree"]
        for flag in (False, True)
    )
    assert sorted(binned.predictor.model.impurity) == approx(sorted(exact.predictor.model.impurity))
    np.testing.assert_allclose(binned.predictor.scores(table_of(frame)), exact.predictor.scores(table_of(frame)))
    assert not binned.notes and "quantiles" in fitted(synthetic(5000), "tree")["tree"].notes[-1]


def test_gini_worked_by_hand():
    frame = pd.DataFrame({"side": ["left"] * 10 + ["right"] * 10, "outcome": list("aaaaaaaabb" + "aabbbbbbbb")})
    tree = fitted(frame, "tree", criterion="gini", min_leaf=1, pruning=0)["tree"].predictor.model
    assert tree.impurity.tolist() == approx([0.5, 0.32, 0.32])


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_exact_svm(kernel):
    oracle = SVC(C=2, kernel=kernel, gamma=0.2)
    predictor, new, matrix = beside("svm", oracle, kernel=kernel, C=2, gamma=0.2)
    np.testing.assert_allclose(predictor.scores(new)[:, 1], oracle.decision_function(matrix), atol=5e-3)
    assert predictor.calibrator.method == "sigmoid"  # though none was asked for: a margin is no probability


def test_the_approximate_svm_is_close_to_the_exact_one_and_says_so():
    oracle = SVC(C=1, gamma=0.05)
    predictor, new, matrix = beside("svm", oracle, frame=synthetic(3000), C=1, gamma=0.05)
    assert np.corrcoef(predictor.scores(new)[:, 1], oracle.decision_function(matrix))[0, 1] > 0.93
    assert "Approximate kernel" in predictor.model.notes[0]


def test_the_approximate_linear_svm_solves_the_squared_hinge_for_each_class():
    oracle = LinearSVC(C=0.1, intercept_scaling=30, tol=1e-6)
    predictor, new, matrix = beside("svm", oracle, 3, synthetic(4000, 3), kernel="linear", C=0.1)
    np.testing.assert_allclose(predictor.scores(new), oracle.decision_function(matrix), atol=0.02)


@pytest.mark.parametrize(
    ("name", "settings", "priors"),
    [
        ("lda", {}, None),
        ("qda", {}, None),
        ("bayes", {"priors": "equal"}, (0.5, 0.5)),
        ("bayes", {"priors": "yes:0.1,no:0.9"}, (0.9, 0.1)),
    ],
)
def test_normal_densities_by_brute_force(name, settings, priors):
    frame = synthetic(60)[["age", "visits", "outcome"]]
    points, groups = frame[["age", "visits"]], [rows[["age", "visits"]] for _, rows in frame.groupby("outcome")]
    pooled = sum(rows.cov() * (len(rows) - 1) for rows in groups) / (len(frame) - 2)
    densities = [
        multivariate_normal(rows.mean(), pooled if name == "lda" else rows.cov()).pdf(points) for rows in groups
    ]
    joint = np.transpose(densities) * (priors or [len(rows) for rows in groups])
    found = probabilities(fitted(frame, name, shrinkage=0, **settings)[name], frame)
    np.testing.assert_allclose(found, joint / joint.sum(axis=1, keepdims=True), atol=1e-6)


@pytest.mark.parametrize("density", ["mixture", "kernel"])
def test_flexible_densities_find_a_chequerboard(density):
    random = np.random.default_rng(0)
    corners = random.choice([-2, 2], (500, 2))
    frame = pd.DataFrame(corners + random.normal(size=(500, 2)), columns=["x", "z"])
    frame["outcome"] = np.where(corners.prod(axis=1) > 0, "yes", "no")
    assert fitted(frame, "bayes", density=density)["bayes"].summary.values["accuracy"] > 0.92
