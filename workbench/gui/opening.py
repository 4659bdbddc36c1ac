"""Opening a table, a project or a recovery copy in the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QWidget

from workbench.core.base import Progress
from workbench.core.reading import Sample
from workbench.core.table import AUTOMATIC, ReadOptions
from workbench.gui import dialogs
from workbench.gui.jobs import CANCELLED
from workbench.gui.recovery import Recovery, remove_copy
from workbench.gui.saving import Saver
from workbench.gui.state import State
from workbench.gui.widgets import Banner
lazy from workbench.core.project import Look, Project
lazy from workbench.core.storage import Handover, is_project
lazy from workbench.core.workflow import Deployment, open_project


class Opener:
    def __init__(self, window: QWidget, state: State, banner: Banner, recovery: Recovery, saver: Saver) -> None:
        self._window, self._state, self._banner, self._recovery, self._saver = window, state, banner, recovery, saver
        self._looks: dict[str, tuple[Look, ...]] = {}  # by checksum: closing a file does not make its test rows unseen
        state.open_requested.connect(self.open)
        state.changed.connect(self._remember_looks)

    def begin(self, path: Path | None) -> None:
        if copy := self._recovery.abandoned():
            when = QDateTime.fromSecsSinceEpoch(int(copy.stat().st_mtime)).toString("yyyy-MM-dd HH:mm")
            actions = [("Recover it", partial(self._recover, copy)), ("Discard it", partial(self._give_up, copy))]
            self._banner.say(f"The workbench stopped with unsaved work, last kept at {when}.", "warning", actions)
        if path:
            self.open(path)

    def open(self, what: Path | str | Sample | None = None, options: ReadOptions = AUTOMATIC) -> None:
        if what is None:
            kinds = f"Tables and projects ({dialogs.TABLES} *.cwb);;All files (*)"
            what = dialogs.ask_open(self._window, "Open", kinds)
        if what is not None:
            self._saver.confirm_discard(partial(self._load, what, options))

    def close(self) -> None:
        self._state.begin(None)

    def _load(self, what: Path | str | Sample, options: ReadOptions, then: Callable[[], object] | None = None) -> None:
        state = self._state
        source = what.path if isinstance(what, Sample) else what

        def work(progress: Progress) -> tuple[Project | Handover, Path | None]:
            path = what if isinstance(what, Path) and is_project(what) else None
            return open_project(what, options, progress, self._looks), path

        def finish(found: tuple[Project | Handover, Path | None]) -> None:
            content, path = found
            state.begin(content, None if path else source, path)
            state.go("apply" if state.handover else "models" if state.is_trained else "data")
            if state.project:  # without the data, the Apply page shows every caution itself
                shown = [notice.message for notice in state.checks]
                if cautions := [each for each in Deployment(content).cautions if each not in shown]:
                    self._banner.say(" ".join(cautions), "warning")
            if then:
                then()
            elif isinstance(what, Path):
                dialogs.remember_file(what)

        def fail(message: str) -> None:
            if message == CANCELLED:
                return
            if isinstance(source, str) or (source.is_file() and source.suffix.lower() != ".cwb"):
                state.unread = source, options
                state.go("start")
                state.changed.emit()
            state.refused.emit(message)

        name = source.name if isinstance(source, Path) else "the pasted table"
        state.jobs.run("open", work, finish, title=f"Opening {name}", failed=fail)

    def _recover(self, copy: Path) -> None:
        def keep() -> None:
            self._state.path = self._state.saved = None
            self._recovery.adopt(copy)
            self._state.changed.emit()

        self._saver.confirm_discard(partial(self._load, copy, AUTOMATIC, keep))

    def _give_up(self, copy: Path) -> None:
        remove_copy(copy)
        self._banner.hide()
        self.begin(None)

    def _remember_looks(self) -> None:
        if (project := self._state.project) and project.looks:
            self._looks[project.source.checksum] = project.looks
