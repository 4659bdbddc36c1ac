"""The Mistakes view, the Rows and columns view, and the decision's columns of the leaderboard."""

import pytest
from PySide6.QtCore import Qt

from tests.support import synthetic
from workbench.core.decision import Capacity, Costs, Goal, Policy


@pytest.fixture
def quick(pilot, tmp_path):
    frame = synthetic(1500).assign(patient_id=[f"P-{k:04}" for k in range(1500)])
    frame.loc[frame.ward == "north", "outcome"] = frame.outcome.map({"yes": "no", "no": "yes"})
    frame.to_csv(tmp_path / "table.csv", index=False)
    pilot.open(tmp_path / "table.csv")
    pilot.state.set_plan("Choose the models", models=("lda", "naive_bayes"))
    pilot.train()
    return pilot


def test_a_segment_lists_its_mistakes_and_a_row_opens_in_one_case(quick, qtbot):
    page = quick.visit("explain")
    page.view.choose("mistakes")
    quick.settle()
    view = page.mistakes
    assert "ward is “north”" in view.segments.rows[0][0].whole
    view.segments.selectRow(0)
    quick.settle()
    row, identifier = (cell.text for cell in view.cases.rows[2][:2])
    for typed, count in (("nobody", 0), (identifier.lower(), 1)):
        view.search.setText(typed)
        qtbot.keyClick(view.search, Qt.Key.Key_Return)
        quick.settle()
        assert len(view.cases.rows) == count
        assert count or "No development row" in view.note.text()
    view.open.click()
    quick.settle()
    assert (page.view.value, page.case.row.value) == ("case", int(row))
    assert page.case.fields["ward"].currentText() == "north"


def test_one_click_uses_fewer_columns_and_another_brings_them_back(quick):
    page = quick.visit("models")
    page.view.choose("needs")
    quick.settle()
    view = page.needs_view
    assert view.curve.chart
    view.use.click()
    quick.settle()
    project = quick.state.project
    assert "sex" in project.plan.spare
    assert "sex" not in project.study.development.features
    assert not project.is_stale
    assert view.left_out.isVisible()
    quick.state.undo()
    assert not quick.state.project.plan.spare


def test_costs_and_a_capacity_join_the_leaderboard_and_can_pick_the_winner(quick):
    quick.state.set_policy("Set", Policy(Goal.COST, costs=Costs(1, 5), capacity=Capacity(200, "cases", 1000)))
    page = quick.visit("models")
    chosen = next(row for row in page.leaderboard.rows if row[0].bold)
    assert chosen[1].value == quick.state.project.decision.cost
    assert " to " in chosen[2].detail
    page.view.choose("settings")
    page.settings.judge.choose("caught")
    quick.train()
    caught = [row[2].value for row in page.leaderboard.rows]
    assert caught == sorted(caught, reverse=True)
    assert "number caught" in quick.state.project.study.selection
