"""The window's one piece of mutable state. Pages change it through here, and hear of changes from here."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from workbench.core.base import InputError, Notice, Progress, Remedy
from workbench.core.table import AUTOMATIC, ReadOptions
from workbench.gui import questions
from workbench.gui.errors import error_text
from workbench.gui.history import History
from workbench.gui.jobs import CANCELLED, Jobs
lazy from workbench.core.decision import Policy

# These load NumPy, which the start page must not wait for.
lazy from workbench.core.project import Project, log_entry, remedied, restored_run, warm
lazy from workbench.core.storage import Handover
lazy from workbench.core.study import Development, Study
lazy from workbench.core.table import Role, Table

type Change = Callable[[Project], Project]
type Source = Path | str  # a table's file, or its pasted text
TRAINING, TESTING = "training", "test"


class State(QObject):
    changed = Signal()
    edited = Signal()  # by the analyst
    opened = Signal()
    asked = Signal(object, object)  # a question, and what to call with the answer
    withheld = Signal()  # a control shows a change that waits for an answer
    told = Signal(str)
    refused = Signal(str)
    step_requested = Signal(str)
    open_requested = Signal(object, object)  # a path, a sample, pasted text, or None to ask; and how to read it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs, self.history = Jobs(self), History["Project"]()
        self.project: Project | None = None
        self.handover: Handover | None = None  # a project that was saved without its data
        self.source: Source | None = None
        self.path: Path | None = None  # of the project, once it is saved
        self.unread: tuple[Source, ReadOptions] | None = None  # what last failed to open
        self.saved: Project | None = None
        self.development: Development | None = None  # of the present table and plan, trained or not
        self.problem: InputError | None = None  # why there is none
        self.scheduler = ""
        self._developed: tuple = ()
        self._slow_changes: list[Change] = []
        self._gesture: tuple[Project, int] | None = None  # where a drag began, and the length of the log since
        self._has_agreed = False  # to a change of what was tested
        self.jobs.refused.connect(self.refused)

    @property
    def source_file(self) -> Path | None:
        return self.source if isinstance(self.source, Path) else None

    @property
    def has_target(self) -> bool:
        return self.project is not None and bool(self.project.holder(Role.TARGET))

    @property
    def is_trained(self) -> bool:
        return bool(self.project and self.project.model)

    @property
    def is_training(self) -> bool:
        return self.jobs.get(TRAINING) is not None

    @property
    def is_stale(self) -> bool:
        project = self.project
        return bool(project and project.study and (project.is_stale or project.study.pending))

    @property
    def is_unsaved(self) -> bool:
        return self.project is not self.saved

    @property
    def checks(self) -> tuple[Notice, ...]:
        """What stands in the way of training, or else what the checks of the development rows found."""
        if self.problem:
            return (
                Notice("cannot_train", error_text(self.problem), severity="warning", remedies=self.problem.remedies),
            )
        if self.project and self.project.study and not self.is_stale:
            return self.project.study_notices
        return self.development.notices if self.development else ()

    def go(self, step: str) -> None:
        self.step_requested.emit(step)

    def tell(self, text: str) -> None:
        self.told.emit(text)

    def request_open(self, what: object = None, options: ReadOptions = AUTOMATIC) -> None:
        self.open_requested.emit(what, options)

    def request_paste(self) -> None:
        if "\n" in (text := QGuiApplication.clipboard().text()).strip():
            self.request_open(text)
        else:
            self.refused.emit("The clipboard holds no table. Copy its rows, with their names, and paste again.")

    def begin(self, content: Project | Handover | None, source: Source | None = None, path: Path | None = None) -> None:
        self.jobs.cancel_all()
        self.history, self._slow_changes, self._developed = History(), [], ()
        self.project = self.saved = content if isinstance(content, Project) else None
        self.handover = content if isinstance(content, Handover) else None
        self._has_agreed = False
        self.source, self.path, self.unread = source, path, None
        self.opened.emit()
        self.set(self.project)

    def set(self, project: Project | None) -> None:
        """Without an entry in the history."""
        self.project = project
        self._develop()
        self.changed.emit()

    def edit(self, label: str, change: Change, *, merge: bool = False) -> None:
        """The label goes into the log, with all that changed. With `merge`, a drag is one step."""
        # A drag that was agreed to may pass over the tested threshold, and must not stop there.
        self._edit(label, change, merge, may_ask=not (merge and self._has_agreed))

    def _edit(self, label: str, change: Change, merge: bool, may_ask: bool) -> None:
        assert self.project
        try:
            changed = change(self.project)
        except InputError as error:
            self.refused.emit(error_text(error))
            return self.changed.emit()
        if may_ask and self._costs_independence(changed):
            self.withheld.emit()
            return self._ask(questions.CHANGE, partial(self._edit_as_agreed, label, change))
        is_new = self.history.record(label, replace(self.project, runs=()), merge)
        self.edited.emit()
        before = self.project
        if not is_new and self._gesture and self._gesture[1] == len(changed.log):
            before, changed = self._gesture[0], replace(changed, log=changed.log[:-1])
        self._gesture = before, len(changed.log) + 1
        return self.set(changed.logged(log_entry(label, before, changed)))

    def _edit_as_agreed(self, label: str, change: Change) -> None:
        self._has_agreed = True
        self._edit(label, change, merge=False, may_ask=False)

    @property
    def _has_independent_test(self) -> bool:
        """Whether there is one to lose. One that is still running counts."""
        assert self.project
        return self.project.is_independent and bool(self.project.final or self.jobs.get(TESTING))

    def _costs_independence(self, changed: Project) -> bool:
        now = self.project
        assert now
        return self._has_independent_test and (changed.model, changed.policy) != (now.model, now.policy)

    def _ask(self, question: questions.Question, action: Callable[[], object]) -> None:
        history = self.history

        def answered(agrees: bool) -> None:
            if agrees and self.history is history:  # or another table has been opened meanwhile
                action()
            else:
                self.changed.emit()

        self.asked.emit(question, answered)

    def set_policy(self, label: str, policy: Policy, *, merge: bool = False) -> None:
        self.edit(label, lambda project: replace(project, policy=policy), merge=merge)

    def set_plan(self, label: str, **choices: Any) -> None:
        self.edit(label, lambda project: replace(project, plan=replace(project.plan, **choices)))

    def edit_slowly(self, label: str, change: Change) -> None:
        """For a change to the table, which may read a column again. Those made meanwhile are not lost."""
        assert self.project
        self._slow_changes.append(change)
        base, changes = self.project, tuple(self._slow_changes)

        def finish(new: Project) -> None:
            self._slow_changes.clear()
            parts = {name: getattr(new, name) for name in ("source", "recipe", "lookups", "plan", "subgroups")}
            changed = {name: part for name, part in parts.items() if part is not getattr(base, name)}
            self.edit(label, lambda project: replace(project, **changed))

        def fail(message: str) -> None:
            self._slow_changes.clear()
            self.refused.emit(message)
            self.changed.emit()

        self.jobs.run(
            "edit", lambda _: reduce(lambda a, each: each(a), changes, base), finish, title=label, failed=fail
        )

    def edit_table(self, label: str, change: Callable[[Table], Table]) -> None:
        self.edit_slowly(label, lambda project: project.with_source(change(project.source)))

    def remedy(self, remedy: Remedy) -> None:
        self.edit_slowly("Apply a remedy", lambda project: remedied(project, remedy))

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.redo)

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.undo)

    def _travel(self, step: Change, back: Change | None = None) -> None:
        """Given the way `back`, it asks before leaving what was tested."""
        assert self.project
        reached = step(replace(self.project, runs=()))
        changed = self.project.restored(reached)
        if back and self._costs_independence(changed):
            back(reached)
            self._ask(questions.CHANGE, partial(self._travel, step))
        else:
            self._has_agreed = False
            self.set(changed.logged(log_entry("Undo" if step == self.history.undo else "Redo", self.project, changed)))

    def test(self) -> None:
        assert self.project
        self._ask(questions.TEST_AGAIN if self.project.looks else questions.FINAL_TEST, self._test)

    def _test(self) -> None:
        assert self.project

        def finish(tested: Project) -> None:
            now = self.project
            assert now
            now = now.with_run(final=tested.final) if now.study is tested.study else now
            self.set(replace(now, looks=(*now.looks, tested.looks[-1]), log=(*now.log, tested.log[-1])))

        self._has_agreed = False
        self.jobs.run(TESTING, self.project.tested, finish, title="Running the final test")

    def train(self) -> None:
        if self.is_stale and self._has_independent_test:
            self._ask(questions.RETRAIN, self._train)
        else:
            self._train()

    def _train(self) -> None:
        assert self.project
        before, scheduler, history = self.project, self.scheduler, self.history

        def work(progress: Progress) -> Generator[Study]:
            for study in before.training(progress, scheduler):
                warm(study)
                yield study

        def stop(message: str) -> None:
            assert self.project
            if before.study and not before.study.pending:  # a whole comparison is not given up for part of one
                rules = self.project if self.history is history else before  # the new study may have reset them
                self.history = history
                self.project = replace(self.project, runs=before.runs, policy=rules.policy, scenarios=rules.scenarios)
            self._stopped(message)

        self.jobs.run(
            TRAINING, work, partial(self._show_study, before), title="Training", failed=stop, ended=self.changed.emit
        )
        self.edited.emit()
        self.changed.emit()

    def restore_run(self, number: int) -> None:
        before = self.project
        assert before

        def work(progress: Progress) -> Project:
            back = restored_run(before, number, progress)
            warm(back.trained_study)
            return back

        def finish(back: Project) -> None:
            assert self.project
            self.adopt(replace(back, card_text=self.project.card_text).with_looks(self.project.looks))

        def start() -> None:
            title = f"Restoring run {number}"
            self.jobs.run(TRAINING, work, finish, title=title, ended=self.changed.emit, failed=self._stopped)
            self.changed.emit()

        if self._has_independent_test:
            self._ask(questions.RETRAIN, start)
        else:
            start()

    def _stopped(self, message: str) -> None:
        (self.told if message == CANCELLED else self.refused).emit(message)
        self.set(self.project)

    def adopt(self, project: Project, source: Path | None = None) -> None:
        """Another run or version. The steps that could be undone were for the one before."""
        assert self.project
        if project.source.checksum != self.project.source.checksum:
            self.source = source
        if project.ledger.versions is not self.project.ledger.versions:  # what is under way is for another version
            for job in (TRAINING, TESTING, "edit"):
                self.jobs.cancel(job)
        self.history, self._slow_changes, self._has_agreed = History(), [], False
        self.set(project)

    def _show_study(self, trained: Project, study: Study) -> None:
        assert self.project
        old, new = (
            each and (each.development.target, each.development.split.time) for each in (self.project.study, study)
        )
        if old and old != new:  # earlier policies may not fit these classes or dates
            self.history = History()
        changed = self.project.with_study(study, trained.preparation)
        if (changed.policy, changed.scenarios) != (self.project.policy, self.project.scenarios):
            self.tell("The decision rule was reset, since it was for other classes or dates.")
        self.set(changed)

    def _develop(self) -> None:
        project = self.project
        inputs = (project.preparation, project.plan.for_splitting) if project else (None,)
        if inputs == self._developed:
            return
        self._developed, self.development, self.problem = inputs, None, None
        self.jobs.cancel("develop")

        def work(progress: Progress) -> object:
            assert project
            try:
                return project.development(progress)
            except InputError as error:
                return error

        def finish(found: Any) -> None:
            self.development, self.problem = (None, found) if isinstance(found, InputError) else (found, None)
            self.changed.emit()

        if self.has_target:
            self.jobs.run("develop", work, finish)
