"""The model that is handed over behaves on fresh rows as its folds did."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import roc_auc_score

from tests.support import fitted, probabilities, table_of
from workbench.core.evaluation import Scored, summarise
from workbench.core.features import usual_range
from workbench.core.models import CATALOGUE
from workbench.core.study import Plan, train


@cache
def draw(rows, classes=2, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 4))
    risk = x[:, :3] @ [1.2, 0.8, 0.5] + random.logistic(size=rows)
    outcome = np.where(risk > 1.5, "yes", "no") if classes == 2 else np.digitize(risk, [-1, 1])
    return pd.DataFrame(x.round(4)).add_prefix("x").assign(outcome=outcome)


def assert_agrees_with_development(frame, name, classes=2, **roles):
    result = train(table_of(frame, **roles), Plan(models=(name,), test_size=0.1))[name]
    fresh = draw(6000, classes, seed=1)
    truth = np.unique(fresh.outcome, return_inverse=True)[1]
    then, now = (each.versus_rest(classes - 1) for each in (result.scored, Scored(truth, probabilities(result, fresh))))
    slopes = [summarise(each).values["calibration_slope"] for each in (then, now)]
    assert slopes[1] == approx(slopes[0], abs=0.2)
    assert (now.score >= 0.2).mean() == approx((then.score >= 0.2).mean(), abs=0.07)


# At each size, the folds' rows are below a shortcut's limit and the refit's are above it.
@pytest.mark.parametrize("rows", [2500, 4800, 19_000])
@pytest.mark.parametrize("name", CATALOGUE)
def test_the_refit_is_on_the_scale_of_the_folds(name, rows):
    assert_agrees_with_development(draw(rows), name)


@pytest.mark.parametrize("name", CATALOGUE)
def test_so_it_is_when_fitted_on_a_sample(name, monkeypatch):
    monkeypatch.setattr(CATALOGUE[name], "fitting_rows", 3000)
    monkeypatch.setattr(CATALOGUE[name], "tuning_rows", 1000)
    assert_agrees_with_development(draw(3700), name)


def test_so_is_the_svm_with_a_time_split_or_several_classes():
    assert_agrees_with_development(draw(4000).assign(day=np.arange(4000) / 2), "svm", time="day")
    assert_agrees_with_development(draw(3600, 3), "svm", 3)


@pytest.mark.parametrize("wild", [[1e9], [-1e9], [60.0], [1e4, 1e6, -1e9]], ids=str)
def test_a_wild_cell_spoils_no_model_and_is_pointed_out(wild):
    frame, fresh = draw(600).copy(), draw(2000, seed=1)
    clean = train(table_of(frame), Plan())
    rows = clean.development.rows[: len(wild)]
    frame.loc[rows, "x0"] = wild
    study = train(table_of(frame), Plan())
    for each in study.models:
        areas = [roc_auc_score(fresh.outcome, probabilities(one, fresh)[:, 1]) for one in (each, clean[each.name])]
        assert areas[0] > areas[1] - 0.03, each.name
    (notice,) = (notice for notice in study.notices if notice.code == "extreme_values")
    assert notice.column == "x0" and f"row {rows[-1] + 1}," in notice.message
    assert "extreme_values" not in {notice.code for notice in clean.notices}


@given(st.integers(0, 1000), st.sampled_from(["normal", "exponential", "poisson", "mostly zero"]))
def test_ordinary_columns_keep_their_whole_range(seed, kind):
    random = np.random.default_rng(seed)
    if kind == "mostly zero":
        values = np.append(np.zeros(470), [1, *random.integers(500, 5000, 29)])
    else:
        values = getattr(random, kind)(size=500)
    assert usual_range(np.sort(values)) == (values.min(), values.max())


@pytest.mark.parametrize(
    ("days", "readings"), [(6, []), (42, ["weekday"]), (380, ["weekday"]), (730, ["weekday", "month"])]
)
def test_a_calendar_cycle_is_used_only_where_it_recurs(days, readings):
    booked = pd.Timestamp("2024-04-20") + pd.to_timedelta(np.arange(800) * days // 800, "D")
    frame = draw(800).assign(booked=booked.where(np.arange(800) > 1, pd.Timestamp("2004-05-01")))
    encoder = train(table_of(frame, feature="booked"), Plan(models=("lda",)))["lda"].predictor.encoder
    assert [each.reading for each in encoder.categories] == readings


def test_a_model_keeps_no_value_that_few_rows_hold():
    frame = draw(400).assign(
        flag=[43217.89] + [0] * 399, load=[1234.5, 87.25, 660.5] + [None] * 397, site=["lone"] + ["a", "b", "c"] * 133
    )
    encoder = fitted(frame, "lda")["lda"].predictor.encoder
    kept = {value for each in encoder.numbers for value in (each.median, each.low, each.high)}
    assert not kept & set(frame[["x0", "x1", "x2", "x3"]].to_numpy().ravel())
    assert not [text for text in ("43217", "1234.5", "87.25", "660.5") if text in repr(encoder)]
    assert not [term for term in encoder.terms if "lone" in term.label]
