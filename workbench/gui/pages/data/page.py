"""The target, the notices, and the table by column, by row and by change."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.core.presentation import formats
from workbench.core.reading import ask, merged_notices, set_format, set_kept_apart
from workbench.core.table import Column, ReadOptions, Role, Table
from workbench.core.workflow import read_source
from workbench.gui import theme
from workbench.gui.page import Page
from workbench.gui.pages.data.editor import ColumnEditor
from workbench.gui.pages.data.preview import Preview
from workbench.gui.pages.data.tables import CHANGE_HEADINGS, COLUMN_HEADINGS, as_used, change_rows, column_rows
from workbench.gui.reading_form import ENCODINGS, ReadingForm
from workbench.gui.state import State
from workbench.gui.widgets import (
    Banner,
    Button,
    Card,
    Cell,
    Choice,
    ElidedLabel,
    Label,
    NoticeList,
    Segmented,
    Switch,
    TableView,
    add,
    row,
)

_VIEWS = [
    ("columns", "Columns", "Each column’s type and role."),
    ("rows", "Rows", "Every row as it was read, and the reading options."),
    ("changes", "Changes", "Every row that was skipped, and every cell that was not taken as written."),
]


class DataPage(Page):
    step, needs = "data", "table"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.target = Choice("Target", help="The column that holds the outcome.")
        self.target.setPlaceholderText("Choose a column")
        self.positive = Choice("Positive class", help="The outcome to catch. By default it is the rarer of two.")
        self.target.edited.connect(self._set_target)
        self.positive.edited.connect(lambda values: state.set_plan("Set the positive class", positive=values))
        self._balance, classes = (
            ElidedLabel(style="muted"),
            Button("Merge or drop classes", self._select_target, "quiet"),
        )
        self.train = Button("Train the models", self._train, "primary")
        names = [Label(text, "strong", wrap=False) for text in ("Predict", "Positive class")]
        aim = Card(
            row(names[0], self.target, names[1], self.positive, (self._balance, 1), classes, self.train),
            margin=theme.GAP,
        )
        self.question, self.notices = Banner(), NoticeList(state.remedy, most=2)
        self.encoding = Choice(
            "Encoding", [(code, name) for name, code in ENCODINGS.items()], "How letters are stored."
        )
        self.encoding.edited.connect(self._set_encoding)
        self.words = Banner(control=self.encoding)
        self.view = Segmented("View", _VIEWS)
        self.view.edited.connect(self.invalidate)
        self.columns, self.preview, self.changes = TableView("Columns"), Preview(), TableView("Changes")
        self.columns.selection_changed.connect(self._show_selection)
        self.editor, self.reading = ColumnEditor(state), ReadingForm()
        self.reading.edited.connect(self._read_again)
        self._size, self._fixed = (
            ElidedLabel(style="muted"),
            Label("To read it another way, open the file itself.", "small"),
        )
        self.unmerge = Button(
            "Undo this merge", self._keep_apart, help="Keep the selected spelling as a level of its own."
        )
        self.changes.selection_changed.connect(lambda: self.unmerge.setEnabled(self._merge() is not None))
        self._changed: list[Any] = []
        reading = Card(self.reading, self._fixed, None, title="How the file was read")
        reading.setFixedWidth(theme.SIDEBAR)
        self._tables = Switch({"columns": self.columns, "rows": self.preview, "changes": self.changes})
        self._sides = Switch({True: self.editor, False: reading})
        tables = Card(row(self.view, (self._size, 1), self.unmerge), (self._tables, 1))
        add(self.body, aim, self.words, self.question, self.notices, (row((tables, 1), self._sides, gap=theme.WIDE), 1))

    def reset(self) -> None:
        self.view.set_value("columns")
        self.columns.set_rows(COLUMN_HEADINGS, [])
        self.preview.show_table(None)
        self._changed = []

    def refresh(self) -> None:
        table, view = self.project.source, self.view.value
        self._tables.show_view(view)
        self._sides.show_view(view == "columns")
        self.unmerge.setVisible(view == "changes")
        self.train.setEnabled(self.state.has_target and not self.state.problem)
        if self.differs("table", table, self.project.recipe):
            self._show_table(table)
        if self.differs("columns", table, giveaways := self._giveaways()):
            self.compute("columns", partial(column_rows, table, giveaways), self._show_columns)
        if view == "rows" and self.differs("rows", table):
            self.preview.show_table(table)
        if view == "changes" and self.differs("changes", table):
            self.compute("changes", partial(change_rows, table), self._show_changes)
        development = self.state.development
        self._show_classes((development.table if development else table).only(Role.TARGET))
        self._show_selection()
        checks = self.state.checks if self.question.isHidden() else ()  # until it is answered, they only repeat it
        notices = (each for each in table.notices if each.code not in ("set_aside", "encoding"))
        self.notices.set_notices([*merged_notices(checks), *notices])

    def _giveaways(self) -> set[str | None]:
        used = self.state.development.features if self.state.development else ()
        leaks = ("gives_target_away", "filled_only_for_one_class")
        return {each.column for each in self.state.checks if each.code in leaks and each.column not in used}

    def _show_table(self, table: Table) -> None:
        aside = len(table.having(Role.IGNORED))
        self.target.set_options([(name, name) for name in self.project.preparation.names])
        self.target.set_value(self.project.holder(Role.TARGET))
        size = f"{formats.counted(len(table), 'row')}, {formats.counted(len(table.columns), 'column')}"
        self._size.setText(size + (f", {aside:,} set aside" if aside else ""))
        if table.reading:
            self.reading.show_options(table.reading.asked, table.reading.found, table.reading.sheets)
        can_read_again = self.state.source is not None and not self.project.recipe.appended
        self.reading.setEnabled(can_read_again)
        self._fixed.setVisible(not can_read_again)
        words = next((each for each in table.notices if each.code == "encoding"), None)
        self.words.say(words.message if words else "", words.severity if words else "info")
        self.encoding.set_value(table.reading and table.reading.found.encoding)
        self.encoding.setEnabled(self.state.source is not None)
        self.question.hide()
        if unsettled := [each for each in table.columns if each.spec.unsettled and each.role is not Role.IGNORED]:
            question = ask(unsettled[0])
            answers = [(text, partial(self._answer, question.column, key)) for key, text in question.answers.items()]
            self.question.say(f"{question.text} Which is it?", "warning", answers)

    def _show_classes(self, target: Column | None) -> None:
        development, chosen = self.state.development, self.project.plan.positive
        levels = target.levels if target else ()
        options: list[Any] = [((level,), level) for level in levels]
        if development and development.target.positive and not set(chosen).intersection(levels):
            chosen = development.target.members[1]
        elif len(levels) > 2:
            options.insert(0, ((), "None: keep every class"))
        if len(chosen) > 1:
            options.append((chosen, " or ".join(chosen)))
        self.positive.set_options(options)
        self.positive.set_value(chosen)
        counts = np.add(development.split.development, development.split.test) if development else np.empty(0)
        if development and len(counts) == 2:
            self._balance.setText(f"{counts[1]:,} of {sum(counts):,} rows ({formats.percent(counts[1] / sum(counts))})")
        else:
            self._balance.setText(
                f"{len(counts)} classes of {min(counts):,} to {max(counts):,} rows" if development else ""
            )

    def _show_columns(self, rows: list[list[Cell]]) -> None:
        self.columns.set_rows(COLUMN_HEADINGS, rows)
        if self.columns.selected is None:
            self.columns.select(0)
        self._show_selection()

    def _show_selection(self) -> None:
        if self.state.project:
            columns = self.project.source.columns
            selected = [columns[k] for k in self.columns.all_selected if k < len(columns)] or [columns[0]]
            self.editor.show_columns([as_used(each, self._giveaways()) for each in selected])

    def _show_changes(self, found: list[tuple[list[Cell], Any]]) -> None:
        self._changed = [change for _, change in found]
        nothing: list[list[Cell | str]] = [["", "", "Every row and cell was taken as written.", "", ""]]
        self.changes.set_rows(CHANGE_HEADINGS, [cells for cells, _ in found] or nothing)
        self.unmerge.setEnabled(self._merge() is not None)

    def _merge(self) -> tuple[str, str] | None:
        """The column and the spelling of the selected change, if that is a merge."""
        place = self.changes.selected
        found = self._changed[place] if place is not None and place < len(self._changed) else None
        return (found[0], found[1].text) if found and found[1].kind == "merged" else None

    def _keep_apart(self) -> None:
        if merge := self._merge():
            name, text = merge
            self.state.edit_table("Undo a merge", lambda t: set_kept_apart(t, name, (*t[name].spec.kept_apart, text)))

    def _set_target(self, name: str) -> None:
        self.differs("table")  # if it is refused, the list must show the target as it stays
        self.state.edit_slowly("Set the target", lambda project: project.with_role([name], Role.TARGET))

    def _select_target(self) -> None:
        self.view.choose("columns")
        if (target := self.project.source.only(Role.TARGET)) and self.columns.rows:
            self.columns.select(self.project.source.columns.index(target))
            self._show_selection()

    def _answer(self, name: str, choice: str) -> None:
        self.state.edit_table("Settle a format", lambda table: set_format(table, name, choice))

    def _set_encoding(self, encoding: str) -> None:
        if reading := self.project.source.reading:
            self._read_again(replace(reading.asked, encoding=encoding))

    def _read_again(self, options: ReadOptions) -> None:
        source, old = self.state.source, self.project.source
        assert source is not None
        self.state.jobs.run(
            "edit",
            lambda progress: read_source(source, options, progress, old),
            lambda table: self.state.edit("Read the file again", lambda project: project.with_source(table)),
            title="Reading the file again",
        )

    def _train(self) -> None:
        self.state.train()
        self.state.go("models")
