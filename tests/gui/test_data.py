import pandas as pd
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QLabel

from tests.gui.test_journey import button
from tests.support import synthetic
from workbench.core.table import Role, texts_of


def test_a_dropped_file_opens(pilot, table):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    pilot.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    pilot.settle()
    assert pilot.window.step == "data" and pilot.window.strip.facts["Positive class"] == "yes"


def test_one_click_undoes_the_split_by_time(pilot, tmp_path):
    synthetic(600).assign(day=pd.date_range("2024-01-01", periods=600)).to_csv(tmp_path / "dated.csv", index=False)
    pilot.open(tmp_path / "dated.csv")
    assert pilot.state.development.split.time == "day"
    button(pilot.window.page("data"), "Split at random").click()
    pilot.settle()
    assert pilot.state.development.split.time is None


def test_a_pasted_table_opens(pilot):
    QGuiApplication.clipboard().setText(synthetic().to_csv(sep="\t", index=False))
    button(pilot.window, "Paste a table").click()
    pilot.settle()
    assert len(pilot.window.page("data").columns.rows) == 6


def test_several_columns_change_at_once_and_undo_takes_it_back(pilot, table):
    pilot.open(table)
    page = pilot.window.page("data")
    model = page.columns.model()
    page.columns.selectionModel().select(
        QItemSelection(model.index(0, 0), model.index(2, 6)), QItemSelectionModel.SelectionFlag.Select
    )
    page.editor.role.choose(Role.IGNORED)
    pilot.settle()
    assert pilot.state.development.features == ("ward", "sex")
    pilot.window.menus.undo.trigger()
    pilot.settle()
    assert len(pilot.state.development.features) == 5


def test_a_measurement_is_refused_as_the_target(pilot, table):
    pilot.open(table)
    pilot.window.page("data").target.choose("age")
    with pytest.raises(RuntimeError, match="measurement"):
        pilot.settle()
    assert pilot.window.banner.isVisible() and pilot.window.page("data").target.value == "outcome"


def test_an_ambiguous_date_is_a_question(pilot, table):
    synthetic(120).assign(day=["01/02/2024", "03/04/2024"] * 60).to_csv(table, index=False)
    pilot.open(table)
    page = pilot.window.page("data")
    assert not page.train.isEnabled()
    assert sum("could be" in label.text() for label in page.findChildren(QLabel) if label.isVisible()) == 1
    button(page, "2024-01-02 (month first)").click()
    pilot.settle()
    assert page.train.isEnabled() and texts_of(pilot.state.project.table["day"])[0] == "2024-01-02"


def test_reading_options_change_the_preview_and_changes_are_listed(pilot, table):
    synthetic(120).assign(town=["Łódź", "łódź", "Kraków"] * 40).to_csv(table, index=False, encoding="cp1250")
    pilot.open(table)
    page = pilot.window.page("data")
    page.editor.role.choose(Role.IGNORED)
    pilot.settle()
    page.view.choose("rows")
    page.reading.choices["encoding"].choose("cp1250")
    pilot.settle()
    assert page.preview.model().index(117, 6).data() == "Łódź"
    assert pilot.state.project.table["age"].role == "ignored"
    page.view.choose("changes")
    pilot.settle()
    page.changes.selectRow(0)
    page.unmerge.click()
    pilot.settle()
    assert len(pilot.state.project.table["town"].levels) == 3


def test_a_missing_mark_for_every_column_may_hold_a_comma(pilot, table):
    synthetic(120).assign(town=["Leeds", "York", "not known, refused"] * 40).to_csv(table, index=False)
    pilot.open(table)
    marks = pilot.window.page("data").reading.marks
    marks.setText('n.k.,"not known, refused"')
    marks.editingFinished.emit()
    pilot.settle()
    assert pilot.state.project.table["town"].levels == ("Leeds", "York")


def test_a_file_that_cannot_be_read_keeps_the_work(trained, tmp_path):
    before = trained.state.project
    (tmp_path / "empty.csv").touch()
    with pytest.raises(RuntimeError, match="empty"):
        trained.open(tmp_path / "empty.csv")
    assert trained.state.project is before


def test_a_column_that_gives_the_target_away_reads_as_set_aside(pilot, table):
    frame = synthetic()
    frame.assign(refund=frame.outcome.map({"no": 0.5, "yes": 9.5}) + frame.visits / 9).to_csv(table, index=False)
    pilot.open(table)
    assert pilot.window.page("data").columns.rows[-1][2].text == "set aside"


def test_a_subgroup_that_becomes_the_target_leaves_the_card(trained):
    trained.visit("subgroups").on_card.click()
    assert trained.state.project.subgroups == (("sex",),)
    trained.visit("data").target.choose("sex")
    trained.settle()
    trained.train()
    assert trained.visit("subgroups").by.value != "sex" and not trained.state.project.subgroups


def test_a_tiny_class_is_offered_for_dropping(pilot, table):
    synthetic(120).assign(outcome=["odd"] * 2 + ["no", "yes"] * 59).to_csv(table, index=False)
    pilot.open(table)
    button(pilot.window, "Drop odd").click()
    pilot.settle()
    assert pilot.state.development.classes == ("no", "yes")


def test_the_encoding_is_chosen_beside_the_words_that_it_gives(pilot, table):
    synthetic(120).assign(town=["Łódź", "Poznań", "Kraków"] * 40).to_csv(table, index=False, encoding="cp1250")
    pilot.open(table)
    page = pilot.window.page("data")
    assert "“Łódź”" in page.words.label.text() and page.encoding.value == "cp1250"
    page.encoding.choose("cp1252")
    pilot.settle()
    assert "“£ódŸ”" in page.words.label.text() and "£ódŸ" in pilot.state.project.table["town"].levels


def test_twenty_notices_of_one_kind_are_one_banner_until_it_is_opened(pilot, table):
    frame = synthetic(120)
    frame.assign(**{f"x{k}": frame.age.sample(frac=1, random_state=k).to_numpy() for k in range(20)}).mask(
        lambda each: (each == each.x0.max()) & each.columns.str.startswith("x")
    ).to_csv(table, index=False, na_rep="NA")
    pilot.open(table)
    page = pilot.window.page("data")

    def banners():
        return sum("“NA”" in label.text() for label in page.notices.findChildren(QLabel) if label.isVisible())

    assert banners() == 1
    button(page, "Show each").click()
    pilot.settle()
    assert 1 < banners() < 10
