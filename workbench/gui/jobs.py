"""Background work. This is the only module of the window that knows about threads."""

import traceback
from collections.abc import Callable, Generator, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.base import Cancelled, InputError, Progress, library
from workbench.gui.errors import error_text

CANCELLED = "Cancelled."
type Work = Callable[[Progress], Any]


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Work
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    ended: Callable[[], object] | None
    title: str
    is_due: bool
    share: float | None = None
    doing: str = ""
    progress: Progress = field(default_factory=Progress)


class Jobs(QObject):
    """Runs one job for each key. The newest request wins: what an older one still delivers is dropped."""

    changed = Signal()  # a job began, advanced or ended
    refused = Signal(str)  # bad input, in a job that has no `failed` of its own
    crashed = Signal(str)  # an unexpected error, with its traceback
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[Hashable, Job] = {}
        # Held here until the thread has ended, so that no widget loses its last reference on a worker.
        self._running: dict[Hashable, tuple[Job, Thread]] = {}
        self._imported = Event()
        self._imported.set()
        self._posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        key: Hashable,
        work: Work,
        done: Callable[[Any], object],
        *,
        title: str = "",
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
        delay: int = 0,
    ) -> None:
        """Call `work(progress)` on a thread, then `done(result)` here; for a generator, with each value it yields.

        A job with a `title` shows in the status bar, where it can be cancelled. `failed(message)` hears of bad input,
        of an error and of that Cancel, and `ended()` that all went well. A `delay` in milliseconds keeps the work from
        starting during a drag.
        """
        self._drop(key)
        job = self._wanted[key] = Job(key, work, done, failed, ended, title, is_due=not delay)
        if delay:
            QTimer.singleShot(delay, self, lambda: self._fall_due(job))
        self._start(key)
        self.changed.emit()

    def cancel(self, key: Hashable) -> None:
        """Returns at once. The work stops at its next report, and nothing more is heard of it."""
        if self._drop(key):
            self.changed.emit()

    def cancel_shown(self) -> None:
        """The analyst's Cancel."""
        for job in self.shown:
            self.cancel(job.key)
            if job.failed:
                job.failed(CANCELLED)

    def get(self, key: Hashable) -> Job | None:
        """The job that is waiting or at work under this key."""
        return self._wanted.get(key)

    @property
    def shown(self) -> list[Job]:
        return [job for job in self._wanted.values() if job.title]

    @property
    def is_idle(self) -> bool:
        return not self._wanted and not self._running

    def cancel_all(self) -> None:
        for key in [key for key in self._wanted if key is not _PRELOAD]:
            self.cancel(key)

    def close(self) -> None:
        for key in list(self._wanted):
            self._drop(key)
        while self._running:
            _, (_, thread) = self._running.popitem()
            thread.join()

    def preload(self, modules: Sequence[str], done: Callable[[], object], *, first: bool = False) -> None:
        """Import modules that do not touch Qt. With `first`, other jobs wait: two threads must not import a package."""

        def load(progress: Progress) -> None:
            for name in modules:
                progress.check()
                library(name)

        if first:
            self._imported.clear()
        self.run(_PRELOAD, load, lambda _: done())

    def _drop(self, key: Hashable) -> Job | None:
        if job := self._wanted.pop(key, None):
            job.progress.cancel()
        return job

    def _fall_due(self, job: Job) -> None:
        job.is_due = True
        self._start(job.key)

    def _start(self, key: Hashable) -> None:
        """A job waits for the one that it replaces, so that a drag cannot pile up threads."""
        job = self._wanted.get(key)
        if job and job.is_due and key not in self._running:
            job.progress = Progress(partial(self._report, job))
            thread = Thread(target=self._work, args=(job,), name="workbench job")
            self._running[key] = job, thread
            thread.start()

    def _work(self, job: Job) -> None:
        message = details = ""
        try:
            if job.key is not _PRELOAD:
                self._imported.wait()
            result = job.work(job.progress)
            for value in result if isinstance(result, Generator) else (result,):
                job.progress.check()
                self._posted.emit((self._deliver, job, value))
        except Cancelled:
            pass
        except InputError as error:
            message = error_text(error)
        except OSError as error:
            message = f"{error.strerror}: {error.filename}" if error.filename else str(error)
        except MemoryError:
            message = "There is not enough memory for this. Close other programs, or use fewer rows or columns."
        except Exception:
            message, details = "An unexpected error stopped this.", traceback.format_exc()
        self._imported.set()
        self._posted.emit((self._end, job, message, details))

    def _receive(self, post: tuple) -> None:
        method, *arguments = post
        method(*arguments)

    def _report(self, job: Job, share: float, doing: str) -> None:
        """Only what the bar could show is passed on: thousands of reports would stall the window."""
        if job.share is None or doing != job.doing or abs(share - job.share) >= 0.005:
            job.share, job.doing = share, doing
            self._posted.emit((self.changed.emit,))

    def _deliver(self, job: Job, value: object) -> None:
        if self.get(job.key) is job:
            job.done(value)

    def _end(self, job: Job, message: str, details: str) -> None:
        if running := self._running.pop(job.key, None):
            running[1].join()
        if self.get(job.key) is job:
            del self._wanted[job.key]
            if details:
                self.crashed.emit(details)
            if message and job.failed:
                job.failed(message)
            elif message and not details:
                self.refused.emit(message)
            elif not message and job.ended:
                job.ended()
        self._start(job.key)
        self.changed.emit()


_PRELOAD = object()
