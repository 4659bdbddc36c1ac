"""Whether more rows would help the chosen model, and whether fewer columns would do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.core.base import InputError, Progress
from workbench.core.diagnosis import FewerColumns, LearningCurve, columns_chart, learning_chart, wording
from workbench.core.presentation import formats
from workbench.core.project import Diagnosis, with_spare_columns
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.page import Page
from workbench.gui.widgets import Banner, Button, Card, Choice, Flow, Label, column, row

NEEDS = ("needs", "Rows and columns", "Would more rows help, and would fewer columns do?")


class NeedsView(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._spare = page, tuple[str, ...]()
        self.model, self.left_out = Choice("Model", help="The model that is fitted again."), Banner()
        self.model.edited.connect(page.invalidate)
        self.curve, self.path = (ChartView(name, height=250, framed=False) for name in ("Learning curve", "Columns"))
        self.rows_verdict, self.columns_verdict = Label(), Label()
        self._rows_method, self._columns_method = Label(style="small"), Label(style="small")
        self.use = Button("Use these columns", self._use, "primary", "Trains again without the others.")
        rows = Card(self.rows_verdict, (self.curve, 1), self._rows_method, title="Would more rows help?")
        columns = Card(self.columns_verdict, (self.path, 1), self._columns_method, title="Would fewer columns do?")
        columns.header.addWidget(self.use)
        chooser = row(Label("Fit again", "muted", wrap=False), self.model, None)
        self.setLayout(column(self.left_out, chooser, (Flow(380, [rows, columns]), 1), gap=theme.WIDE))

    def refresh(self) -> None:
        page, project = self._page, self._page.project
        study = project.trained_study
        if page.differs("spare", spare := project.plan.spare):
            text = f"Left out as spare: {wording.named(spare)}." if spare else ""
            self.left_out.say(text, "info", [("Use them again", self._use_all)])
        self.model.set_options([(each.name, each.label) for each in study.models])
        if page.differs("needs of", project.model) and project.result.kind == "model":
            self.model.set_value(project.model)
        self.use.setEnabled(not page.state.is_stale)
        if page.state.is_training:
            self._wait("curve", "Waiting for the training to finish.")
            self._wait("columns", "Waiting for the training to finish.")
            return
        diagnosis = Diagnosis.of(project, self.model.value)
        color, result = study.color(diagnosis.name), study[diagnosis.name]
        for name, work, show, title in (
            ("curve", diagnosis.learning_curve, self._show_curve, "Tracing the learning curve"),
            ("columns", diagnosis.fewer_columns, self._show_columns, "Trying fewer columns"),
        ):
            if page.differs(name, result):
                self._clear(name, f"{title}…")
                page.compute(name, partial(_or_reason, work), partial(show, color), title=title)

    def _wait(self, name: str, why: str) -> None:
        self._page.abandon(name)
        self._clear(name, why)

    def _clear(self, name: str, why: str) -> None:
        chart, *labels = {
            "curve": (self.curve, self.rows_verdict, self._rows_method),
            "columns": (self.path, self.columns_verdict, self._columns_method),
        }[name]
        chart.set_chart(None, why)
        for label in labels:
            label.setText("")
        if name == "columns":
            self.use.hide()

    def _show_curve(self, color: str, curve: LearningCurve | str) -> None:
        if isinstance(curve, str):
            self._clear("curve", curve)
            return
        self.rows_verdict.setText(wording.curve_sentence(curve))
        self._rows_method.setText(wording.curve_method(curve))
        self.curve.set_chart(learning_chart(curve, color))

    def _show_columns(self, color: str, found: FewerColumns | str) -> None:
        if isinstance(found, str):
            self._clear("columns", found)
            return
        self.columns_verdict.setText(wording.columns_sentence(found))
        self._columns_method.setText("\n".join([*wording.columns_lists(found), wording.columns_method(found)]))
        self.path.set_chart(columns_chart(found, color))
        self._spare = found.spare
        self.use.setText(f"Use {formats.counted(len(found.columns), 'column')}")
        self.use.setVisible(bool(found.spare))

    def _use(self) -> None:
        spare, state = self._spare, self._page.state
        state.edit(f"Leave out as spare: {wording.named(spare)}", lambda each: with_spare_columns(each, spare))
        state.train()

    def _use_all(self) -> None:
        state = self._page.state
        state.edit("Use the spare columns again", lambda each: replace(each, plan=replace(each.plan, spare=())))
        state.train()


def _or_reason[T](work: Callable[[Progress], T], progress: Progress) -> T | str:
    """Too few rows are an answer, which trying again would not change."""
    try:
        return work(progress)
    except InputError as error:
        return str(error)
