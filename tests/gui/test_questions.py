"""The final test, and the first change after it, ask first."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def ready(pilot, table):
    pilot.open(table)
    pilot.state.set_plan("Choose the models", models=("logistic", "tree"))
    pilot.train()
    pilot.visit("decide").form.threshold.enter("0.4")
    return pilot


@pytest.fixture
def tested(ready):
    ready.state.test()
    ready.settle()
    ready.questions.clear()
    ready.agrees = False
    return ready


def test_the_final_test_waits_for_a_yes(ready):
    ready.agrees, asker = None, ready.window.asker
    page = ready.visit("card")
    for key in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
        page.test.click()
        QTest.keyClick(asker.box, key)
        ready.wait_until(lambda: not asker.box)
        ready.settle()
        assert not ready.state.project.looks
    page.test.click()
    asker.answer(True)
    ready.settle()
    assert len(ready.state.project.looks) == 1 and ready.state.project.is_independent


def test_declining_leaves_the_state_and_the_controls(tested):
    state, page = tested.state, tested.visit("decide")
    before, form = state.project, page.form

    def shown():
        controls = form.threshold, form.costs["fn"], form.slots
        return [each.text() for each in controls], form.goal.value, page.chosen.value, state.history.undo_label

    was = shown()
    routes = (
        lambda: form.threshold.enter("0.2"),
        lambda: form.costs["fn"].enter("9"),
        lambda: form.slots.enter("20"),
        lambda: form.goal.choose("f1"),
        lambda: page.chosen.choose("tree"),
        state.undo,
    )
    for count, change in enumerate(routes, 1):
        change()
        tested.settle()
        assert len(tested.questions) == count and state.project is before and shown() == was
    assert not state.history.redo_label


def test_only_a_change_that_costs_independence_asks(tested):
    state = tested.state
    tested.visit("subgroups").on_card.click()
    tested.train()  # nothing has changed, so nothing is refitted
    state.set_plan("Change the split", seed=5)
    assert not tested.questions and state.project.is_independent
    tested.train()
    assert len(tested.questions) == 1 and state.project.final
    state.undo()
    tested.agrees, field = True, tested.visit("decide").form.threshold
    field.enter("0.3")
    field.enter("0.2")
    assert len(tested.questions) == 2 and state.project.policy.threshold == 0.2
    state.undo()
    state.undo()
    assert state.project.is_independent
    state.redo()
    assert len(tested.questions) == 3 and not state.project.is_independent


def test_a_change_while_the_test_runs_asks_too(ready):
    field = ready.visit("decide").form.threshold
    ready.state.test()
    ready.agrees = False
    field.enter("0.2")
    ready.settle()
    assert ready.state.project.final and ready.state.project.is_independent


@pytest.mark.parametrize("step", ["decide", "subgroups"])
def test_a_drag_asks_once_when_it_has_ended(tested, step):
    page, before = tested.visit(step), tested.state.project
    if step == "decide":
        widget, start = page.scores, page.scores.rect().center()
    else:
        widget = page.slider.slider
        start = QPoint(round(widget.width() * widget.value() / widget.maximum()), widget.height() // 2)
    place = page.slider.slider.value() if step == "subgroups" else None
    for asked, tested.agrees in enumerate((False, True)):
        QTest.mousePress(widget, LEFT, pos=start)
        for pixels in (10, 20, 40):
            QTest.mouseMove(widget, start + QPoint(pixels, 0))
            QTest.qWait(40)
        assert len(tested.questions) == asked and tested.state.project is before
        QTest.mouseRelease(widget, LEFT, pos=start + QPoint(40, 0))
        tested.settle()
        assert len(tested.questions) == asked + 1
        if not tested.agrees:
            QTest.mouseMove(widget, start)  # a drag that was stuck would go on here
            tested.settle()
            assert len(tested.questions) == 1 and tested.state.project is before
            assert place is None or (widget.value() == place and not widget.isSliderDown())
    assert tested.state.project.policy.threshold > 0.55
