"""The Prepare page in the real window."""

import pandas as pd
import pytest

from workbench.core.base import resource
from workbench.core.reading import SAMPLES
from workbench.core.table import Role
from workbench.gui.pages.replay_files import HISTORY

APPOINTMENTS = SAMPLES[4]


def test_from_the_raw_export_to_next_weeks_call_list(pilot, choose, tmp_path):
    actions = []

    def do(action, *arguments):
        actions.append(action)
        result = action(*arguments)
        pilot.settle()
        return result

    do(pilot.open, APPOINTMENTS)
    pilot.state.set_plan("Keep the test short", models=("logistic",))
    page = do(pilot.visit, "prepare")
    sealed = pilot.state.development.test_rows
    do(page.suggestions.buttons[-1].click)
    do(page.rows.filter.column.choose, "days to appointment_date")
    do(page.rows.filter.test.choose, ">")
    do(page.rows.filter.value.setText, "0")
    do(page.rows.keep.click)
    do(page.label.click)
    do(page.editor.levels.rename, "0", "comes")
    do(page.editor.levels.rename, "1", "misses")
    do(page.editor.done.click)
    assert set(pilot.state.development.test_rows) < set(sealed)
    do(page.train.click)
    do(do(pilot.visit, "decide").form.slots.enter, "60")
    do(do(pilot.visit, "card").test.click)
    page = do(pilot.visit, "apply")
    do(page.example.click)
    do(page.contacts.click)
    choose(tmp_path / "scored.csv", tmp_path / "calls.csv")
    do(page.score.click)
    calls = pd.read_csv(tmp_path / "calls.csv")
    assert (len(calls), calls.patient_id.nunique(), set(calls.decision)) == (60, 60, {"misses"})
    assert (calls.booked_at.str[:10] < calls.appointment_date).all()
    assert pilot.state.project.final.summary.values["roc_auc"] > 0.7
    assert len(actions) + 3 <= 25  # with the question before the test, and the two file names
    assert list(page.extras.buttons) == [HISTORY]


@pytest.fixture
def page(pilot, table):
    pilot.open(table)
    return pilot.visit("prepare")


def add(pilot, page, name, formula):
    page.add_column.click()
    pilot.settle()
    page.editor.columns.name.setText(name)
    page.editor.columns.formula.setPlainText(formula)
    pilot.settle()
    page.editor.done.click()
    pilot.settle()


def test_steps_are_moved_switched_off_and_undone(pilot, page):
    add(pilot, page, "a", "[age] * 2")
    add(pilot, page, "b", "[a] + 1")
    page.steps.rows[1].up.click()
    pilot.settle()
    assert "no column named “a”" in page.steps.rows[0].warning.text() and not page.train.isEnabled()
    for step in ("data", "explore", "models", "prepare"):
        pilot.visit(step)
    page.steps.rows[0].switch.click()
    pilot.settle()
    assert page.train.isEnabled() and "b" not in pilot.state.development.features
    pilot.state.undo()
    pilot.state.undo()
    pilot.settle()
    assert pilot.state.development.features[-2:] == ("a", "b")


def test_a_made_column_becomes_the_target(pilot, page):
    add(pilot, page, "old", "[age] > 60")
    page.rows.role_menu(0).actions()[list(Role).index(Role.TARGET)].trigger()
    pilot.settle()
    assert (pilot.state.development.target.positive, pilot.visit("data").target.value) == ("TRUE", "old")
    assert "age" not in pilot.state.development.features
    pilot.visit("data").target.choose("outcome")
    pilot.settle()
    assert {"age", "old"} <= set(pilot.state.development.features)


def test_files_are_looked_up_appended_and_exported(pilot, choose, tmp_path):
    whole = pd.read_csv(APPOINTMENTS.path)[:900]
    whole[:600].to_csv(tmp_path / "first.csv", index=False)
    whole[600:].to_csv(tmp_path / "second.csv", index=False, sep=";")
    pilot.open(tmp_path / "first.csv")
    page = pilot.visit("prepare")
    choose(resource("samples", "clinics.csv"), tmp_path / "second.csv", tmp_path / "out.csv")
    for act in (page.look_up.trigger, page.editor.done.click, page.append.trigger, page.export.trigger):
        act()
        pilot.settle()
    expected = whole.merge(pd.read_csv(resource("samples", "clinics.csv")), how="left").drop(columns="booked_at")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv").drop(columns="booked_at"), expected)
