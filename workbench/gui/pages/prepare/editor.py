"""Where one step is written: its form, any fault with the button that mends it, and a live preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from workbench.core.base import InputError
from workbench.core.presentation import formats
from workbench.core.recipe import AddColumn, FormulaError, KeepRows, LabelLevels, LookUp, Preview, Previewer, Step
from workbench.core.table import Table
from workbench.gui import theme
from workbench.gui.pages.prepare.columns import ColumnForm, KeepForm
from workbench.gui.pages.prepare.levels import LevelsForm
from workbench.gui.pages.prepare.lookup import LookUpForm
from workbench.gui.widgets import (
    Banner,
    Button,
    Card,
    Cell,
    Heading,
    Label,
    NoticeList,
    Switch,
    TableView,
    add,
    panel,
    row,
)
from workbench.gui.widgets.controls import commit_typing

TITLES: dict[type[Step], str] = {
    AddColumn: "Add a column",
    KeepRows: "Keep rows where…",
    LabelLevels: "Label, merge or order levels",
    LookUp: "Look up columns in another table",
}


def try_step(previewer: Previewer, step: Step) -> Preview | InputError:
    try:
        return previewer.preview(step)
    except InputError as problem:
        return problem


class StepEditor(Card):
    """On `edited`, its page works out `try_step` off the window's thread and hands the result to `show_result`."""

    edited = Signal()
    accepted = Signal(object)
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__(title=TITLES[AddColumn])
        self.columns, self.keep, self.levels, self.look_up = ColumnForm(), KeepForm(), LevelsForm(), LookUpForm()
        self._forms: dict[type[Step], ColumnForm | KeepForm | LevelsForm | LookUpForm] = {
            AddColumn: self.columns,
            KeepRows: self.keep,
            LabelLevels: self.levels,
            LookUp: self.look_up,
        }
        self._kind: type[Step] = AddColumn
        self._is_enabled = True
        self._switch, self.problem, self.summary = Switch(self._forms), Banner(), Label(style="strong")
        self.notices = NoticeList(lambda _: None)
        self.examples, self.groups = TableView("Examples"), TableView("Outcome by value")
        self.done = Button("Add step", self._accept, "primary")
        self.cancel = Button("Cancel", self.cancelled.emit)
        self._tables = panel(row((self.examples, 3), (self.groups, 2), gap=theme.MARGIN))
        add(self.header, self.cancel, self.done)
        add(self.body, self._switch, self.problem, self.notices, self.summary, (self._tables, 100), None)
        for form in self._forms.values():
            form.edited.connect(self.edited)
        for field in (self.columns.formula, self.keep.formula):
            field.entered.connect(self.done.click)
        for line in (self.columns.name, self.keep.condition.value):
            line.returnPressed.connect(self.done.click)

    @property
    def step(self) -> Step | None:
        step = self._forms[self._kind].step
        return step and replace(step, enabled=self._is_enabled)

    def start(self, previewer: Previewer, kind: type[Step], step: Step | None = None, is_new: bool = True) -> None:
        self._kind, self._is_enabled = kind, step.enabled if step else True
        before, table = previewer.rows.prepared, previewer.table
        self.blockSignals(True)
        if isinstance(step, LookUp):
            self.look_up.start_with(table, before.lookups.get(step.table, Table(())), step)
        elif kind is LabelLevels:
            self.levels.start_with(table, step if isinstance(step, LabelLevels) else None)
        elif kind is KeepRows:
            self.keep.start_with(table, before.lineage.outcomes, step if isinstance(step, KeepRows) else None)
        else:
            self.columns.start_with(table, before.lineage.outcomes, step if isinstance(step, AddColumn) else None)
        self.blockSignals(False)
        self._switch.show_view(kind)
        self.title.setText(TITLES[kind])
        self.done.setText("Add step" if is_new else "Change step")
        self.show_result(None)
        self.edited.emit()

    def show_result(self, result: Preview | InputError | None) -> None:
        preview = result if isinstance(result, Preview) else None
        field, actions = self.keep.formula if self._kind is KeepRows else self.columns.formula, []
        if isinstance(result, FormulaError) and result.replacement:
            actions.append((f"Use {result.replacement}", partial(field.replace, result.span, result.replacement)))
        field.mark(result.span if isinstance(result, FormulaError) else None)
        self.problem.say(str(result) if isinstance(result, InputError) else "", "warning", actions)
        self.notices.set_notices(preview.notices if preview else ())
        self.summary.say(preview.summary if preview else "")
        self._tables.setVisible(bool(preview))
        self.done.setEnabled(bool(preview))
        if preview:
            self._show_tables(preview)

    def _show_tables(self, preview: Preview) -> None:
        cells = [
            [Cell(text[:200]) if text else Cell("missing", tone="muted") for text in each] for each in preview.examples
        ]
        self.examples.set_rows(preview.header, cells)
        headings = [Heading("Value"), Heading("Rows", numeric=True)]
        rows = [[Cell(group.label), Cell(f"{group.rows:,}", group.rows)] for group in preview.groups]
        if preview.outcome:
            headings.append(Heading(f"Share “{preview.outcome}”", numeric=True))
            highest = max((group.rate or 0 for group in preview.groups), default=0) or 1
            for line, group in zip(rows, preview.groups, strict=True):
                line.append(Cell(formats.percent(group.rate), group.rate, share=(group.rate or 0) / highest))
        self.groups.set_rows(headings, rows)

    def _accept(self) -> None:
        commit_typing()
        if step := self.step:
            self.accepted.emit(step)
