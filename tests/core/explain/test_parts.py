"""Exact contributions, an additive model's curves, and a blend's weights."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.support import synthetic, table_of
from workbench.core.base import Progress
from workbench.core.explain import CurveStory, case_at, contributions, members_chart, with_value
from workbench.core.study import Plan, train


@pytest.fixture(scope="module", params=[2, 3])
def study(request):
    return train(table_of(synthetic(500, request.param)), Plan(models=("tree", "additive", "boosting", "blend")))


@pytest.mark.parametrize("name", ["tree", "additive", "boosting"])
def test_contributions_account_for_every_difference_between_cases(study, name):
    predictor, rows = study[name].predictor, study.development.feature_table
    scores, parts = predictor.scores(rows), contributions(predictor, rows, np.ones(len(rows), int), Progress())
    left = scores[:, 1] - np.delete(scores, 1, axis=1).mean(axis=1) - parts.sum(axis=1)
    assert np.ptp(left) < 1e-9 < 0.5 < np.ptp(parts[:, predictor.columns.index("age")])


def test_a_blends_weights_are_drawn_whole(study):
    chart = members_chart(study["blend"])
    assert sum(bar.end[0] for bar in chart.marks) == approx(1) and "Additive model" in chart.y.categories


def test_curves_and_pairs_are_the_models_own_in_the_columns_units():
    random = np.random.default_rng(0)
    age, dose, ward = random.uniform(20, 80, 2000), random.uniform(0, 1, 2000), random.choice(["east", "west"], 2000)
    risk = ((age - 50) / 15) ** 2 - 1 + np.where(ward == "east", 5, -5) * (dose - 0.5) + random.logistic(size=2000)
    frame = pd.DataFrame({"age": age, "dose": dose, "ward": ward, "outcome": np.where(risk > 0, "yes", "no")})
    study = train(table_of(frame), Plan(models=("additive",), settings={"additive": {"pairs": 1}}))
    story, predictor = CurveStory(study["additive"], study.development), study["additive"].predictor
    charts = {curve.title: story.chart(curve) for curve in story.curves}
    line, case = charts["age"].marks[-1], case_at(study.development, 0)
    assert line.x[line.y.argmin()] == approx(50, abs=6)
    scores = [predictor.scores(with_value(case, "age", line.x[place]))[0, 1] for place in (20, 100)]
    assert line.y[20] - line.y[100] == approx(scores[0] - scores[1])
    pair = charts["dose with ward"]
    east = pair.marks[0].strength[pair.y.categories.index("east")]
    assert east[0] < -0.5 < 0.5 < east[-1] and all(0 < float(each) < 1 for each in pair.x.categories)
