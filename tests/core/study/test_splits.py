import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.support import synthetic, table_of
from workbench.core.base import InputError
from workbench.core.project import Project
from workbench.core.reading import read_table, set_role
from workbench.core.study import Plan, develop, seal
from workbench.core.table import Role


def stays(seed, rows=600):
    random = np.random.default_rng(seed)
    return synthetic(rows, seed=seed).assign(
        who=[f"P{each}" for each in random.integers(rows // 2, size=rows)],
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(200, size=rows), "D"),
    )


def sides(table, plan):
    """The rows learned from and judged on, in the final test and in each fold."""
    development, sealing = develop(table, plan), seal(table, plan)
    folds = [(development.rows[fold.training], development.rows[fold.held_out]) for fold in development.folds]
    return [(sealing.development, sealing.test), *folds]


@given(st.integers(0, 999), st.booleans(), st.booleans(), st.sampled_from(["folds", "validation"]))
def test_no_row_entity_or_later_day_is_on_both_sides(seed, by_entity, by_time, comparison):
    frame = stays(seed)
    roles = {"entity" if by_entity else "ignored": "who"}
    plan = Plan(seed=seed, comparison=comparison, split="auto" if by_time else "random")
    for learned, judged in sides(table_of(frame, **roles), plan):
        assert len(learned) and len(judged) and not set(learned) & set(judged)
        assert by_time or not (by_entity and set(frame.who[learned]) & set(frame.who[judged]))
        assert not by_time or frame.day[learned].max() < frame.day[judged].min()


def test_a_random_split_keeps_the_classes_in_proportion():
    frame = synthetic(1000)
    for _, judged in sides(table_of(frame), Plan()):
        assert (frame.outcome[judged] == "yes").mean() == approx(0.3, abs=0.005)


def test_one_validation_split_is_60_20_20():
    (_, test), (learned, judged) = sides(table_of(synthetic(1000)), Plan(comparison="validation"))
    assert (len(learned), len(judged), len(test)) == (600, 200, 200)


def test_the_users_own_partition():
    frame = synthetic(300).assign(part=["Test", "train", "validation"] * 100)
    assert seal(table_of(frame, partition="part"), Plan()).test.tolist() == list(range(0, 300, 3))


def test_with_no_test_set_there_is_no_final_test():
    project = Project(table_of(synthetic()), Plan(test_size=0, models=("lda",))).trained()
    assert len(project.scored) == 400
    with pytest.raises(InputError, match="no test set"):
        project.tested()


def test_rows_with_no_target_are_counted_and_left_out():
    frame = synthetic()
    frame.loc[:6, "outcome"] = None
    split = develop(table_of(frame), Plan()).split
    assert split.left_out == {"no target": 7} and sum(split.development + split.test) == 393


def test_no_diabetes_patient_is_on_two_sides(public_data):
    table = set_role(read_table(public_data / "diabetic_data.csv.gz"), ["readmitted"], Role.TARGET)
    plan, patients = Plan(positive=("<30",), models=("naive_bayes",)), table["patient_nbr"].values
    for learned, judged in sides(table, plan):
        assert not np.intersect1d(patients[learned], patients[judged]).size
    assert Project(table, plan).trained().tested().final.summary.values["roc_auc"] > 0.6
