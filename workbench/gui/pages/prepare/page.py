"""The recipe and its suggestions, beside the prepared table or the step that is being written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from workbench.core.base import InputError, Progress
from workbench.core.reading import read_table
from workbench.core.recipe import (
    AddColumn,
    KeepRows,
    LabelLevels,
    LookUp,
    Prepared,
    Previewer,
    Recipe,
    Step,
    propose_look_up,
    rows_in_view,
)
from workbench.core.table import Role, Table
from workbench.core.workflow import appended, previewer, suggestions, write_prepared
from workbench.gui import dialogs, theme
from workbench.gui.page import Page
from workbench.gui.pages.prepare.editor import TITLES, StepEditor, try_step
from workbench.gui.pages.prepare.rows import RowBrowser
from workbench.gui.pages.prepare.steps import StepList, SuggestionList
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, Form, NumberField, Scroll, Switch, add, column

_SIDEBAR, _TYPING = 320, 60  # pixels; milliseconds
_ROOM_FOR_BOTH = 1000  # pixels; in a narrower page, the editor takes the recipe's place
_SAVED_AS = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet)"
_TABLES = f"Tables ({dialogs.TABLES});;All files (*)"
_DELAY_HELP = "An earlier row’s outcome counts as history only once this many days have passed."


class PreparePage(Page):
    step, needs = "prepare", "table"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._prepared: Prepared | None = None
        self._previewer: Previewer | None = None
        self._place: int | None = None  # of the step that is being changed
        self._second: Table | None = None  # a look-up table that the project does not hold yet
        self.steps, self.suggestions, self.editor, self.rows = StepList(), SuggestionList(), StepEditor(), RowBrowser()
        self.add_column = Button("Add a column", partial(self._write, AddColumn))
        self.keep_rows = Button("Keep rows", partial(self._write, KeepRows))
        self.label = Button("Label levels", partial(self._write, LabelLevels), help=TITLES[LabelLevels])
        self.more, menu = Button("Files   "), QMenu(self)
        self.look_up = menu.addAction(f"{TITLES[LookUp]}…", self._look_up)
        self.append = menu.addAction("Append a file of the same shape…", self._append)
        self.export = menu.addAction("Export the prepared table…", self._export)
        self.more.setMenu(menu)
        self.train = Button("Train the models", self._train, "primary")
        add(self.header, self.add_column, self.keep_rows, self.label, self.more, self.train)
        self.delay, self._timing = NumberField("Days until an outcome is known", 0, 100_000, help=_DELAY_HELP), Form()
        self._timing.add("Days until an outcome is known", self.delay)
        cards = Card(self.steps, self._timing, title="Recipe"), Card(self.suggestions, title="Suggestions")
        self._sidebar = Scroll(column(*cards, None, gap=theme.WIDE), _SIDEBAR)
        self.beside.insertWidget(0, self._sidebar)
        self._views = Switch({"rows": self.rows, "editor": self.editor})
        add(self.body, (self._views, 1))

        self.steps.opened.connect(self._change)
        self.steps.removed.connect(lambda place: self._edit("Remove a step", lambda r: r.replacing(place)))
        self.steps.moved.connect(lambda place, to: self._edit("Move a step", lambda r: r.moving(place, to)))
        self.steps.switched.connect(lambda place, on: self._edit("Switch a step", lambda r: r.switching(place, on)))
        self.delay.edited.connect(lambda days: self._edit("Set the delay", partial(replace, outcome_delay=days)))
        self.suggestions.accepted.connect(lambda steps: self._edit("Accept a suggestion", lambda r: r.adding(*steps)))
        self.rows.kept.connect(lambda step: self._edit("Add a step", lambda r: r.adding(step)))
        self.rows.edited.connect(partial(self._find_rows, _TYPING))
        self.rows.role_chosen.connect(self._set_role)
        self.editor.edited.connect(self._preview)
        self.editor.accepted.connect(self._accept)
        self.editor.cancelled.connect(self._close_editor)

    def reset(self) -> None:
        self._prepared = None
        self._close_editor()
        self.rows.reset()

    def refresh(self) -> None:
        project, state = self.project, self.state
        self.train.setEnabled(state.has_target and not state.problem)
        self.delay.set_value(project.recipe.outcome_delay)
        if self.differs("stages", project.preparation, project.plan.for_splitting):
            self._close_editor()
            self.steps.setEnabled(False)
            self.compute("stages", partial(project.preparation.stages, project.plan), self._show_stages)
        if self.differs("suggestions", state.development, state.problem, state.has_target):
            if state.development:
                self.suggestions.say("Trying dates, history, ratios and codes on the development rows…")
                work = partial(suggestions, project, state.development)
                self.compute("suggestions", work, self.suggestions.show_suggestions)
            else:
                self.state.jobs.cancel((self, "suggestions"))
                waiting = "Checking the rows…" if state.has_target else "Choose a target to get suggestions."
                self.suggestions.say(str(state.problem or waiting))

    def _show_stages(self, stages: list[Prepared]) -> None:
        self._prepared = prepared = stages[-1]
        self.steps.show_reports(prepared.reports)
        self.steps.setEnabled(True)
        self._timing.setVisible(all(map(prepared.lineage.holder, (Role.TARGET, Role.ENTITY, Role.TIME))))
        self.rows.filter.set_table(prepared.table)
        self._find_rows()

    def _find_rows(self, delay: int = 0) -> None:
        if prepared := self._prepared:
            view = self.rows.view

            def work(progress: Progress) -> Any:
                try:
                    return rows_in_view(prepared, view, progress)
                except InputError as problem:
                    return problem

            self.compute("rows", work, partial(self.rows.show_rows, prepared), delay=delay)

    def _edit(self, label: str, change: Callable[[Recipe], Recipe], second: Table | None = None) -> None:
        self.differs("stages")  # if it is refused, the list must show the steps as they stay
        self.state.edit_slowly(label, lambda project: project.with_recipe(change(project.recipe), second))

    def _set_role(self, name: str, role: Role) -> None:
        self.state.edit_slowly("Set a role", lambda project: project.with_role([name], role))

    def _write(self, kind: type[Step], step: Step | None = None, place: int | None = None) -> None:
        def start(made: Previewer) -> None:
            self._previewer, self._place, self._second = made, place, None
            self._show("editor")
            self.editor.start(made, kind, step, is_new=place is None)

        self.compute("previewer", partial(previewer, self.project, place, None), start)

    def _change(self, place: int) -> None:
        step = self.project.recipe.steps[place]
        self._write(type(step), step, place)

    def _look_up(self) -> None:
        if not (path := dialogs.ask_open(self, TITLES[LookUp], _TABLES)):
            return
        project = self.project

        def work(progress: Progress) -> tuple[Previewer, Table, LookUp]:
            second = read_table(path, progress=progress)
            made = previewer(project, None, second, progress)
            return made, second, propose_look_up(made.table, second)

        def start(found: tuple[Previewer, Table, LookUp]) -> None:
            self._previewer, self._second, step = found
            self._place = None
            self._show("editor")
            self.editor.start(self._previewer, LookUp, step)

        self.compute("previewer", work, start, title="Reading the other table")

    def _preview(self) -> None:
        made, step = self._previewer, self.editor.step
        if made and step:
            self.compute("preview", lambda _: try_step(made, step), self.editor.show_result, delay=_TYPING)
        else:
            self.abandon("preview")
            self.editor.show_result(None)

    def _accept(self, step: Step) -> None:
        place, second = self._place, self._second
        assert self._previewer
        is_unchecked = self.state.jobs.get((self, "preview"))
        if is_unchecked and isinstance(problem := try_step(self._previewer, step), InputError):
            return self.editor.show_result(problem)
        self._close_editor()
        if place is None:
            return self._edit("Add a step", lambda recipe: recipe.adding(step), second)
        return self._edit("Change a step", lambda recipe: recipe.changing(place, step))

    def _close_editor(self) -> None:
        self._previewer = self._second = self._place = None
        self.abandon("preview")
        self.abandon("previewer")
        self._show("rows")

    def _show(self, view: str) -> None:
        self._views.show_view(view)
        self._sidebar.setVisible(view == "rows" or self.width() >= _ROOM_FOR_BOTH)

    def _append(self) -> None:
        if path := dialogs.ask_open(self, "Append a file of the same shape", _TABLES):
            self.state.edit_slowly("Append a file", lambda project: appended(project, path))

    def _export(self) -> None:
        project, inputs = self.project, [self.state.source_file]
        if path := dialogs.ask_save(self, "Export the prepared table", "prepared.csv", _SAVED_AS):
            work = partial(write_prepared, project, path, inputs, True)
            self.state.jobs.run(
                "export", work, lambda said: self.state.tell(said[0].message), title="Writing the prepared table"
            )

    def _train(self) -> None:
        self.state.train()
        self.state.go("models")
