"""The File menu: opening, saving, recent files and recovery."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from workbench.core.base.progress import Progress
from workbench.core.samples import Sample
from workbench.core.table import AUTOMATIC, ReadOptions
from workbench.gui import dialogs, exports
from workbench.gui.jobs import CANCELLED
from workbench.gui.menus import Key, add_action
from workbench.gui.recovery import Recovery, remove_copy
from workbench.gui.state import State
from workbench.gui.widgets import Banner, literal
lazy from workbench.core.project.project import Project
lazy from workbench.core.storage.archive import is_project
lazy from workbench.core.workflow.earlier import Holdings, read_holdings
lazy from workbench.core.workflow.opened import HOLDS_ROWS, Deliverables, check_project_destination
lazy from workbench.gui.opening import opened

TABLES = "*.csv *.tsv *.txt *.data *.gz *.zip *.xlsx *.xlsm *.xls *.xlsb *.ods *.parquet"
_PROJECTS = "Project (*.cwb)"
_Answer = QMessageBox.StandardButton


class Files:
    def __init__(self, window: QMainWindow, state: State, menu: QMenu, banner: Banner) -> None:
        self._window, self._state, self._banner = window, state, banner
        self.path: Path | None = None  # of the project
        self.recovery, self._looks = Recovery(state), dict[str, tuple]()
        add_action(menu, "&Open…", state.request_open, Key.Open)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add_action(menu, "&Paste a table", state.request_paste, Key.Paste)
        menu.addSeparator()
        self._saving = [
            add_action(menu, "&Save", self.save, Key.Save),
            add_action(menu, "Save &as…", self.save_as, Key.SaveAs, "Ctrl+Shift+S"),
        ]
        self._handing = add_action(menu, "Save &without the data…", self.save_without_data)
        self._closing = add_action(menu, "&Close", partial(self.confirm_discard, self.close), "Ctrl+W")
        state.open_requested.connect(self.open)
        state.changed.connect(self._follow)
        self._follow()

    def begin(self, path: Path | None) -> None:
        if copy := self.recovery.abandoned():
            when = QDateTime.fromSecsSinceEpoch(int(copy.stat().st_mtime)).toString("yyyy-MM-dd HH:mm")
            actions = [("Recover it", partial(self._recover, copy)), ("Discard it", partial(self._give_up, copy))]
            self._banner.say(f"The workbench stopped with unsaved work, last kept at {when}.", "warning", actions)
        if path:
            self.open(path)

    def open(self, what: Path | str | Sample | None = None, options: ReadOptions = AUTOMATIC) -> None:
        if what is None:
            what = dialogs.ask_open(self._window, "Open", f"Tables and projects ({TABLES} *.cwb);;All files (*)")
        if what is not None:
            self.confirm_discard(partial(self._load, what, options))

    def close(self) -> None:
        self.path = None
        self._state.begin(Deliverables())

    def _load(self, what: Path | str | Sample, options: ReadOptions, then: Callable[[], object] | None = None) -> None:
        state = self._state
        source = what.path if isinstance(what, Sample) else what

        def work(progress: Progress) -> tuple[Deliverables, bool]:
            return opened(what, options, progress, self._looks), isinstance(what, Path) and is_project(what)

        def finish(found: tuple[Deliverables, bool]) -> None:
            deliverables, is_saved = found
            self.path = what if is_saved and isinstance(what, Path) else None
            state.begin(deliverables, None if is_saved else source)
            state.go("apply" if deliverables.handover else "models" if state.is_trained else "data")
            # The Apply page shows all cautions itself, and the Models page a model's fault.
            shown = [notice.message for notice in state.checks] if deliverables.project else deliverables.cautions
            if cautions := [caution for caution in deliverables.cautions if caution not in shown]:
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
            self.path, self._state.saved = None, None
            self.recovery.adopt(copy)
            self._follow()

        self.confirm_discard(partial(self._load, copy, AUTOMATIC, keep))

    def _give_up(self, copy: Path) -> None:
        remove_copy(copy)
        self._banner.hide()
        self.begin(None)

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
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if not (path := self._ask_where("Save the project", "")):
            return
        deliverables, source, is_own = Deliverables(self._state.project), self._state.source_file, path == self.path
        checks = [lambda: check_project_destination(path, deliverables.holdings, [source], is_own)]
        exports.if_allowed(self._state, checks, partial(self._write, path, then))

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        state, project = self._state, self._state.project

        def work(progress: Progress) -> Deliverables:
            deliverables = Deliverables(project).succeeding(path)
            deliverables.save(path, progress, overwrite=True)
            return deliverables

        def finish(saved: Deliverables) -> None:
            self.path, state.saved = path, saved.project
            self._count_looks(project, saved.project)
            dialogs.remember_file(path)
            state.tell(f"Saved {path.name}.")
            if not state.is_unsaved:
                self.recovery.discard()
            self._follow()
            if then:
                then()

        state.jobs.run("save", work, finish, title=f"Saving {path.name}")

    def _count_looks(self, before: Project | None, after: Project | None) -> None:
        """The looks at the test set that the replaced project had recorded count from now on."""
        now = self._state.project
        if now and before and after and after is not before:
            self._state.set(
                after if now is before else replace(now, looks=after.looks + now.looks[len(before.looks) :])
            )

    def save_without_data(self) -> None:
        state, project = self._state, self._state.project
        assert project

        def write(path: Path) -> None:
            def work(progress: Progress) -> tuple[Deliverables, Deliverables]:
                whole = Deliverables(project).succeeding(path)
                handed = whole.without_data(True, progress)
                handed.save(path, progress, overwrite=True)
                return whole, handed

            def finish(saved: tuple[Deliverables, Deliverables]) -> None:
                self._count_looks(project, saved[0].project)
                state.tell(f"Saved {path.name}, which can score files and show the card.")
                if (handover := saved[1].handover) and handover.changes:
                    self._banner.say(" ".join(handover.changes))

            state.jobs.run(path, work, finish, title=f"Saving {path.name}")

        def choose() -> None:
            inputs = state.source_file, self.path
            if path := self._ask_where("Save without the data", " model"):

                def check() -> None:
                    check_project_destination(path, Holdings.planned(project, True, read_holdings(path)), inputs, False)

                exports.if_allowed(state, [check], partial(write, path))

        if (scorer := Deliverables(project).scorer).holds_rows:
            answers = {_Answer.Yes: choose, _Answer.Cancel: lambda: None}
            dialogs.ask(self._window, "Hand on training rows?", HOLDS_ROWS.format(scorer.label), answers)
        else:
            choose()

    def _ask_where(self, title: str, ending: str) -> Path | None:
        assert self._state.project
        name = (self.path or Path(self._state.project.table.name)).stem
        return dialogs.ask_save(self._window, title, f"{name}{ending}.cwb", _PROJECTS)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in dialogs.recent_files():
            add_action(self._recent, literal(path.name), partial(self.open, path))

    def _follow(self) -> None:
        state = self._state
        for action in self._saving:
            action.setEnabled(state.project is not None)
        if state.project and state.project.looks:
            self._looks[state.project.table.checksum] = state.project.looks
        self._handing.setEnabled(state.is_trained and not state.is_stale)
        self._closing.setEnabled(bool(state.project or state.handover))
        name = self.path.name if self.path else state.project.table.name if state.project else ""
        self._window.setWindowTitle((f"{name.replace('[*]', '')}[*] – " if name else "") + "Classifier Workbench")
        self._window.setWindowModified(state.is_unsaved)
