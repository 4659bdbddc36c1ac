"""Works the real window as an analyst would, for the self-test, the benchmarks and the manual's pictures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from workbench.core.reading import Sample
from workbench.gui.app import application
from workbench.gui.window import Window

_PATIENCE = 600  # seconds
_LAYOUT_ROUNDS = 8  # a new size climbs one nested layout in each round of events


class Pilot:
    def __init__(self, window: Window) -> None:
        self.window, self.state = window, window.state
        self.problems: list[str] = []
        self.agrees: bool | None = True  # its answer before the final test and a change after it; None gives none
        self.questions: list[str] = []
        window.asker.shown.connect(self._answer)
        self.state.refused.connect(self.problems.append)
        self.state.jobs.crashed.connect(self.problems.append)

    def _answer(self) -> None:
        asker = self.window.asker
        assert asker.box
        self.questions.append(asker.box.text())
        if self.agrees is not None:
            asker.answer(self.agrees)

    def wait_until(self, is_done: Callable[[], object]) -> None:
        deadline, loop, timer = monotonic() + _PATIENCE, QEventLoop(), QTimer(interval=2)
        timer.timeout.connect(lambda: loop.quit() if is_done() or monotonic() > deadline else None)
        timer.start()
        loop.exec()
        timer.stop()
        if monotonic() > deadline:
            raise TimeoutError("The window did not finish its work.")

    def settle(self) -> None:
        """Until all work is done and drawn. What the window refused or failed at is raised here."""
        self.wait_until(lambda: self.state.jobs.is_idle and not self.window.asker.is_waiting)
        for _ in range(_LAYOUT_ROUNDS):
            QApplication.processEvents()
        if self.problems:
            raise RuntimeError(self.problems.pop())

    def open(self, what: Path | str | Sample) -> None:
        self.state.saved = self.state.project  # so that it does not ask
        self.state.request_open(what)
        self.settle()

    def train(self) -> None:
        self.visit("models").train.click()
        self.settle()

    def visit(self, step: str) -> Any:
        self.window.rail.buttons[step].click()
        self.settle()
        return self.window.page(step)


@contextmanager
def piloted(folder: Path) -> Iterator[Pilot]:
    """A window on a clean profile in `folder`, which leaves the analyst's own settings and recovery copies alone."""
    application()
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    window = Window()
    window.show()
    try:
        yield Pilot(window)
    finally:
        window.close_now()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
