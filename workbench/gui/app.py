"""Starts the window."""

import signal
import sys
import traceback
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from workbench.gui import theme
from workbench.gui.warming import WarmUp
from workbench.gui.wheel import WheelSafeStyle
from workbench.gui.window import Window


def application() -> QApplication:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setOrganizationName("classifier-workbench")
    app.setApplicationName("Classifier Workbench")
    app.setDesktopFileName("classifier-workbench")
    theme.install(app)
    app.setStyle(WheelSafeStyle("Fusion"))
    return app


class _Opener(QObject):
    """macOS hands a double-clicked file over as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.state.request_open(Path(event.file()))
        return False


def main(path: Path | str | None = None) -> int:
    app = application()
    window = Window()

    def begin() -> None:
        WarmUp(window.state.jobs)
        window.files.opener.begin(Path(path) if path else None)

    sys.excepthook = lambda *error: window.show_crash("".join(traceback.format_exception(*error)))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "darwin":
        app.installEventFilter(_Opener(window))
    window.show()
    QTimer.singleShot(0, begin)
    return app.exec()
