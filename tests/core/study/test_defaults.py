"""With no option given, the split imitates the model's use, and what is too good to be true is questioned."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import workbench
from tests.benchmarks.trust.splits import oversampled, returning_patients
from tests.support import synthetic, table_of
from workbench.core.project import Project, Run, remedied
from workbench.core.study import Plan, define_target, develop, seal

FRAME = synthetic(600)
RANDOM = np.random.default_rng(2)
IS_POSITIVE = (FRAME.outcome == "yes").to_numpy()
DAYS = pd.date_range("2023-01-01", periods=600)


def notices(frame, **roles):
    return {notice.code: notice for notice in develop(table_of(frame, **roles), Plan()).notices}


def copied(frame, times=4):
    return pd.concat([frame.assign(original=range(len(frame)))] * times, ignore_index=True)


def categories(rows, columns, levels):
    frame = pd.DataFrame(RANDOM.choice(list("abcdef"[:levels]), (rows, columns))).add_prefix("c")
    return frame.assign(outcome=RANDOM.choice(["no", "yes"], rows))


@pytest.mark.parametrize(
    "frame",
    [
        copied(synthetic(150)),
        copied(synthetic(150)).assign(day=RANDOM.permutation(DAYS)),
        copied(synthetic(150)).assign(patient_id=RANDOM.permutation(600) % 560),
        copied(categories(200, 7, 4), 3),
    ],
    ids=["plain", "on other days", "under other ids", "categories"],
)
def test_copies_stay_on_one_side(frame):
    table = table_of(frame.drop(columns="original"))
    development, sealing = develop(table, Plan()), seal(table, Plan())
    sides = [(development.rows[fold.training], development.rows[fold.held_out]) for fold in development.folds]
    for learned, judged in [(sealing.development, sealing.test), *sides]:
        assert len(judged) and not set(frame.original[learned]) & set(frame.original[judged])


def test_copies_do_not_narrow_an_interval():
    def width(frame):
        tested = Project(table_of(frame), Plan(models=("lda",), calibration="none")).trained().tested()
        return [np.ptp(each.summary.intervals["roc_auc"]) for each in (tested.result, tested.final)]

    assert width(pd.concat([FRAME] * 9)) == approx(width(FRAME), rel=0.3)


@pytest.mark.parametrize(("columns", "levels"), [(2, 3), (3, 5), (5, 5), (10, 2)])
@pytest.mark.parametrize("is_rule", [False, True])
def test_coincidences_are_not_copies(columns, levels, is_rule):
    frame = categories(1000, columns, levels)
    frame = frame.assign(outcome=np.where(frame.c0 == frame.c1, "yes", "no")) if is_rule else frame
    assert develop(table_of(frame), Plan()).copies is None


def test_a_partition_that_parts_copies_is_pointed_out():
    frame = copied(synthetic(150)).drop(columns="original").assign(part=["train"] * 450 + ["test"] * 150)
    assert notices(frame, partition="part")["copies_on_both_sides"].severity == "warning"


@pytest.mark.parametrize("way", ["none", "smote", "noise"])
def test_near_copies_are_pointed_out(way):
    assert ("near_copies" in notices(oversampled(0, way))) == (way != "none")


def test_an_event_date_splits_by_time_until_that_is_undone():
    project = Project(table_of(FRAME.assign(day=DAYS)))
    development = project.development()
    assert development.split.time == "day" and development.rows.tolist() == list(range(480))
    (notice,) = development.notices
    undone = remedied(project, notice.remedies[0]).development()
    assert undone.split.time is None and undone.rows.max() > 590 and undone.needs_random_split
    assert (
        workbench.run(FRAME.assign(day=DAYS), "outcome", models="lda", split="random").figures["split"]["time"] is None
    )


def test_undated_rows_are_only_learned_from():
    development = develop(table_of(FRAME.assign(day=DAYS.where(np.arange(600) % 20 > 0))), Plan())
    assert development.table["day"].missing.sum() == 30 and not development.judged["day"].missing.any()


@pytest.mark.parametrize("ascending", [True, False])
def test_the_split_is_random_where_a_side_would_lack_a_class(ascending):
    frame = FRAME.sort_values("outcome", ascending=ascending).assign(day=DAYS)
    development = develop(table_of(frame), Plan())
    assert development.split.time is None and min(development.split.test) > 30
    assert "date_ignored" in [notice.code for notice in development.notices]


def test_a_partition_wins_over_a_date():
    table = table_of(FRAME.assign(day=DAYS, part=["test", "train", "train"] * 200), partition="part")
    assert seal(table, Plan()).test.tolist() == list(range(0, 600, 3)) and develop(table, Plan()).split.time is None


def test_returning_entities_keep_their_history_and_are_reported_apart():
    frame = returning_patients(0, 1500)
    analysis = workbench.run(frame, "outcome", models="lda", final_test=True)
    figures, final = analysis.figures, analysis.project.final
    assert figures["rows"] == len(frame) and not figures["split"]["left_out"]
    tested = frame.iloc[final.rows]
    is_back = tested.patient_id.isin(frame.patient_id.drop(tested.index)).to_numpy()
    for name, rows in (("new", ~is_back), ("returning", is_back)):
        cohort, outcome = figures["test"]["entities"][name], tested.outcome[rows] == "yes"
        assert (cohort["rows"], cohort["observed"]) == (rows.sum(), approx(outcome.mean()))
        assert cohort["roc_auc"] == approx(roc_auc_score(outcome, final.scored.score[rows]))
    assert sum(each["rows"] for each in figures["entities"].values()) == figures["split"]["judged_rows"]


def test_the_final_test_keeps_the_studys_rows_and_classes():
    """As for a project whose split and positive class came from other defaults."""
    table, plan = table_of(FRAME.assign(day=DAYS)), Plan(models=("lda",))
    study = Project(table, replace(plan, split="random", positive=("no",))).trained().study
    final = Project(table, plan, (Run(replace(study, plan=plan)),)).tested().final
    assert sorted([*final.rows, *study.development.rows]) == list(range(600))
    assert (final.scored.outcome == ~IS_POSITIVE[final.rows]).all()


def test_many_noisy_copies_of_the_outcome_are_all_named():
    leaks = {f"leak {k}": IS_POSITIVE ^ (RANDOM.random(600) < 0.06) for k in range(5)}
    project = Project(table_of(FRAME.assign(**leaks)))
    (notice,) = project.development().notices
    assert notice.code == "suspiciously_strong" and all(name in notice.message for name in leaks)
    assert not set(leaks) & set(remedied(project, notice.remedies[0]).development().features)


def test_a_field_that_only_positives_have_is_set_aside():
    some = RANDOM.random(600) < 0.3
    frame = FRAME.assign(reason=np.where(IS_POSITIVE & some, "moved", None), lab=FRAME.age.where(some))
    development = develop(table_of(frame), Plan())
    assert [(each.code, each.column) for each in development.notices] == [("filled_only_for_one_class", "reason")]
    assert "reason" not in development.features and "lab" in development.features


def test_a_near_perfect_model_names_the_columns_that_it_rests_on():
    billed = RANDOM.normal(500, 100, 600)
    frame = FRAME.assign(billed=billed, paid=billed - 30 * IS_POSITIVE + RANDOM.normal(size=600))
    (notice,) = Project(table_of(frame), Plan(models=("lda",))).trained().study_notices
    assert notice.code == "near_perfect"
    assert [name for name in frame if f"“{name}”" in notice.message] == ["billed", "paid"]


@pytest.mark.parametrize(
    ("commoner", "rarer", "positive"),
    [
        ("Yes", "No", "Yes"),
        ("TRUE", "FALSE", "TRUE"),
        ("1", "0", "1"),
        ("ja", "nein", "ja"),
        ("1", "2", "2"),
        ("t", "p", "p"),
    ],
)
def test_yes_is_positive_even_as_the_majority(commoner, rarer, positive):
    table = table_of(FRAME.assign(outcome=np.where(IS_POSITIVE, rarer, commoner)))
    assert define_target(table["outcome"], Plan()).positive == positive
