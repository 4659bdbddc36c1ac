from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit

import workbench
from tests.support import synthetic
from workbench.core.evaluation import Scored, summarise
from workbench.core.monitoring import judge_outcomes, monitoring_document
from workbench.core.presentation.documents import to_html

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
    assert next(iter(features)) == "age" and set(list(features)[:3]) == {"age", "ward", "dose"}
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


@pytest.fixture(scope="module", params=[2, 3])
def small(request):
    """Its test set of 30 rows proves next to nothing."""
    return workbench.run(synthetic(150, request.param), "outcome", models="logistic", final_test=True)


def test_shuffled_outcomes_never_hold_however_small_the_test_set(small):
    later = synthetic(500, len(small.scorer.target.classes), seed=1)
    for seed, (rows, findings) in product(range(4), ((500, {"retrain"}), (40, {"retrain", "cannot tell"}))):
        shuffled = later[:rows].assign(outcome=np.random.default_rng(seed).permutation(later.outcome[:rows]))
        assert small.monitor(shuffled)["finding"] in findings
    assert small.monitor(later)["finding"] in ("holding", "recalibrate")


@pytest.mark.parametrize(
    "later",
    [
        LATER[:50].drop(columns="outcome"),
        LATER.assign(outcome=LATER.outcome.where(LATER.index < 20)),
        LATER.assign(outcome=LATER.outcome.where((LATER.outcome == "no") | (LATER.index < 8))),
    ],
    ids=["few rows", "few outcomes", "few events"],
)
def test_too_little_evidence_cannot_tell(project, later):
    monitoring = project.monitoring(later)
    assert monitoring.finding[0] == "cannot tell" and not monitoring.is_alarming
    assert "Cannot tell" in to_html(monitoring_document(monitoring))


def test_drift_counts_by_its_effect_on_the_score(project, tmp_path):
    project.without_data().save(tmp_path / "handed.cwb")
    later = LATER.drop(columns="outcome")
    for each in (project, workbench.load(tmp_path / "handed.cwb")):
        unused = each.monitoring(later.assign(dose=later.dose * 2, sex="male"))
        assert {drift.name for drift in unused.features if drift.verdict == "drifted"} == {"dose", "sex"}
        assert unused.finding[0] == "holding" and not unused.is_alarming
        for name, values in {"age": np.nan, "ward": "north"}.items():
            used = each.monitoring(later.assign(**{name: values}))
            assert used.finding[0] == "retrain" and name in used.drifted


def test_the_effect_is_close_to_that_of_undoing_the_shift(project):
    moved = LATER.assign(age=LATER.age + 8)
    then, now = (logit(project.predict(frame).probability) for frame in (LATER, moved))
    assert project.monitoring(moved).features[0].effect == approx((now - then).abs().mean() / then.std(), rel=0.2)


def test_shifts_that_cancel_in_the_score_still_count(project):
    monitoring = project.monitoring(LATER.assign(age=LATER.age - 16, visits=LATER.visits + 4).drop(columns="outcome"))
    assert set(monitoring.drifted) == {"age", "visits"}


def test_a_changed_mix_of_several_classes_is_named():
    graded, later = workbench.run(synthetic(1500, 3), "outcome", models="logistic"), synthetic(3000, 3, seed=1)
    verdict, reason = graded.monitoring(later[(later.outcome != "grade a") | (later.index % 2 == 0)]).finding
    assert verdict == "recalibrate" and "are “grade a”" in reason


def test_a_case_or_two_are_no_miscalibration_where_the_classes_separate():
    truth = np.repeat([0, 1], 100)
    positive = np.where(truth, 0.9999, 0.0001)
    positive[100:103] = 0.6, 0.7, 0.8
    scored = Scored(truth, np.column_stack((1 - positive, positive)))
    figures = summarise(scored)
    assert figures.intervals["calibration_intercept"][0] > 0.15
    assert judge_outcomes(scored, figures, figures, ("no", "yes"))[0] == "holding"


def test_new_rows_at_the_supposed_prevalence_hold():
    restated = workbench.run(synthetic(3000), "outcome", models="logistic", prevalence=0.05, final_test=True)
    later = synthetic(6000, seed=1)
    monitoring = restated.monitoring(later[(later.outcome == "no") | (later.index % 8 == 0)])
    assert monitoring.finding[0] == "holding" and monitoring.score.verdict == "stable"


def test_many_rows_of_few_people_are_no_drift():
    def visits(seed):
        people = synthetic(100, seed=seed).rename_axis("person").reset_index()
        return people.loc[np.repeat(range(100), 12)].assign(noise=np.random.default_rng(seed).random(1200))

    built = workbench.run(visits(0), "outcome", models="lda", group="person")
    assert not any(built.monitoring(visits(seed)).drifted for seed in range(1, 6))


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
