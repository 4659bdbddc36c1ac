"""Default settings on the public data, against the plain scikit-learn recipe on the same test rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import workbench
from workbench.core.models import CATALOGUE
from workbench.core.study import Plan

# The recipe's test log loss for logistic, knn, naive_bayes, tree and svm, and for the model that it chooses.
RECIPE = {
    ("bank-full.csv", "y", "yes"): ((0.2379, 0.671, 0.2686, 0.2530, 0.2468), 0.238),
    ("adult.csv", "income", ">50K"): ((0.3214, 0.694, 0.4885, 0.3426, 0.3437), 0.343),
    ("Telco-Customer-Churn.csv", "Churn", "Yes"): ((0.4102, 0.699, 0.915, 0.522, 0.458), None),
}


@pytest.mark.parametrize(("name", "target", "positive"), RECIPE)
def test_no_model_is_worse_than_the_recipes(public_data, name, target, positive):
    frame = pd.read_csv(public_data / name, sep=";" if "bank" in name else ",")
    truth, (bars, chosen) = (frame[target] == positive).to_numpy(), RECIPE[name, target, positive]
    _, test = train_test_split(frame.index, test_size=0.2, stratify=truth, random_state=0)
    project = workbench.run(
        frame.assign(part=np.where(frame.index.isin(test), "test", "")), target, partition="part"
    ).project
    rows = project.table.take(test.to_numpy())
    losses = {each.name: log_loss(truth[test], each.probabilities(rows)) for each in project.study.models}
    assert not project.study.failures
    for model, bar in zip(Plan().models, bars, strict=False):
        assert losses[model] <= 1.01 * bar, model
    assert chosen is None or losses[project.model] <= 0.95 * chosen


def test_the_default_winner_is_a_fifth_better_than_any_classic_model_on_phone_churn(public_data, every_default):
    project = workbench.run(
        public_data / "phone-churn.csv.gz", "churn", comparison="validation", final_test=True
    ).project
    truth, test = project.final.scored.truth, project.final.table
    losses = {each.name: log_loss(truth, each.probabilities(test)) for each in project.study.models}
    classics = ("logistic", "knn", "naive_bayes", "tree", "svm", "lda", "qda")
    assert losses[project.model] < 0.8 * min(losses[name] for name in classics)


def test_the_svm_on_the_letters_is_within_a_point_of_a_tuned_svc(public_data):
    project = workbench.run(public_data / "letterdata.csv", "letter", models="svm", final_test=True).project
    frame, test = pd.read_csv(public_data / "letterdata.csv"), project.final.rows
    points = StandardScaler().fit_transform(frame.drop(columns="letter"))
    learned = project.study.development.rows
    exact = SVC(C=10, gamma=0.1).fit(points[learned], frame.letter[learned])  # the best of a 3 × 3 grid search
    assert project.final.summary.values["accuracy"] >= exact.score(points[test], frame.letter[test]) - 0.01


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *(("german-credit.csv", "default"), ("Default.xlsx", "default"), ("Smarket.csv", "Direction")),
        *(("aSAH.csv", "outcome"), ("iris.csv", "species"), ("penguins.csv", "species")),
        *(("wisc_bc_data.csv", "diagnosis"), ("mushrooms.csv", "type"), ("winequality-white.csv", "quality")),
        ("ionosphere.csv", "column_35"),
    ],
)
def test_every_model_trains(public_data, name, target):
    options = {"models": list(CATALOGUE), "comparison": "validation", "final_test": True}
    figures = workbench.run(public_data / name, target, **options).figures
    assert [name for name, model in figures["models"].items() if "error" in model] == []
    assert np.isfinite(figures["test"]["log_loss"])
