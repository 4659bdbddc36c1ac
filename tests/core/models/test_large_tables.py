"""The quicker routes that large and wide tables take give the answers of the plain ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tests.support import table_of
from workbench.core.features import training_design
from workbench.core.models import Training, family


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def training_of(rows, numbers, categories, classes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, numbers))).add_prefix("x")
    risk = frame.x7 + 2 * (frame.x3.abs() > 1) + 0.5 * random.normal(size=rows)
    for place in range(categories):
        frame[f"c{place}"] = random.choice(list("abcdefghij"), rows)
    truth = pd.qcut(risk, classes, labels=False).to_numpy()
    design = training_design(table_of(frame.assign(outcome=truth)), list(frame), truth)
    return Training(design, truth, tuple(map(str, range(classes))))


def probabilities(name, training, **fixed):
    model = family(name).fit(training, family(name).candidates(training, fixed)[0])
    return softmax(model.scores(training.design), axis=1)


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_on_many_rows(classes):
    training = training_of(5000, 8, 2, classes)
    oracle = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(training.matrix.astype(float), training.truth)
    expected = oracle.predict_proba(training.matrix)
    np.testing.assert_allclose(probabilities("logistic", training, C=1.0), expected, atol=3e-3)


@pytest.mark.parametrize(
    ("shape", "shrinkage"), [((12_000, 10, 8), 0.0), ((12_000, 10, 8), 0.1), ((700, 1500, 0), 0.3)]
)
def test_the_discriminant_in_single_precision(shape, shrinkage):
    training = training_of(*shape, 2)
    matrix = training.matrix.astype(float)
    means = np.array([matrix[training.truth == k].mean(axis=0) for k in (0, 1)])
    centred = matrix - means[training.truth]
    pooled = centred.T @ centred / (len(matrix) - 2)
    shrunk = (1 - shrinkage) * pooled + (shrinkage * pooled.diagonal().mean() + 1e-10) * np.eye(len(pooled))
    odds = (matrix - means.mean(axis=0)) @ np.linalg.solve(shrunk, means[1] - means[0])
    found = probabilities("lda", training, shrinkage=shrinkage)[:, 1]
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-odds)), atol=1e-3)


def test_a_wide_tables_tree_finds_a_slope_and_a_bend_and_says_that_it_screened():
    training, tree = training_of(400, 600, 0, 2), family("tree")
    model = tree.fit(training, {**tree.candidates(training, {})[0], **tree.shortcuts(training, {})})
    assert {3, 7} <= set(model.term[model.splits]) and "200 inputs" in model.notes[0]
