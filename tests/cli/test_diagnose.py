"""The diagnosis, and judging by the decision, on the command line and in Python."""

import json
import shlex
from dataclasses import replace

import pandas as pd
import pytest

import workbench
from tests.support import synthetic
from workbench.command import run_command

RULE = {"cost_fp": 1, "cost_fn": 5, "capacity": 200, "per": 1000}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("diagnosis"), synthetic(700)
    pd.concat([frame, frame[:100]]).to_csv(folder / "table.csv", index=False)  # copies shape the split
    workbench.run(folder / "table.csv", "outcome", models="logistic,lda", metric="cost", save=folder / "p.cwb", **RULE)
    return folder / "p.cwb"


def test_the_command_and_python_give_the_same_answers(saved, command):
    diagnosis = workbench.diagnose(workbench.load(saved), "lda")
    row = int(diagnosis.mistakes().row[0])
    asked = "--model", "lda", "--segments", "--mistakes", "3", "--find", row, "--learning-curve", "--fewer-columns"
    assert json.loads(command("diagnose", saved, *asked, "--json")[1]) == {
        "model": "lda",
        "segments": diagnosis.segments(),
        "mistakes": diagnosis.mistakes(3).to_dict("records"),
        "found": diagnosis.find(row).to_dict("records"),
        "learning_curve": diagnosis.learning_curve(),
        "fewer_columns": diagnosis.fewer_columns(),
    }
    text = command("diagnose", saved)[1]
    assert "Where it does clearly worse" in text
    assert "The most confident mistakes" in text


def test_using_fewer_columns_keeps_the_test_set_and_can_be_repeated(saved, command, tmp_path, monkeypatch):
    found = json.loads(command("diagnose", saved, "--fewer-columns", "--save", tmp_path / "f.cwb", "--json")[1])
    before, after = workbench.load(saved), workbench.load(tmp_path / "f.cwb")
    assert found["fewer_columns"]["spare"]
    assert sorted(after.figures["features"]) == sorted(found["fewer_columns"]["columns"])
    assert after.project.study.development.test_rows.tolist() == before.project.study.development.test_rows.tolist()
    assert len(after.predict(synthetic(5)[after.figures["features"]])) == 5
    assert workbench.diagnose(before).with_fewer_columns().figures["policy"] == after.figures["policy"]
    monkeypatch.chdir(saved.parent)
    assert json.loads(command(*run_command(after.project), "--json")[1])["policy"] == after.figures["policy"]


def test_each_models_cost_and_catch_are_everywhere(saved, command, monkeypatch):
    analysis = workbench.load(saved)
    figures = analysis.figures
    own = figures["models"][figures["selected"]]
    assert figures["metric"] == "cost"
    assert own["cost"] == figures["policy"]["cost"]
    assert own["caught_interval"][0] < own["caught"] < own["caught_interval"][1]
    assert figures["baseline"]["cost_against_leader"]["clearly_worse"]
    assert analysis.leaderboard.cost.is_monotonic_increasing
    assert "Caught" in analysis.card()._repr_html_()
    monkeypatch.chdir(saved.parent)
    assert "Caught" in command(*run_command(analysis.project))[1]


def test_a_later_rule_leaves_the_winner_and_the_command_names_it(saved):
    project = workbench.load(saved).project
    later = replace(project, policy=replace(project.policy, capacity=None))
    assert not later.is_stale
    assert f"--select {project.model}" in shlex.join(run_command(later))
    assert later.trained().study.plan.terms == later.policy


def test_what_cannot_be_answered_is_refused(saved, command, tmp_path):
    workbench.load(saved).without_data().save(tmp_path / "bare.cwb")
    run = "run", saved.with_name("table.csv"), "--target", "outcome"
    for words, reason in (
        ((*run, "--metric", "cost"), "--cost-fn"),
        ((*run, "--metric", "caught"), "--capacity"),
        ((*run, "--spare", "height"), "no column named"),
        (("diagnose", tmp_path / "bare.cwb"), "without the data"),
        (("diagnose", saved, "--model", "baseline"), "Only a model"),
        (("diagnose", saved, "--mistakes", "-1"), "negative"),
        (("diagnose", saved, "--save", tmp_path / "x.cwb"), "--fewer-columns"),
    ):
        status, _, message = command(*words)
        assert (status, reason in message) == (2, True), message
