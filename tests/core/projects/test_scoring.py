from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import workbench
from tests.support import synthetic
from workbench.core.base import InputError
from workbench.core.decision import Policy
from workbench.core.scoring import score_file
from workbench.core.table import limits

NEW = synthetic(60, seed=1).drop(columns="outcome")


@pytest.fixture(scope="module")
def analysis():
    return workbench.run(synthetic(), "outcome", models="logistic", threshold=0.3, final_test=True)


@pytest.fixture
def score(analysis, tmp_path):
    def score(frame, output="scored.csv", scorer=analysis.scorer, dialect=(), **options):
        frame.to_csv(tmp_path / "new.csv", index=False, **dict(dialect))
        score_file(scorer, tmp_path / "new.csv", tmp_path / output, **options)
        return tmp_path / output

    return score


def test_another_order_case_and_dialect_score_the_same(analysis, score):
    shuffled = NEW[NEW.columns[::-1]].assign(ward=NEW.ward.str.upper(), note="kept").rename(columns={"age": "Age"})
    found = pd.read_csv(
        score(shuffled, dialect={"sep": ";", "decimal": ",", "na_rep": "?", "encoding": "utf-16"}), sep=";", decimal=","
    )
    assert list(found) == [*shuffled, "probability", "decision", "warning"]
    np.testing.assert_allclose(found.probability, analysis.predict(NEW).probability)
    assert (found.decision == np.where(found.probability >= 0.3, "yes", "no")).all()


def test_it_uses_what_the_final_test_measured(analysis):
    changed = workbench.Analysis(replace(analysis.project, policy=Policy(threshold=0.9)))
    pd.testing.assert_frame_equal(changed.predict(NEW), analysis.predict(NEW))
    decided = changed.predict(synthetic().iloc[analysis.project.final.rows]).decision
    assert (decided == "yes").sum() == analysis.figures["test"]["tp"] + analysis.figures["test"]["fp"]


def test_a_missing_column_is_named_and_nothing_is_written(score, tmp_path):
    with pytest.raises(InputError, match="“age”"):
        score(NEW.drop(columns="age"))
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]


@pytest.mark.parametrize("names", [("age", "age"), ("Age", "AGE")])
def test_two_columns_for_one_name_are_refused_unless_they_agree(analysis, score, names):
    def doubled(second):
        return pd.concat([NEW.drop(columns="age"), NEW.age.rename(names[0]), second.rename(names[1])], axis=1)

    with pytest.raises(InputError, match="could both be “age”"):
        score(doubled(NEW.age + 1))
    np.testing.assert_allclose(pd.read_csv(score(doubled(NEW.age))).probability, analysis.predict(NEW).probability)


def test_a_name_that_the_training_file_repeated_may_be_repeated_again():
    frame = pd.concat([synthetic(), synthetic().age * 0], axis=1)
    analysis = workbench.run(frame, "outcome", models="logistic")
    pd.testing.assert_frame_equal(analysis.predict(frame), analysis.predict(synthetic()))


def test_a_date_order_that_only_the_training_file_settles_is_reported(tmp_path):
    days = pd.date_range("2024-01-01", periods=len(synthetic())).strftime("%m/%d/%Y")
    scorer = workbench.run(synthetic().assign(day=days), "outcome", models="logistic").scorer
    NEW.assign(day="12/02/2024").to_csv(tmp_path / "new.csv", index=False)
    _, assumed, *_ = score_file(scorer, tmp_path / "new.csv", tmp_path / "out.csv").sentences(scorer)
    assert "as in the training file: 2024-12-02 (month first)" in assumed and "reading options" in assumed


def test_the_input_is_never_overwritten(score):
    with pytest.raises(InputError, match="never overwritten"):
        score(NEW, "new.csv")


def test_unfamiliar_values_are_scored_and_flagged(analysis):
    odd = NEW[:4].astype({"dose": object})
    odd.loc[0, "ward"], odd.loc[1, "age"], odd.loc[2, "dose"] = "annex", 5000, "lots"
    found = analysis.predict(odd)
    assert found.warning.tolist() == ["ward has a new level", "age is out of range", "dose is unreadable", ""]
    assert found.probability.between(0, 1).all()


def test_a_gap_that_training_never_had_is_flagged(analysis):
    found = analysis.predict(NEW[:1].assign(age=np.nan, dose=np.nan))
    assert found.warning[0] == "age is missing, as it never was in training"


def test_every_line_is_accounted_for(analysis, tmp_path):
    header, *lines = NEW.to_csv(index=False).splitlines()
    (tmp_path / "new.csv").write_text("\n".join([header, *lines[:9], "1,2", *lines[9:], "Total,9.5,90,,"]))
    tally = score_file(analysis.scorer, tmp_path / "new.csv", tmp_path / "scored.csv")
    found = pd.read_csv(tmp_path / "scored.csv")
    assert found.warning[9].startswith("not scored") and found.age.drop(9).tolist() == NEW.age.tolist()
    assert "line 11" in tally.sentences(analysis.scorer)[1] and "line 63" in tally.sentences(analysis.scorer)[2]


def test_codes_and_booleans_that_became_numbers_are_the_same_levels():
    frame = synthetic()
    frame = frame.assign(
        ward=frame.ward.map({"east": "01", "north": "02", "south": "07", "west": "12"}), sex=frame.sex == "male"
    )
    analysis = workbench.run(frame, "outcome", models="logistic")
    pd.testing.assert_frame_equal(analysis.predict(frame.astype({"ward": int, "sex": int})), analysis.predict(frame))


@pytest.mark.parametrize("rows", [{"age": 1}, NEW.iloc[0], NEW[:0], NEW.assign(ward=[[1]] * 60)], ids=range(4))
def test_what_is_no_table_is_refused(analysis, rows):
    with pytest.raises(InputError):
        analysis.predict(rows)


def test_no_cell_opens_as_a_formula_and_ids_stay_exact(score):
    ids = ["00042", "9223372036854775807", "=1+1", "@SUM(A1)", "-2+3", "-7.5"] * 10
    frame = NEW.assign(**{"=name": ids})
    text = pd.read_csv(score(frame), dtype=str)["'=name"]
    assert text[:6].tolist() == ["00042", "9223372036854775807", "'=1+1", "'@SUM(A1)", "'-2+3", "-7.5"]
    cells = openpyxl.load_workbook(score(frame, "scored.xlsx")).active["F"][:7]
    assert [cell.value for cell in cells] == ["=name", *ids[:5], -7.5]
    assert [cell.data_type for cell in cells] == ["s"] * 6 + ["n"]


def test_reasons_name_what_favours_the_decision(analysis):
    assert analysis.predict(NEW[:1].assign(age=90.5), reasons=True).reason_1[0] == "age: 90.5"


def test_a_capacity_gives_each_weeks_ranked_list_across_chunks(score, tmp_path, monkeypatch):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(2000) % 70, "D")
    frame = synthetic(2000).assign(day=days)
    weekly = workbench.run(frame, "outcome", models="logistic", time="day", capacity=20, per="week")
    monkeypatch.setattr(limits, "PIECE", 5000)
    found = pd.read_csv(score(frame, scorer=weekly.scorer, contacts=tmp_path / "contacts.csv"))
    ranked = found.assign(week=days.to_period("W")).sort_values(["week", "probability"], ascending=[True, False])
    listed = pd.read_csv(tmp_path / "contacts.csv")
    assert listed.probability.tolist() == ranked.groupby("week").head(20).probability.tolist()
    assert listed["rank"].tolist() == list(range(1, 21)) * 10 and found.age.equals(frame.age)


def test_a_model_from_adult_scores_and_monitors_its_test_file(public_data, tmp_path):
    analysis = workbench.run(public_data / "adult.data", "column_15", models="logistic", final_test=True)
    tally = score_file(analysis.scorer, public_data / "adult-test.csv", tmp_path / "scored.csv")
    report = analysis.monitor(public_data / "adult-test.csv")
    assert tally.rows == report["performance"]["rows"] == 16281
    assert (report["finding"], report["drift"]) == ("holding", False) and report["performance"]["roc_auc"] > 0.89
