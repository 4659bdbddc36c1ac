"""Kept runs, the audit trail, retraining, recalibration, versions and the history of checks."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

import workbench
from tests.support import synthetic, table_of
from workbench.core.base import InputError
from workbench.core.decision import Costs, Policy
from workbench.core.presentation.documents import to_html
from workbench.core.project import Project, log_entry
from workbench.core.reading import set_missing_marks
from workbench.core.table import Role

FRAME = synthetic(600)


def run(frame=FRAME, **settings):
    return workbench.run(frame, "outcome", **{"models": "lda"} | settings)


def card_text(analysis):
    return to_html(analysis.card().document)


def fewer_positives(rows=2400, seed=5):
    frame = synthetic(rows, seed=seed)
    return frame[(frame.outcome == "no") | (frame.index % 4 == 0)].reset_index(drop=True)


def held_out(analysis):
    development, scored = analysis.project.study.development, analysis.project.scored
    return pd.DataFrame({"truth": scored.truth, "p": scored.score}, development.rows[development.held_out])


def test_saving_over_adds_a_run_that_is_described_and_paired(tmp_path, command):
    path = tmp_path / "p.cwb"
    first, second = run(save=path), run(save=path, ignore="age", calibration="none")
    second.save(path)  # which is no third run
    history = json.loads(command("runs", path, "--json")[1])
    assert (history["tried"], history["split_changed"]) == (2, False)
    newest = history["runs"][1]
    assert newest["changes"] == ["Role of “age”: from feature to ignored", "Calibration: from auto to none"]
    old, new, found = held_out(first), held_out(second), newest["against_previous"]
    for key, measure in (("log_loss", log_loss), ("roc_auc", roc_auc_score)):
        expected = measure(new.truth, new.p) - measure(old.truth, old.p)
        assert found[key]["difference"] == pytest.approx(expected, abs=1e-5)
        assert found[key]["verdict"] == "clearly worse"
    assert "2 runs, all with the same sealed test set" in card_text(workbench.load(path))
    assert "clearly worse" in command("runs", path, "--compare", 2, 1)[1]


def test_a_changed_split_stays_on_the_card_after_its_run_is_deleted(tmp_path):
    path = tmp_path / "p.cwb"
    first, second = run(save=path), run(save=path, seed=1, final_test=True)
    old, new = held_out(first), held_out(second)
    assert "split_changed" in [notice["code"] for notice in second.figures["notices"]]
    shared = old.index.intersection(new.index)
    found = second.compare(2, 1)
    assert found["rows"] == len(shared) < len(old)
    expected = log_loss(new.truth[shared], new.p[shared]) - log_loss(old.truth[shared], old.p[shared])
    assert found["log_loss"]["difference"] == pytest.approx(expected, abs=1e-5)
    second.with_runs(delete=1).save(path)
    left = workbench.load(path)
    assert ([each["number"] for each in left.history["runs"]], left.history["tried"]) == ([2], 2)
    seen = len(old.index.intersection(second.project.final.rows))
    assert f"Other runs were developed on {seen} of the 120 test rows" in card_text(left)
    assert "Test set used once: no" in card_text(left)


def test_setting_a_column_aside_keeps_the_test_set_though_a_few_rows_then_match():
    frame = FRAME.assign(**{name: np.random.default_rng(k).normal(size=600) for k, name in enumerate("xyz")})
    frame = pd.concat([frame, frame[:2].assign(z=[7.5, 8.5])], ignore_index=True)
    first, second = (run(frame, ignore=names).project.study.development for names in ((), "z"))
    np.testing.assert_array_equal(first.test_rows, second.test_rows)


def test_a_restored_run_scores_as_it_did_with_no_new_run_or_look(tmp_path, command):
    path = tmp_path / "p.cwb"
    first = run(save=path, final_test=True, cost_fp=1, cost_fn=4, add={"load": "[dose] * [visits]"})
    run(save=path, type={"visits": "category"}, marks={"ward": ["west"]}, models="naive_bayes")
    assert command("runs", path, "--name", "1=plain", "--star", "plain", "--restore", "plain")[0] == 0
    back = workbench.load(path)
    pd.testing.assert_frame_equal(back.predict(FRAME), first.predict(FRAME))
    assert back.figures["test"] == first.figures["test"]
    assert [(each["name"], each["starred"], each["current"]) for each in back.history["runs"]] == [
        ("plain", True, True),
        ("", False, False),
    ]
    assert "is the one in use" in command("runs", path, "--delete", 1)[2]
    assert "no run “9”" in command("runs", path, "--star", 9)[2]


def test_the_log_says_what_changed_from_what_to_what():
    old = Project(table_of(FRAME), policy=Policy(costs=Costs(1, 5)))
    new = old.with_source(set_missing_marks(old.source, "ward", ["west"])).with_role(["age", "sex"], Role.IGNORED)
    plan = replace(old.plan, settings={"knn": {"k": 25}}, test_size=0.3)
    entry = log_entry("Edit", old, replace(new, plan=plan, policy=Policy(costs=Costs(1, 8))))
    for words in (
        "Role of “age”, “sex”: from feature to ignored",
        "Missing marks of “ward”: added “west”",
        "k: from automatic to 25",
        "Test size: from 0.2 to 0.3",
        "Cost of a miss: from 5 to 8",
    ):
        assert words in entry


def test_no_run_s_words_leave_the_full_project(tmp_path):
    frame, path = FRAME.assign(ward=FRAME.ward.mask(FRAME.index < 2, "Zebedee")), tmp_path / "p.cwb"
    run(frame, save=path, marks={"ward": ["Zebedee"]})
    analysis = run(frame, save=path).with_runs(name={2: "Zebedee"})
    analysis = analysis.retrain(pd.concat([frame, synthetic(300, seed=1)], ignore_index=True))
    assert "Zebedee" in json.dumps(analysis.history)
    analysis.without_data().save(tmp_path / "public.cwb")
    with zipfile.ZipFile(tmp_path / "public.cwb") as archive:
        assert b"Zebedee" not in archive.read("project.json")


def test_retraining_keeps_the_set_up_and_compares_on_rows_new_to_both(tmp_path, command):
    path, file = tmp_path / "p.cwb", tmp_path / "all.csv"
    settings = {"ignore": "sex", "marks": {"ward": ["west"]}, "add": {"load": "[dose] * [visits]"}, "threshold": 0.3}
    first = run(save=path, final_test=True, card_text={"owner": "Risk"}, **settings)
    both = pd.concat([FRAME, synthetic(500, seed=1)], ignore_index=True).sample(frac=1, random_state=0)
    both.assign(extra=np.arange(1100) % 7).rename(columns={"age": "AGE"}).to_csv(file, index=False, sep=";")
    status, output, messages = command("retrain", path, file, "--save", path, "--json")
    figures, second = json.loads(output), workbench.load(path)
    assert (status, figures["version"], figures["test"]) == (0, 2, None)
    assert figures["models"]["lda"]["log_loss"] == pytest.approx(
        run(both, **settings).figures["models"]["lda"]["log_loss"]
    )
    assert "set aside until you give them a role: “extra”" in messages
    assert second.project.card_text == {"owner": "Risk"}

    new = held_out(second)
    new = new[~both.index[new.index].isin(first.project.study.development.rows)]
    old = first.predict(both.iloc[new.index]).probability.to_numpy()
    found = figures["renewal"]
    assert found["comparison"]["rows"] == len(new)
    assert found["comparison"]["log_loss"]["other"] == pytest.approx(log_loss(new.truth, old))
    assert found["decisions_changed"] == ((old >= 0.3) != (new.p >= 0.3)).sum()
    assert "The version before was developed on" in card_text(second)

    assert set(second.predict(FRAME).model_version) == {"2"}
    back = second.with_runs(restore_version=1)
    pd.testing.assert_frame_equal(back.predict(FRAME).drop(columns="model_version"), first.predict(FRAME))
    assert len(back.project.looks) == 1
    assert "version 1" in card_text(back)


def test_retraining_keeps_the_positive_class_and_reports_what_it_cannot_do():
    first, later = run(), synthetic(900, seed=2)
    assert first.retrain(later[(later.outcome == "yes") | (later.index % 4 == 0)]).figures["positive"] == "yes"
    found = first.retrain(later.drop(columns="ward")).renewal
    assert (found["verdict"], found["notes"]) == ("cannot tell", ["Gone, so the new model does without: “ward”."])
    with pytest.raises(InputError, match="no “outcome”"):
        first.retrain(later.drop(columns="outcome"))
    with pytest.raises(InputError, match="needs the full project"):
        first.without_data().retrain(later)


def test_recalibrating_mends_the_probabilities_and_keeps_the_ranking(tmp_path, command):
    path, file, later, fresh = tmp_path / "p.cwb", tmp_path / "later.csv", fewer_positives(), fewer_positives(seed=6)
    first = run(save=path, final_test=True, min_recall=0.8)
    later.to_csv(file, index=False)
    assert first.monitor(fresh)["finding"] == "recalibrate"
    found = json.loads(command("recalibrate", path, file, "--save", path, "--json")[1])
    second = workbench.load(path)
    assert (found["version"], found["verdict"], len(second.project.looks)) == (2, "clearly better", 1)

    old, new, truth = first.predict(later), second.predict(later), later.outcome == "yes"
    logits = np.log(old.probability / (1 - old.probability)).to_numpy()[:, None]
    platt = LogisticRegression(alpha=1e-6).fit(logits, truth).predict_proba(logits)[:, 1]
    np.testing.assert_allclose(new.probability, platt, atol=0.02)
    assert found["comparison"]["log_loss"]["value"] > log_loss(truth, new.probability)  # it was judged on unseen rows
    assert (old.decision == new.decision).all()  # a tuned threshold keeps its cases
    for analysis in (second, second.without_data()):
        pd.testing.assert_frame_equal(analysis.predict(later), new)
        assert analysis.monitor(fresh)["finding"] not in ("recalibrate", "retrain")
    assert f"recalibrated on {len(later):,} later outcomes" in card_text(second)


def test_recalibrating_refuses_the_training_rows_and_rows_without_outcomes():
    first = run()
    with pytest.raises(InputError, match="600 rows of the training file"):
        first.recalibrate(FRAME)
    with pytest.raises(InputError, match="needs outcomes"):
        first.recalibrate(synthetic(seed=3).drop(columns="outcome"))


@pytest.mark.parametrize("without_data", [False, True])
def test_monitoring_keeps_one_check_for_each_file(tmp_path, command, without_data):
    path, report = tmp_path / "p.cwb", tmp_path / "report.html"
    run(save=path, without_data=without_data)
    for name, frame in (
        ("a", synthetic(seed=1).drop(columns="outcome")),
        ("b", fewer_positives()),
        ("a", synthetic(seed=1)),
    ):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        output = command("monitor", path, tmp_path / f"{name}.csv", "--record", "--json", "--report", report)[1]
    checks = workbench.load(path).history["checks"]
    assert [each["file"] for each in checks] == ["a.csv", "b.csv"]
    assert checks[0]["figures"]["roc_auc"] == json.loads(output)["performance"]["roc_auc"]
    assert "Over the checks so far" in report.read_text(encoding="utf-8")


def test_a_capacity_is_changed_at_scoring_and_nowhere_else(tmp_path, command):
    path, file, out = tmp_path / "p.cwb", tmp_path / "new.csv", tmp_path / "out.csv"
    analysis = run(save=path, capacity=10, per=100, final_test=True)
    synthetic(200, seed=1).to_csv(file, index=False)
    saved = path.read_bytes()
    assert command("score", path, file, "--out", out, "--capacity", 25)[0] == 0
    scored = pd.read_csv(out)
    assert set(scored.index[scored.decision == "yes"]) == set(scored.probability.nlargest(50).index)
    assert (analysis.predict(file, capacity=25).decision == scored.decision).all()
    assert (analysis.predict(file).decision == "yes").sum() == 20
    assert path.read_bytes() == saved
    with pytest.raises(InputError, match="no capacity"):
        run().predict(file, capacity=5)
