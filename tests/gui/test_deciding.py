import pandas as pd
import pytest
from PySide6.QtCore import Qt
from pytest import approx
from sklearn.metrics import confusion_matrix

from workbench.core.decision import Costs, Goal
from workbench.core.reading import SAMPLES, set_role
from workbench.core.table import Role
from workbench.gui.listing import Listing
from workbench.gui.pages.decide.views import VIEWS
from workbench.gui.steps import STEPS

LEFT = Qt.MouseButton.LeftButton


def shown(page):
    return [int(page.matrix.cells[cell].count) for cell in ((0, 0), (0, 1), (1, 0), (1, 1))]


def test_a_drag_moves_every_figure_with_no_refit_and_is_one_undo_step(trained, qtbot):
    page, state = trained.visit("decide"), trained.state
    study, scored = state.project.study, state.project.scored
    qtbot.mousePress(page.scores, LEFT, pos=page.scores.pixel(0.45, 0))
    for place in (0.4, 0.3, 0.2):
        qtbot.mouseMove(page.scores, page.scores.pixel(place, 0))
        threshold = state.project.policy.threshold
        tn, fp, fn, tp = confusion_matrix(scored.truth, scored.score >= threshold).ravel()
        assert threshold == approx(place, abs=0.005) and shown(page) == [tn, fp, fn, tp]
        assert page.tiles["recall"].value == f"{tp / (tp + fn):.1%}"
    qtbot.mouseRelease(page.scores, LEFT)
    trained.settle()
    assert " to " in page.tiles["recall"].detail and state.project.study is study
    state.undo()
    assert not state.project.policy.has_aim
    state.redo()
    qtbot.keyClick(page.scores, Qt.Key.Key_Right)
    assert state.project.policy.threshold > threshold


def test_costs_imply_the_threshold_and_scenarios_compare_them(trained):
    page = trained.visit("decide")
    page.scenarios.pin.click()
    page.form.costs["fp"].enter("20")
    page.form.costs["fn"].enter("80")
    page.scenarios.pin.click()
    trained.settle()
    _, fp, fn, _ = shown(page)
    assert trained.window.strip.facts["Threshold"] == "0.2" and page.tiles["cost"].value == f"{20 * fp + 80 * fn:,}"
    assert page.scenarios.table.rows[1][5].value == 20 * fp + 80 * fn
    page.scenarios.table.selectRow(0)
    page.scenarios.use.click()
    assert trained.state.project.decision.threshold == 0.5


@pytest.mark.parametrize("limit", ["", "30"])
def test_every_aim_draws_every_chart(trained, limit):
    page = trained.visit("decide")
    page.form.slots.enter(limit)
    for goal, view in zip([*Goal, Goal.COST], VIEWS, strict=True):
        page.form.goal.choose(goal)
        page.view.choose(view)
        trained.settle()
        assert page.curve.chart or page.curve.placeholder
        assert sum(shown(page)) == 480


def test_a_floor_has_a_confidence_and_the_aim_can_be_dropped(trained):
    form, state = trained.visit("decide").form, trained.state
    form.goal.choose(Goal.RECALL)
    careful = state.project.decision.rates["recall"]
    form.confidence.enter("")
    assert 0.8 <= state.project.decision.rates["recall"] < careful
    form.goal.choose("none")
    assert not state.project.policy.has_aim


def test_every_cost_can_be_typed(trained):
    form = trained.visit("decide").form
    for name, text in {"fp": "50", "fn": "900", "tn": "20", "tp": "-5", "intervention": "10", "success": "40"}.items():
        form.costs[name].enter(text)
    assert trained.state.project.policy.costs == Costs(50, 900, -5, 20, 10, 0.4)


def test_a_threshold_does_not_carry_over_to_another_scale(pilot, table):
    pilot.open(table)
    pilot.state.edit_table("Set the role", lambda table: set_role(table, ["age"], Role.SCORE))
    pilot.settle()
    pilot.train()
    page = pilot.visit("decide")
    page.chosen.choose("age")
    assert 40 < pilot.state.project.decision.threshold < 60
    for step in STEPS:
        pilot.visit(step)
    page.chosen.choose("lda")
    assert pilot.state.project.decision.threshold == 0.5


def test_a_confusion_cell_lists_and_saves_its_rows(trained, table, choose, tmp_path):
    page = trained.visit("decide")
    page.matrix.cells[1, 0].click()
    trained.settle()
    choose(tmp_path / "missed.csv")
    page.findChild(Listing).save.click()
    trained.settle()
    missed = pd.read_csv(tmp_path / "missed.csv")
    assert len(missed) == shown(page)[2] and set(missed.outcome) == {"yes"}
    assert missed.age.tolist() == pd.read_csv(table).age[missed.Row - 1].tolist()


def test_the_boundary_and_the_subgroups_follow_the_threshold(trained):
    boundaries = trained.visit("boundaries")
    boundaries.slider.slider.setValue(200)
    assert {view.chart.moving[0].level for view in boundaries.views.values()} == {0.2}
    subgroups = trained.visit("subgroups")
    subgroups.slider.slider.setValue(0)
    assert {row[4].text for row in subgroups.table.rows} == {"100%"}


def test_a_class_cost_changes_the_decisions(pilot):
    pilot.open(SAMPLES[2])
    pilot.train()
    page = pilot.visit("decide")
    before = pilot.state.project.decision.confusion[:, 1].sum()
    for truth in (0, 2):
        page.class_costs.table.item(truth, 1).setText("1000000")
    assert pilot.state.project.decision.confusion[:, 1].sum() < before


def test_editing_a_case_changes_its_probability(trained):
    page = trained.visit("explain")
    page.view.choose("case")
    page.case.as_points.click()
    for age, decision in (("10", "Not flagged"), ("95", "Flagged")):
        page.case.fields["age"].enter(age)
        trained.settle()
        assert page.case.decision.value == decision and page.case.gauge.isVisible()


@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<svg"), ("CSV", b"\xef\xbb\xbfSeries")])
def test_a_chart_is_saved(trained, choose, tmp_path, suffix, start):
    choose(path := tmp_path / f"chart.{suffix.lower()}")
    next(each for each in trained.visit("models").charts[0].menu().actions() if suffix in each.text()).trigger()
    trained.settle()
    assert path.read_bytes().startswith(start)
