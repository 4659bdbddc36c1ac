import numpy as np
import pandas as pd
import pytest
from pytest import approx

import workbench
from tests.support import synthetic
from workbench.core.apply.report import monitoring_document
from workbench.core.document.formats import to_html

LATER = synthetic(3000, seed=1)


@pytest.fixture(scope="module")
def project():
    return workbench.run(
        synthetic(3000), "outcome", models="logistic", subgroup="sex", cost_fp=1, cost_fn=4, final_test=True
    )


@pytest.mark.parametrize("rows", [40, 300, 3000])
def test_more_of_the_same_raises_no_alarm(project, rows):
    assert not any(project.monitoring(synthetic(rows, seed=seed)).is_alarming for seed in range(1, 9))


def test_the_feature_that_moved_comes_first(project):
    moved = LATER.assign(
        age=LATER.age + 10, ward=LATER.ward.replace("west", "annex"), dose=LATER.dose.mask(LATER.age > 55)
    )
    report = project.monitor(moved.drop(columns="outcome"))
    features = {each["name"]: each for each in report["features"]}
    assert list(features)[:3] == sorted(["age", "ward", "dose"], key=lambda name: -features[name]["psi"])
    assert features["ward"]["new_levels"] == ("annex",) and features["dose"]["missing_now"] == moved.dose.isna().mean()
    assert report["drift"] and report["decided"]["yes"] > report["planned"]["yes"]


def test_psi_by_hand(project):
    (sex,) = (
        each
        for each in project.monitoring(LATER.assign(sex=["male"] * 2400 + ["female"] * 600)).features
        if each.name == "sex"
    )
    before, after = np.array(sex.before[:2]), np.array([0.2, 0.8])
    assert sex.psi == approx((after - before) @ np.log(after / before), rel=0.01)


def test_a_changed_rate_asks_for_recalibration(project):
    rarer = LATER[(LATER.outcome == "no") | (LATER.index % 2 == 0)]
    assert project.monitor(rarer)["finding"] == "recalibrate"


def test_a_lost_ranking_asks_for_retraining(project):
    monitoring = project.monitoring(LATER.assign(outcome=LATER.outcome.to_numpy()[::-1]))
    assert monitoring.finding[0] == "retrain"
    assert all(
        words in to_html(monitoring_document(monitoring)) for words in ("ROC AUC fell", "By sex", "Cost per 1,000")
    )


def test_performance_is_given_by_period():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(3000) % 28, "D")
    dated = workbench.run(synthetic(3000).assign(day=days), "outcome", models="lda", time="day", final_test=True)
    periods = dated.monitor(LATER.assign(day=days + pd.Timedelta(days=28)))["performance"]["periods"]
    assert [each["start"] for each in periods] == ["2024-01-29", "2024-02-05", "2024-02-12", "2024-02-19"]


def test_the_bank_data_drifts_in_time_and_not_between_random_halves(public_data):
    frame = pd.read_csv(public_data / "bank-full.csv", sep=";")
    half, shuffled = len(frame) // 2, frame.sample(frac=1, random_state=0)
    for built, later, alarm in ((shuffled[:half], shuffled[half:], False), (frame[:half], frame[-half // 5 :], True)):
        assert workbench.run(built, "y", models="tree", final_test=True).monitoring(later).is_alarming == alarm
