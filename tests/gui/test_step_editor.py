"""The forms for steps, worked with the keyboard as an analyst would."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.core.recipe.support import table, visit_table, visits
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, LookUp, Previewer, Recipe, prepare, propose_look_up
from workbench.gui.pages.prepare.editor import StepEditor, try_step
from workbench.gui.widgets import Button

WARDS = table({"ward": ["east", "west"], "beds": [10.5, 20.5], "fee": [1.5, 2.5]}, "wards.csv")
PREPARED = prepare(visit_table(visits()), Recipe(), {WARDS.name: WARDS})
PREVIEWER = Previewer.of(PREPARED, PREPARED.table["missed"], ("yes",))


@pytest.fixture
def editor(qtbot):
    editor = StepEditor()
    qtbot.addWidget(editor)
    editor.edited.connect(lambda: editor.show_result(editor.step and try_step(PREVIEWER, editor.step)))
    editor.show()
    return editor


def test_a_form_writes_the_formula_and_keeps_a_typed_name(editor, qtbot):
    form = editor.columns
    editor.start(PREVIEWER, AddColumn)
    form.kind.choose("bins")
    assert (editor.step.name, len(editor.groups.rows)) == ("fee band", 6)
    form.name.selectAll()
    qtbot.keyClicks(form.name, "misses")
    form.kind.choose("history")
    form.summary.choose("count_where")
    form.where.column.choose("missed")
    assert not editor.done.isEnabled()
    qtbot.keyClicks(form.where.value, "yes")
    with qtbot.waitSignal(editor.accepted) as accepted:
        editor.done.click()
    assert accepted.args == [AddColumn("misses", 'EARLIER_COUNT([missed] = "yes")')]


def test_a_name_is_completed(editor, qtbot):
    editor.start(PREVIEWER, KeepRows)
    qtbot.keyClicks(editor.keep.formula, "5 < [fe")
    qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert editor.step == KeepRows("5 < [fee]")
    assert editor.summary.text().startswith(f"Keeps {(visits().fee > 5).sum()} of 300 rows")


def test_a_fault_is_marked_and_mended_in_one_click(editor):
    editor.start(PREVIEWER, AddColumn, AddColumn("x", '"😀" & [wart]'))
    (mark,) = editor.columns.formula.extraSelections()
    assert (mark.cursor.selectedText(), editor.done.isEnabled()) == ("[wart]", False)
    editor.problem.findChild(Button).click()
    assert (editor.step.formula, editor.done.isEnabled()) == ('"😀" & [ward]', True)


def test_levels_are_merged_and_ordered_and_open_again_as_they_were(editor):
    form = editor.levels
    editor.start(PREVIEWER, LabelLevels)
    form.column.choose("ward")
    form.rename("north", "east")
    form.levels.setCurrentCell(2, 0)
    form.up.click()
    form.up.click()
    step = editor.step
    assert step == LabelLevels("ward", (("north", "east"),), ("west", "east"))
    editor.start(PREVIEWER, LabelLevels, step, is_new=False)
    assert editor.step == step


def test_a_look_up_fetches_the_ticked_columns(editor):
    editor.start(PREVIEWER, LookUp, propose_look_up(PREPARED.table, WARDS))
    editor.look_up.fetched.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert editor.step == LookUp("wards.csv", (("ward", "ward"),), (("fee", "fee (wards)"),))
    assert [row[0].text for row in editor.groups.rows] == ["Matched", "No match"]
