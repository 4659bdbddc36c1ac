"""Saving the window's project, with its data or without."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.command import run_command
from workbench.core.base import Progress
from workbench.gui import dialogs, exports
from workbench.gui.recovery import Recovery
from workbench.gui.state import State
from workbench.gui.widgets import Banner
lazy from workbench.core.project import Project
lazy from workbench.core.storage import Handover
lazy from workbench.core.workflow import (
    HOLDS_ROWS,
    Deployment,
    check_project_destination,
    contents_of,
    planned_contents,
    save_project,
    succeeding,
)

_Answer = QMessageBox.StandardButton


class Saver:
    def __init__(self, window: QWidget, state: State, banner: Banner, recovery: Recovery) -> None:
        self._window, self._state, self._banner, self._recovery = window, state, banner, recovery

    @property
    def _project(self) -> Project:
        assert self._state.project
        return self._state.project

    def confirm_discard(self, then: Callable[[], object]) -> None:
        if not self._state.is_unsaved:
            then()
            return
        answers: dict[_Answer, Callable[[], object]] = {
            _Answer.Save: partial(self.save, then),
            _Answer.Discard: then,
            _Answer.Cancel: lambda: None,
        }
        dialogs.ask(self._window, "Save this analysis first?", "Its changes are lost if it is not saved.", answers)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._state.path:
            self._write(self._state.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        state = self._state
        if path := self._ask_where("Save the project", ""):
            contents, inputs = contents_of(self._project), [state.source_file]
            check = partial(check_project_destination, path, contents, inputs, overwrite=path == state.path)
            exports.if_allowed(state, [check], partial(self._write, path, then))

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        state, project = self._state, self._project

        def work(progress: Progress) -> Project:
            saved = succeeding(project, path)
            save_project(saved, path, progress, overwrite=True)
            return saved

        def finish(saved: Project) -> None:
            state.path, state.saved = path, saved
            self._count_looks(project, saved)
            dialogs.remember_file(path)
            state.tell(f"Saved {path.name}.")
            if not state.is_unsaved:
                self._recovery.discard()
            if then:
                then()

        state.jobs.run("save", work, finish, title=f"Saving {path.name}")

    def save_without_data(self) -> None:
        state, project = self._state, self._project

        def choose() -> None:
            inputs = state.source_file, state.path
            if path := self._ask_where("Save without the data", " model"):
                checks = [lambda: check_project_destination(path, planned_contents(project, True, path), inputs, False)]
                exports.if_allowed(state, checks, partial(self._hand_over, project, path))

        if (scorer := Deployment(project).scorer).holds_rows:
            answers = {_Answer.Yes: choose, _Answer.Cancel: lambda: None}
            dialogs.ask(self._window, "Hand on training rows?", HOLDS_ROWS.format(scorer.label), answers)
        else:
            choose()

    def _hand_over(self, project: Project, path: Path) -> None:
        def work(progress: Progress) -> tuple[Project, Handover]:
            whole = succeeding(project, path)
            handover = Deployment(whole).without_data(run_command, True, progress)
            save_project(handover, path, progress, overwrite=True)
            return whole, handover

        def finish(saved: tuple[Project, Handover]) -> None:
            whole, handover = saved
            self._count_looks(project, whole)
            self._state.tell(f"Saved {path.name}, which can score files and show the card.")
            if handover.changes:
                self._banner.say(" ".join(handover.changes))

        self._state.jobs.run(path, work, finish, title=f"Saving {path.name}")

    def _count_looks(self, before: Project, saved: Project) -> None:
        """The looks at the test set that the replaced project had recorded count from now on."""
        now = self._project
        self._state.set(saved if now is before else now.with_looks(saved.looks))

    def _ask_where(self, title: str, ending: str) -> Path | None:
        name = (self._state.path or Path(self._project.source.name)).stem
        return dialogs.ask_save(self._window, title, f"{name}{ending}.cwb", "Project (*.cwb)")
