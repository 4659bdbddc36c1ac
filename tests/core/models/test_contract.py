"""What holds for every model, and for every option of every model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.support import fitted, probabilities, synthetic, table_of
from workbench.core.base import InputError
from workbench.core.models import CATALOGUE
from workbench.core.study import Plan, train

VARIANTS = [(name, {}) for name in CATALOGUE] + [
    (name, {setting.name: option})
    for name, each in CATALOGUE.items()
    for setting in each.settings
    for option in setting.choices
    if option != setting.default
]


def trained(frame, name, **settings):
    return train(table_of(frame), Plan(models=(name,), settings={name: settings}, comparison="validation"))[name]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("name", "settings"), VARIANTS, ids=str)
def test_probabilities_are_sound_skilful_and_repeatable(name, settings, classes):
    frame, new = synthetic(400, classes), synthetic(300, classes, seed=1)
    result = trained(frame, name, **settings)
    odd = new.assign(ward=["unseen", None, "east"] * 100, age=[1e12, np.nan, -1e12] * 100, sex=None)
    for found in (result.scored.probabilities, probabilities(result, new), probabilities(result, odd)):
        assert found.shape[1] == classes and (found > 0).all()
        np.testing.assert_allclose(found.sum(axis=1), 1)
    assert roc_auc_score(new.outcome == new.outcome.max(), probabilities(result, new)[:, -1]) > 0.62
    np.testing.assert_array_equal(probabilities(trained(frame, name, **settings), new), probabilities(result, new))


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_case_scores_the_same_alone_as_in_a_batch(name):
    result, table = trained(synthetic(), name), table_of(synthetic(50, seed=1))
    alone = [result.probabilities(table.take(np.array([row])))[0] for row in range(50)]
    np.testing.assert_allclose(alone, result.probabilities(table), atol=1e-8)


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_columns_units_change_nothing(name):
    frame = synthetic()
    rescaled = frame.assign(age=frame.age * 4096 + 0.5)
    own, other = (probabilities(trained(each, name), each) for each in (frame, rescaled))
    assert np.quantile(np.abs(own - other), 0.98) < 1e-3


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.parametrize("shape", ["collinear", "only categories", "one feature", "wider than tall", "separable"])
def test_awkward_tables_train(name, shape):
    frame, noise = synthetic(80), np.random.default_rng(0).normal(size=(80, 150))
    frame = {
        "collinear": frame.assign(twice=2 * frame.age, again=frame.ward, rare=[1.5] + [0.25] * 79),
        "only categories": frame[["ward", "sex", "outcome"]],
        "one feature": frame[["age", "outcome"]],
        "wider than tall": frame.join(pd.DataFrame(noise).add_prefix("noise ")),
        "separable": frame[["outcome"]].assign(x=(frame.outcome == "yes") * 9 + noise[:, 0]),
    }[shape]
    assert np.isfinite(fitted(frame, name)[name].summary.values["log_loss"])


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"k": 0}, "at least 1"),
        ({"k": 2.5}, "whole number"),
        ({"metric": "x"}, "euclidean"),
        ({"n": 1}, "settings are"),
    ],
)
def test_a_bad_setting_names_the_way_out(settings, advice):
    with pytest.raises(InputError, match=advice):
        Plan(settings={"knn": settings})
