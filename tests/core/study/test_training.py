from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import log_loss

import workbench
from tests.support import synthetic, table_of
from workbench.core.base import Cancelled, InputError, Progress
from workbench.core.decision import Policy
from workbench.core.evaluation import METRICS, Scored, summarise
from workbench.core.models.families.discriminant import Qda
from workbench.core.project import Project
from workbench.core.study import Plan, develop, nested_estimate, select, train, training


@pytest.fixture(scope="module")
def project():
    return Project(table_of(synthetic())).trained()


def test_the_simpler_model_stays_until_another_is_clearly_better(project):
    losses = {each.name: log_loss(each.scored.truth, each.scored.probabilities) for each in project.study.models}
    assert list(losses) == list(Plan().models) and project.model == "logistic"
    assert [each.summary.values["log_loss"] for each in project.study.models] == approx(list(losses.values()))
    frame = synthetic()
    curved = frame.assign(outcome=np.where(abs(frame.age - 50) > 12, "yes", "no"), age=frame.age + 5 * frame.visits)
    for metric in ("log_loss", "roc_auc"):
        study = train(table_of(curved), Plan(metric=metric, models=("logistic", "qda")))
        assert (study.leader, study.standing("logistic")) == ("qda", "clearly worse")


@given(st.integers(0, 1000))
def test_the_margin_is_one_and_a_half_paired_standard_errors(seed):
    random = np.random.default_rng(seed)
    truth, risks = np.arange(200) % 2, random.uniform(0.3, 0.7, (2, 200))
    risks[1] += 0.03 * (truth - 0.5)
    simple, other = (Scored(truth, np.column_stack([1 - risk, risk])) for risk in risks)
    gains = np.diff(np.log(np.where(truth, risks, 1 - risks)), axis=0)[0]
    expected = "svm" if gains.mean() > 1.5 * gains.std() / np.sqrt(200) else "logistic"
    assert select({"svm": other, "logistic": simple}, METRICS["log_loss"]) == expected


def test_small_tables_and_runs_with_no_test_set_get_a_nested_estimate(project):
    plan = Plan(models=("logistic", "naive_bayes"))
    assert project.study.nested is None and "nested" not in project.study.optimism
    for study in (train(table_of(synthetic(150)), plan), train(project.table, replace(plan, test_size=0))):
        assert 0.7 < study.nested.values["roc_auc"] < 0.9 and "nested estimate" in study.optimism


def test_the_nested_estimate_judges_each_winner_on_rows_that_it_never_saw():
    development, inner = develop(table_of(synthetic(150)), Plan()), []

    def compare(inside):
        inner.append(inside)
        return train(inside.table, Plan(models=("knn",), settings={"knn": {"k": 1}}, test_size=0, calibration="none"))

    nested = nested_estimate(development, compare)
    assert [list(each.rows) for each in inner] == [list(development.rows[f.training]) for f in development.folds[::-1]]
    assert nested.values["accuracy"] < 0.85  # one neighbour is perfect on the rows that it learned from


def test_results_arrive_as_each_model_finishes(project):
    shares = []
    studies = list(training(project.table, Plan(), Progress(lambda share, _: shares.append(share))))
    assert [len(study.models) for study in studies] == [1, 2, 3, 4, 5, 6, 7]
    assert shares == sorted(shares) and shares[-1] > 0.9


def test_only_the_changed_model_is_refitted(project):
    again = replace(project, plan=Plan(settings={"knn": {"k": 3}}))
    assert again.is_stale and not project.is_stale
    study = again.trained().study
    assert [each.name for each in study.models if each is not project.study[each.name]] == ["knn"]
    assert study["knn"].settings["k"] == 3


def test_one_models_failure_spares_the_others(project, monkeypatch):
    monkeypatch.setattr(Qda, "fit", lambda *_: 1 / 0)
    study = train(project.table, Plan())
    assert "ZeroDivisionError" in study.failures["qda"] and len(study.models) == 6


def test_cancelling_stops_training(project):
    progress = Progress()
    studies = training(project.table, Plan(), progress)
    assert "no winner" in next(studies).selection
    progress.cancel()
    with pytest.raises(Cancelled):
        list(studies)


@pytest.mark.parametrize("calibration", ["auto", "sigmoid", "isotonic"])
def test_calibration_mends_an_overconfident_model(calibration):
    frame = synthetic(3000)
    frame = frame.assign(**{f"age {copy}": frame.age + copy for copy in range(5)})
    result = train(table_of(frame), Plan(models=("naive_bayes",), calibration=calibration))["naive_bayes"]
    assert summarise(result.uncalibrated).values["calibration_slope"] < 0.4
    assert result.summary.values["calibration_slope"] == approx(1, abs=0.1)


def test_a_validation_set_of_one_entity_is_still_calibrated():
    table = table_of(
        synthetic().assign(site=np.repeat(list("abcde"), 80)).assign(outcome=["no", "yes"] * 200), entity="site"
    )
    study = train(table, Plan(models=("svm",), comparison="validation"))
    assert len(set(study["svm"].scored.entities)) == 1 and np.isfinite(study["svm"].scored.probabilities).all()


def test_every_look_at_the_test_set_is_recorded(project):
    once = project.tested()
    assert once.tested() is once and once.is_independent
    moved = replace(once, policy=Policy(threshold=0.3))
    assert not moved.is_independent
    assert [look.threshold for look in moved.tested().looks] == [0.5, 0.3]
    fresh = replace(once, plan=Plan(seed=1, models=("lda",))).trained()
    assert fresh.final is None and not fresh.tested().is_independent
    assert once.restored(project).looks == once.looks


def test_stale_models_are_not_tested(project):
    with pytest.raises(InputError, match="not up to date"):
        replace(project, plan=Plan(seed=1)).tested()


def test_an_existing_score_is_judged_on_its_own_scale(public_data):
    options = {"score_column": ["s100b", "wfns"], "test_size": 0, "models": "lda", "select": "wfns", "threshold": 4}
    figures = workbench.run(public_data / "aSAH.csv", "outcome", positive="Poor", **options).figures
    assert figures["models"]["s100b"]["roc_auc"] == approx(0.731368563685637)
    assert figures["models"]["wfns"]["roc_auc"] == approx(0.823678861788618)
    assert figures["models"]["wfns"]["log_loss"] is None and "wfns" not in figures["features"]
    frame = pd.read_csv(public_data / "aSAH.csv")
    assert figures["policy"]["tp"] == ((frame.wfns >= 4) & (frame.outcome == "Poor")).sum()
