import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from tests.support import fitted, synthetic, table_of
from workbench.core.base import InputError, Progress
from workbench.core.explain import (
    Scorecard,
    Section,
    TreeStory,
    case_at,
    case_reasons,
    contributions,
    effect_chart,
    find_row,
    importance,
    odds_ratios,
    planes,
    separations,
    typical_case,
    with_value,
)
from workbench.core.models import CATALOGUE
from workbench.core.study import Plan, train


@pytest.fixture(scope="module", params=[2, 3])
def study(request):
    frame = synthetic(900, request.param).assign(day=pd.date_range("2024-01-01", periods=900))
    return train(table_of(frame), Plan(models=tuple(CATALOGUE)))


def test_features_are_ranked_by_what_they_tell(study):
    shares = separations(study.development, Progress())
    assert next(iter(shares)) == "age" and shares["sex"] < 0.01


@pytest.mark.parametrize("name", CATALOGUE)
def test_importance_finds_what_matters(study, name):
    rises = importance(study, name, Progress()).rises
    assert next(iter(rises)) == "age" and rises["age"][1][0] > rises["sex"][0]


@pytest.mark.parametrize("row", [None, 5])
@pytest.mark.parametrize("pair", [("age", "visits"), ("age", "ward"), ("sex", "ward"), ("day", "dose")])
def test_a_boundary_is_the_evaluated_models_own(study, pair, row):
    (plane,) = planes(study, Section(pair, row), study.models, Progress(), [12])
    case = typical_case(study.development) if row is None else case_at(study.development, row)
    for name, axis, place in zip(pair, (plane.x, plane.y), (plane.across[9], plane.up[2]), strict=True):
        value = case[name].levels.index(axis.categories[round(place)]) if axis.categories else place
        case = with_value(case, name, value)
    for result in study.models:
        np.testing.assert_allclose(
            plane.surfaces[result.name].probabilities[2, 9], result.probabilities(case)[0], atol=1e-6
        )
    assert ("typical" if row is None else f"row {study.development.rows[row] + 1}") in plane.caption


@pytest.mark.parametrize("section", [Section(None), Section(None, refit=True), Section(("age", "ward"), refit=True)])
def test_other_planes_say_what_they_are(study, section):
    (plane,) = planes(study, section, study.models[:3], Progress(), [12])
    assert ("Refitted" in plane.caption) == section.refit
    for surface in plane.surfaces.values():
        np.testing.assert_allclose(surface.probabilities.sum(axis=2), 1)
        assert np.ptp(surface.probabilities[..., -1]) > 0.3


def test_the_effect_curve_rises_with_the_risk(study):
    curve = effect_chart(study, "logistic", "age", Progress()).marks[-1]
    assert (np.diff(curve.y) > 0).all()


def test_odds_ratios_are_in_the_columns_own_units():
    frame = synthetic(800)[["age", "ward", "outcome"]]
    design = pd.get_dummies(frame[["age", "ward"]], drop_first=True)
    weights = LogisticRegression(alpha=1e-9, tol=1e-10, max_iter=999).fit(design, frame.outcome).coef_[0]
    study = fitted(frame, "logistic")
    ratios = odds_ratios(study, study["logistic"], 1, True, Progress()).ratios
    assert [each.label for each in ratios] == [
        "age, per 10",
        *(f"ward: {w} vs east" for w in ("north", "south", "west")),
    ]
    assert [each.value for each in ratios] == approx(np.exp(weights * [10, 1, 1, 1]), rel=1e-3)
    assert all(each.interval for each in ratios)
    assert not any(each.interval for each in odds_ratios(study, study["logistic"], 1, False, Progress()).ratios)


def test_collinear_numbers_are_named():
    frame = synthetic()
    study = fitted(frame.assign(months=12 * frame.age + frame.visits), "logistic")
    odds = odds_ratios(study, study["logistic"], 1, False, Progress())
    assert any("Collinear" in note and "months" in note for note in odds.notes)


def test_a_logistic_models_contributions_add_up():
    study = fitted(synthetic(), "logistic")
    predictor, cases = study["logistic"].predictor, study.development.table.take(slice(20))
    moves = contributions(predictor, cases, np.ones(20, int), Progress())
    assert np.ptp(predictor.scores(cases)[:, 1] - moves.sum(axis=1)) < 1e-5


def test_a_trees_rules_select_its_leaves():
    frame = synthetic()[["age", "visits", "outcome"]]
    story = TreeStory(fitted(frame, "tree", max_depth=3, pruning=0)["tree"])
    for leaf in story.largest_leaves():
        assert len(frame.query(story.rule(leaf).replace("≤", "<="))) == story.sizes[leaf]


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_case_has_reasons_in_its_models_terms(study, name):
    case = with_value(typical_case(study.development), "age", 85)
    reasons = case_reasons(study[name], case, len(study.classes) - 1, Progress())
    assert reasons.chart.y.categories[0] == "age: 85" and reasons.chart.marks[0].end[0] > 0
    assert bool(reasons.grid) == (name in ("tree", "knn"))


def test_a_sealed_row_cannot_be_picked(study):
    sealed = min(set(range(900)) - set(study.development.rows))
    with pytest.raises(InputError, match="sealed"):
        find_row(study.development, sealed + 1)


def test_points_double_the_odds():
    card = Scorecard(600, 20, 40)
    assert [card.points(p) for p in (1 / 21, 1 / 41, 0, 1)] == approx([600, 640, 850, 300])
