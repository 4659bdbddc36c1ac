"""Loads the libraries behind the start page, and sets the interpreter up for working beside a window."""

import gc
import sys
from collections.abc import Iterator
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from workbench.gui.jobs import Jobs
from workbench.gui.steps import STEPS

_CORE = tuple(f"workbench.core.workflow.{name}" for name in ("opening", "saving", "deployment", "reproducing"))
_FITTING = ("sklearn.tree", "sklearn.svm", "scipy.optimize")


class WarmUp(QObject):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs, self._steps, self.is_done = jobs, self._qt_steps(), False
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(lambda: next(self._steps, None))
        gc.disable()  # a collection on a worker thread would destroy widgets there
        sys.setswitchinterval(0.0005)  # the window waits this long for a busy worker, many times in a frame
        jobs.preload(_CORE, self._timer.start, first=True)

    def _qt_steps(self) -> Iterator[object]:
        """PySide sets a class up at its first use, and crashes if a worker does that. So these run here, in pieces."""
        for name in ("QtCore", "QtGui", "QtWidgets", "QtOpenGL"):
            module = import_module(f"PySide6.{name}")
            yield [getattr(module, each) for each in dir(module)]
        collecting = import_module("pyqtgraph.util.garbage_collector")
        for step in STEPS:
            yield import_module(f"workbench.gui.pages.{step}")
        gc.freeze()  # the libraries' own objects would make each full collection a visible stall
        self._collector = collecting.GarbageCollector()
        self._timer.stop()
        self._jobs.preload(_FITTING, self._finish)

    def _finish(self) -> None:
        gc.freeze()
        self.is_done = True
