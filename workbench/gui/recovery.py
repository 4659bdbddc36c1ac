"""A private copy of unsaved work, for after a crash."""

from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from workbench.core.base import Progress
from workbench.gui.state import State
lazy from workbench.core.storage import write_project

_QUIET_SECONDS = 10
_CELLS_A_SECOND = 200_000  # a larger table is copied less often


def _folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


def _lock(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process frees it
    return lock


class Recovery(QObject):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state, self.path = state, _folder() / f"{uuid4().hex}.cwb"
        self._lock = _lock(self.path)
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._write)
        state.changed.connect(self._schedule)
        state.opened.connect(self.discard)

    def abandoned(self) -> Path | None:
        """The latest copy whose window is no longer running."""
        for copy in sorted(_folder().glob("*.cwb"), key=lambda each: -each.stat().st_mtime):
            if copy != self.path and (lock := _lock(copy)).tryLock(0):
                lock.unlock()
                return copy
        return None

    def adopt(self, copy: Path) -> None:
        """It stays until the recovered work is saved or given up."""
        self._state.jobs.run(self, lambda _: self._claimed(copy.replace), lambda _: None)

    def discard(self) -> None:
        self.timer.stop()
        self._state.jobs.run(self, lambda _: remove_copy(self.path), lambda _: None)

    def close(self) -> None:
        """Once every job has ended."""
        self.timer.stop()
        remove_copy(self.path)
        self._lock.unlock()

    def _schedule(self) -> None:
        project = self._state.project
        if project and self._state.is_unsaved and not self.timer.isActive():
            self.timer.start(
                1000 * (_QUIET_SECONDS + len(project.source) * len(project.source.columns) // _CELLS_A_SECOND)
            )

    def _write(self) -> None:
        project = self._state.project

        def work(progress: Progress) -> None:
            assert project
            self._claimed(lambda path: write_project(path, project, progress, private=True))

        if self._state.is_unsaved:
            self._state.jobs.run(
                self, work, lambda _: None, failed=lambda why: self._state.tell(f"No recovery copy. {why}")
            )

    def _claimed(self, write: Callable[[Path], object]) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write(self.path)


def remove_copy(copy: Path) -> None:
    for path in (copy, *copy.parent.glob(f".{copy.name}.*")):
        path.unlink(missing_ok=True)
