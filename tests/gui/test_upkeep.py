"""Runs, the log, versions and checks in the real window."""

from dataclasses import replace

import pandas as pd
import pytest

from tests.support import synthetic
from workbench.core.decision import Capacity, Goal, Policy
from workbench.core.table import Role


@pytest.fixture
def quick(pilot, table):
    pilot.open(table)
    pilot.state.set_plan("Choose the models", models=("lda",))
    pilot.train()
    return pilot


def test_a_drag_is_one_entry_of_the_log_and_undo_is_another(quick):
    state, start = quick.state, len(quick.state.project.log)
    for threshold in (0.4, 0.3, 0.2):
        state.set_policy("Move the threshold", replace(state.project.policy, threshold=threshold), merge=True)
    state.undo()
    assert [event.what for event in state.project.log[start:]] == [
        "Move the threshold. Threshold: from none to 0.2",
        "Undo. Threshold: from 0.2 to none",
    ]


def test_the_finding_leads_to_versions_that_can_be_gone_back_on(quick, choose, tmp_path):
    later, state = synthetic(1600, seed=5), quick.state
    later[(later.outcome == "no") | (later.index % 4 == 0)].to_csv(tmp_path / "later.csv", index=False)
    page = quick.visit("apply")
    page.view.choose("monitor")
    for version, name in enumerate(("Recalibrate", "Retrain"), 2):
        choose(tmp_path / "later.csv")
        page.choose.click()
        quick.settle()
        [*_, button] = (each for each in page.finding.findChildren(type(page.choose)) if each.text() == name)
        button.click()
        quick.settle()
        assert state.project.ledger.version == version - 1  # until it is promoted
        assert page.renewal.figures.isVisible()
        page.renewal.promote.click()
        quick.settle()
        assert state.project.ledger.version == version
    assert (state.project.source.name, len(page.trend.table.rows)) == ("later.csv", 2)
    assert [check.verdict for check in state.project.ledger.checks] == ["recalibrate", "holding"]
    page.view.choose("versions")
    page.versions.table.selectRow(0)
    page.versions.restore.click()
    quick.settle()
    assert (state.project.source.name, state.project.ledger.version, state.project.recalibration) == (
        "table.csv",
        1,
        None,
    )


def test_the_capacity_is_changed_for_one_file(quick, choose, table, tmp_path):
    quick.state.set_policy("Set a capacity", policy := Policy(Goal.CAPACITY, capacity=Capacity(10, "cases", 100)))
    page = quick.visit("apply")
    choose(table, tmp_path / "out.csv")
    page.choose.click()
    page.capacity.enter("5")
    page.score.click()
    quick.settle()
    assert (pd.read_csv(tmp_path / "out.csv").decision == "yes").sum() == 30
    assert quick.state.project.policy == policy


def test_runs_are_listed_named_and_restored(quick):
    state, first = quick.state, quick.state.project.result.summary
    state.edit("Set a role", lambda project: project.with_role(["age"], Role.IGNORED))
    quick.train()
    page = quick.visit("models")
    page.view.choose("runs")
    quick.settle()
    runs = page.runs
    assert [cell.text for cell in runs.table.rows[0][-2:]] == [
        "Log loss: clearly worse",
        "Role of “age”: from feature to ignored",
    ]
    runs.table.selectRow(1)
    runs.name.insert("all columns")
    runs.name.editingFinished.emit()
    runs.star.click()
    runs.restore.click()
    quick.settle()
    assert (state.project.result.summary, state.is_stale) == (first, False)
    assert [(row[0].text, row[0].detail) for row in runs.table.rows] == [("2", ""), ("1 all columns", "★, in use")]
