"""Did my last change help? Every run, and any two of them side by side."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from workbench.core.base import InputError
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.charts import Chart
from workbench.core.project import (
    KeptRun,
    Ledger,
    Project,
    deleted,
    named,
    paired,
    pairing_sentence,
    runs_grid,
    runs_tried,
    starred,
    what_changed,
)
from workbench.gui import dialogs, theme
from workbench.gui.charts.view import ChartView
from workbench.gui.page import Page
from workbench.gui.widgets import (
    Button,
    Card,
    Cell,
    Choice,
    Flow,
    Heading,
    Label,
    TableView,
    add,
    column,
    panel,
    row,
)

_Answer = QMessageBox.StandardButton
_STEP = "This run’s figure minus that of the run before, on the rows that both held out, with its 95% interval."


@dataclass(frozen=True)
class _Pair:
    text: str
    grid: TextTable | None
    charts: list[Chart]


class RunsView(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self._ledger, self._key, self._other = Ledger[Project](), "", ""
        self.table = TableView("Runs", most_rows=7)
        self.name = QLineEdit(placeholderText="A name for this run", maxLength=60)
        self.name.setAccessibleName("Name of the run")
        self.name.setMaximumWidth(theme.SIDEBAR)
        self.star, self.delete = Button("Star", self._star), Button("Delete…", self._delete)
        self.restore = Button("Restore", self._restore, help="Go back to this run’s set-up, and train it again.")
        self._list = Card(self.table, row((self.name, 1), self.star, self.restore, self.delete, None), title="Runs")
        self.against, self.summary, self.figures = Choice("Compare with"), Label(), TableView("Paired", most_rows=4)
        self.against.setMinimumWidth(180)
        self._comparison = Card(self.summary, self.figures, title="Side by side")
        add(self._comparison.header, Label("Compare with", "muted", wrap=False), self.against)
        self.charts = [ChartView(name, height=300) for name in ("ROC curve", "Precision and recall", "Calibration")]
        self._curves = panel(column(Flow(300, self.charts)))
        self.setLayout(column(self._list, self._comparison, self._curves, None, gap=theme.WIDE))
        self.table.row_selected.connect(self._select)
        self.against.edited.connect(self._compare_with)
        self.name.editingFinished.connect(self._rename)

    @property
    def _run(self) -> KeptRun | None:
        return next((run for run in self._ledger.runs if run.key == self._key), None)

    def refresh(self) -> None:
        page, project = self._page, self._page.project
        if not page.differs("runs", project.ledger, project.study, project.final, project.model, project.policy):
            return self._show_selection()
        earlier, ledger = self._ledger, project.current_ledger
        self._ledger = ledger
        if self._run is None or ledger.current != earlier.current:
            self._key, self._other = ledger.current or (ledger.runs[-1].key if ledger.runs else ""), ""
        self._list.title.setText(f"{formats.counted(runs_tried(project), 'run')} tried on this table")
        page.compute("runs", lambda _: runs_grid(ledger), self._show_runs)
        return self._show_selection()

    def _show_runs(self, grid: TextTable) -> None:
        """Newest first."""
        *_, first, second, _, _, changed = grid.header
        headings = [
            Heading("Run", widest=200),
            Heading("Model"),
            *(Heading(title, numeric=True) for title in (first, second)),
            Heading("Against the run before", _STEP),
            Heading(changed, widest=520),
        ]
        rows = []
        for title, marks, when, model, auc, loss, difference, verdict, changes in reversed(grid.rows):
            tone = "good" if verdict.endswith("clearly better") else "bad" if verdict.endswith("worse") else "ink"
            figures = (text.removesuffix(")").partition(" (") for text in (auc, loss))
            rows.append(
                [
                    Cell(title, int(title.split()[0]), marks, bold="in use" in marks),
                    Cell(model, detail=f"{when} UTC"),
                    *(Cell(text, None if text == "undefined" else float(text), bounds) for text, _, bounds in figures),
                    Cell(verdict, detail=difference, tone=tone),
                    Cell(changes, help=changes.replace("; ", "\n")),
                ]
            )
        self.table.set_rows(headings, rows)
        if self._run:
            self.table.select(self._ledger.runs[::-1].index(self._run))

    def _select(self, place: int) -> None:
        if place < len(self._ledger.runs):
            self._key, self._other = self._ledger.runs[::-1][place].key, ""
            self._show_selection()

    def _compare_with(self, key: str) -> None:
        self._other = key
        self._show_selection()

    def _show_selection(self) -> None:
        run, runs, is_idle = self._run, self._ledger.runs, not self._state.is_training
        is_other = run is not None and run.key != self._ledger.current
        self.name.setEnabled(bool(run) and is_idle)
        self.star.setEnabled(bool(run) and is_idle)
        self.delete.setEnabled(is_other and is_idle)
        self.restore.setEnabled(bool(run) and is_idle and (is_other or self._state.is_stale))
        if run and self._page.differs("run name", run.key, run.name, run.starred):
            self.name.setText(run.name)
            self.star.setText("Take the star away" if run.starred else "Star")
        others = {each.key: each for each in runs if each is not run}
        self.against.setEnabled(bool(others))
        self.against.set_options([(key, each.title) for key, each in reversed(others.items())])
        if run is None or not others:
            self._page.abandon("pair")
            return self._show_pair(_Pair("Change something and train again, and the two runs appear here.", None, []))
        other = others.get(self._other) or runs[runs.index(run) - 1]
        self.against.set_value(other.key)
        if self._page.differs("pair", run, other):
            self._page.compute("pair", lambda _: _pair(run, other), self._show_pair)
        return None

    def _show_pair(self, pair: _Pair) -> None:
        self.summary.setText(pair.text)
        self.figures.setVisible(bool(pair.grid))
        self._curves.setVisible(bool(pair.charts))
        if pair.grid:
            self.figures.show_table(pair.grid)
        for view, chart in zip(self.charts, pair.charts, strict=False):
            view.set_chart(chart)

    def _change(self, change: Callable[[Project, int], Project]) -> None:
        if run := self._run:
            try:
                self._state.set(change(self._page.project, run.number))
            except InputError as error:
                self._state.refused.emit(str(error))

    def _rename(self) -> None:
        if self._run and self.name.isModified():
            self.name.setModified(False)
            self._change(lambda project, number: named(project, number, self.name.text()))

    def _star(self) -> None:
        is_starred = bool(self._run and self._run.starred)
        self._change(lambda project, number: starred(project, number, not is_starred))

    def _restore(self) -> None:
        if self._run:
            self._state.restore_run(self._run.number)

    def _delete(self) -> None:
        if self._run:
            answers = {_Answer.Yes: lambda: self._change(deleted), _Answer.Cancel: lambda: None}
            detail = "It cannot be undone. The card still counts it among the runs that were tried."
            dialogs.ask(self, f"Delete run {self._run.number}?", detail, answers)


def _pair(run: KeptRun, other: KeptRun) -> _Pair:
    pairing, titles = paired(run, other), (f"Run {run.number}", f"Run {other.number}")
    text = "\n".join([pairing_sentence(run, other, pairing), *(f"• {each}" for each in what_changed(run, other))])
    return (
        _Pair(text, None, [])
        if isinstance(pairing, str)
        else _Pair(text, pairing.grid(*titles), pairing.charts(*titles))
    )
