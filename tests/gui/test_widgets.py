import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocumentFragment

from workbench.core.base import Notice, Remedy
from workbench.gui.widgets import (
    Banner,
    Button,
    Cell,
    Choice,
    Flow,
    Heading,
    Label,
    NoticeList,
    NumberField,
    TableView,
    tooltip,
)


def heard(signal):
    values = []
    signal.connect(values.append)
    return values


@pytest.mark.parametrize(
    ("typed", "value"), [("0.25", 0.25), ("0,25", 0.25), ("0,250", 0.25), ("1,250", 1250), ("−3", -3), ("1 000", 1000)]
)
def test_a_number_field_reads_what_people_type(qtbot, typed, value):
    qtbot.addWidget(field := NumberField("Cost"))
    values = heard(field.edited)
    field.enter(typed)
    assert values == [value]


@pytest.mark.parametrize("typed", ["many", "nan", "inf", "11", "2.5", ""])
def test_a_number_field_marks_what_it_cannot_take_and_keeps_its_value(qtbot, typed):
    qtbot.addWidget(field := NumberField("Slots", 1, 10, whole=True))
    field.set_value(3)
    values = heard(field.edited)
    field.enter(typed)
    assert (values, field.value, field.property("invalid")) == ([], 3, True)


def test_leaving_a_number_field_untouched_keeps_every_digit(qtbot):
    qtbot.addWidget(field := NumberField("Threshold"))
    field.set_value(1 / 3)
    values = heard(field.edited)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert (values, field.value) == ([], 1 / 3)


def test_arrow_keys_step_a_share_up_to_its_limit(qtbot):
    qtbot.addWidget(field := NumberField("Test set", 0, 0.5, percent=True))
    field.enter("49")
    for _ in range(3):
        qtbot.keyClick(field, Qt.Key.Key_Up)
    assert (field.value, field.text()) == (0.5, "50%")


def test_a_choice_keeps_its_value_among_new_options_and_says_nothing(qtbot):
    qtbot.addWidget(choice := Choice("Column", [(None, "None"), (("a", 1), "A")]))
    values = heard(choice.edited)
    choice.set_value(("a", 1))
    choice.set_options([("b", "B"), (("a", 1), "A")])
    assert (choice.value, values) == (("a", 1), [])


def test_a_tooltip_shows_markup_as_text(qapp):
    assert QTextDocumentFragment.fromHtml(tooltip("<b>a</b> & <img src=x>")).toPlainText() == "<b>a</b> & <img src=x>"


@pytest.fixture
def table(qtbot):
    qtbot.addWidget(table := TableView("Scores"))
    rows = [["=b", Cell("10", 10.04, "9 to 11")], ["c", Cell("undefined")], ["a", Cell("9", 9.0)]]
    table.set_rows(["Name", Heading("Score", numeric=True)], rows)
    return table


def test_a_table_sorts_by_value_with_undefined_last_and_back_again(table):
    orders = []
    for _ in range(3):
        table.sort_by(1)
        orders.append([row[0].text for row in table.rows])
    assert orders == [["a", "=b", "c"], ["=b", "a", "c"], ["=b", "c", "a"]]


def test_a_sorted_table_reports_rows_as_they_were_given(table):
    table.sort_by(1)
    selected = heard(table.row_selected)
    table.selectRow(0)
    assert selected == [2]


def test_a_copied_table_has_whole_figures_and_no_formula(table, qtbot):
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text().splitlines()[:2] == ["Name\tScore\tScore (detail)", "'=b\t10.04\t9 to 11"]


def test_notices_put_warnings_first_and_carry_out_their_remedies(qtbot):
    remedy, applied = Remedy("Drop them", "drop_duplicates"), []
    qtbot.addWidget(notices := NoticeList(applied.append, most=1))
    notices.set_notices([Notice("a", "By the way"), Notice("b", "Duplicates", None, "warning", (remedy,))])
    (banner,) = notices.findChildren(Banner)
    banner.findChild(Button).click()
    assert (banner.label.text(), applied) == ("Duplicates", [remedy])


def test_a_grid_wraps_into_even_rows(qtbot):
    cells = [Label("cell") for _ in range(4)]
    qtbot.addWidget(grid := Flow(100, cells))
    grid.resize(350, 200)
    grid.show()
    qtbot.waitUntil(lambda: len({cell.x() for cell in cells}) == len({cell.y() for cell in cells}) == 2)
