"""What holds for every page, in every state."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from tests.support import synthetic
from workbench.core.presentation.charts import DARK, chart_rows
from workbench.core.reading import SAMPLES
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.steps import STEPS
from workbench.gui.widgets import Disclosure, Scroll, Segmented, column

LONG = " with a <b>very</b> long & winding name, as exported by a survey tool"
CONTROLS = QSlider, QSpinBox, QComboBox, QTabBar
PAGE_STEPS = list(STEPS)[1:]


def tables():
    frame = synthetic(500)
    many = synthetic(900, 10)
    yield "two classes", frame.assign(day=pd.date_range("2024-01-01", periods=500))
    yield (
        "long names",
        many.assign(ward=many.ward + LONG, outcome=many.outcome + LONG).rename(
            columns={name: name + LONG for name in frame.columns[:-1]}
        ),
    )
    yield "only categories", frame[["ward", "sex", "outcome"]]
    yield "one feature", frame[["dose", "outcome"]][:40]


def views(pilot, step):
    """The page in each of its views."""
    page = pilot.visit(step)
    yield page
    for switch in page.findChildren(Segmented):
        for value in [*switch.buttons][::-1] if switch.isVisible() else ():
            switch.choose(value)
            pilot.settle()
            yield page


@pytest.mark.parametrize(("name", "frame"), list(tables()), ids=lambda each: each if isinstance(each, str) else "")
def test_every_view_draws_fits_and_is_named(pilot, tmp_path, name, frame):
    frame.to_csv(tmp_path / "table.csv", index=False)
    pilot.open(tmp_path / "table.csv")
    pilot.train()
    for step in PAGE_STEPS:
        for page in views(pilot, step):
            assert not page.grab().isNull() and page.content.isVisible() and not page.trouble.isVisible()
            assert pilot.window.size() == QSize(1280, 720)
            for widget in (each for each in page.findChildren(QWidget) if each.isVisible()):
                if isinstance(widget, Scroll):
                    assert not widget.horizontalScrollBar().maximum(), step
                elif isinstance(widget, ChartView):
                    assert widget.chart or widget.placeholder.endswith("."), widget.accessibleName()
                    assert not widget.chart or list(chart_rows(widget.chart))
                elif isinstance(widget, QLabel):
                    assert widget.textFormat() == Qt.TextFormat.PlainText
                elif isinstance(widget, QLineEdit | QComboBox | QAbstractItemView) and not isinstance(
                    widget, QHeaderView
                ):
                    assert widget.accessibleName(), step


def turn_wheel(widget):
    """Two notches down over its middle, by the route that a real mouse's events take."""
    window = widget.window()
    QTest.wheelEvent(window.windowHandle(), widget.mapTo(window, widget.rect().center()), QPoint(0, -240))


def setting(widget):
    return widget.metaObject().userProperty().read(widget) if not isinstance(widget, QTabBar) else widget.currentIndex()


def test_the_wheel_changes_no_setting_on_any_page(trained):
    before, kinds = trained.state.project, set()
    for step in PAGE_STEPS:
        for disclosure in trained.visit(step).findChildren(Disclosure):
            disclosure.set_open(True)
        for page in views(trained, step):
            for widget in page.findChildren(QWidget):
                if isinstance(widget, (*CONTROLS, QLineEdit)) and widget.isVisible():
                    kinds.add(type(widget).__name__)
                    value, place = setting(widget), widget.rect().center()
                    widget.setFocus()
                    for notches in (QPoint(0, 240), QPoint(0, -120)):
                        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
                        QApplication.sendEvent(widget, QWheelEvent(place, place, QPoint(), notches, *keys, False))
                        assert setting(widget) == value, (step, widget.accessibleName())
    assert trained.state.project is before and {"QSlider", "Choice", "NumberField"} <= kinds


@pytest.mark.parametrize("kind", CONTROLS)
def test_the_wheel_over_a_control_scrolls_the_page(qapp, qtbot, kind):
    control, filler = kind(), QWidget(minimumHeight=2000)
    for name in "abc":
        if kind in (QComboBox, QTabBar):
            (control.addItem if kind is QComboBox else control.addTab)(name)
    if kind in (QSlider, QSpinBox):
        control.setValue(50)
    qtbot.addWidget(page := Scroll(column(control, filler)))
    page.resize(300, 300)
    with qtbot.waitExposed(page):
        page.show()
    value = setting(control)
    turn_wheel(control)
    assert setting(control) == value and page.verticalScrollBar().value() > 0


def test_a_page_with_nothing_to_show_says_what_to_do(pilot, table):
    pilot.window.go("decide")
    assert "Open a file" in [label.text()[:11] for label in pilot.window.findChildren(QLabel) if label.isVisible()]
    pilot.open(table)
    for step in ("boundaries", "decide", "explain", "subgroups", "card", "apply"):
        page = pilot.visit(step)
        assert page.empty.isVisible() and page.empty.button.text() == "Train"
    page.empty.button.click()
    pilot.settle()
    assert page.content.isVisible()


def test_another_table_replaces_every_page(trained):
    for sample in (SAMPLES[2], SAMPLES[1]):
        for step in PAGE_STEPS:
            trained.visit(step)
        trained.open(sample)
        trained.train()
    assert trained.visit("subgroups").by.value in trained.state.project.table
    assert trained.visit("boundaries").plane.x.title in trained.state.project.table


def test_every_page_follows_training_and_stale_settings(trained):
    for number, step in enumerate(PAGE_STEPS[PAGE_STEPS.index("models") :]):
        page = trained.visit(step)
        trained.state.set_plan("Change the split", seed=number + 1, models=("lda", "tree")[number % 2 :])
        assert page.stale.isVisible()
        trained.state.train()
        trained.settle()
        assert not page.stale.isVisible() and not page.trouble.isVisible()


def test_the_dark_theme_reaches_the_charts(trained):
    chart = trained.visit("decide").scores
    try:
        theme.set_appearance("dark")
        assert chart.grab().toImage().pixelColor(150, 4).name() == DARK.surface
    finally:
        theme.set_appearance("system")
