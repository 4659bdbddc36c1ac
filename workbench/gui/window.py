"""The one window: it wires the rail, the strip, the pages, the menus and the status bar to the state."""

from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from workbench.gui import theme
from workbench.gui.files import Files
from workbench.gui.menus import Menus
from workbench.gui.page import Page
from workbench.gui.questions import Asker
from workbench.gui.rail import Rail
from workbench.gui.state import State
from workbench.gui.status import Status
from workbench.gui.steps import WITHOUT_DATA
from workbench.gui.strip import Strip
from workbench.gui.widgets import Banner, Empty, add, column, panel, row
from workbench.gui.widgets.controls import commit_typing
from workbench.version import __version__


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = state = State(self)
        self.step = "start"
        self._pages: dict[str, Page] = {}
        self._may_close = False
        self.rail, self.strip, self.status = Rail(), Strip(state), Status(state.jobs)
        self.banner, self._no_table = Banner(closable=True), Empty("folder")
        notice = row(self.banner)
        notice.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, 0)
        self._stage = column(notice, (self._no_table, 1), gap=0)
        self.setCentralWidget(panel(column(self.strip, (row(self.rail, (self._stage, 1), gap=0), 1), gap=0)))
        self.setStatusBar(self.status)

        self.setAcceptDrops(True)
        self.setMinimumSize(900, 560)
        self.asker = Asker(self)
        self.menus = Menus(self, state)
        self.files = Files(self, state, self.menus.file, self.banner)
        self.menus.add_quit()
        self._restore_size()

        self.rail.chosen.connect(self._leave_problem)
        self.rail.chosen.connect(self.go)
        state.step_requested.connect(self.go)
        state.asked.connect(self.asker.ask)
        state.withheld.connect(lambda: self.status.say("Let go to change what was tested. It asks first."))
        self.asker.shown.connect(lambda: self.status.say(""))
        state.told.connect(self.status.say)
        state.refused.connect(self._show_problem)
        state.edited.connect(self._clear_problem)
        state.opened.connect(self._clear_problem)
        state.opened.connect(lambda: self.go("start"))  # no page is left showing what has gone
        state.jobs.crashed.connect(self.show_crash)
        self.go("start")

    def page(self, step: str) -> Page:
        """Built when first asked for, which is what keeps the launch quick."""
        if step not in self._pages:
            page = getattr(import_module(f"workbench.gui.pages.{step}"), f"{step.title()}Page")(self.state)
            page.hide()
            add(self._stage, (page, 1))
            self._pages[step] = page
        return self._pages[step]

    def go(self, step: str) -> None:
        state = self.state
        is_open = state.project or step == "start" or (state.handover and step in WITHOUT_DATA)
        shown = self.page(step) if is_open else self._no_table
        why = "This project was saved without its data. It offers Card and Apply." if state.handover else ""
        self._no_table.say("No table", why or "Open a file, or drop one here.", ("Open a file…", state.request_open))
        self.step = step
        self.rail.buttons[step].setChecked(True)
        for widget in (self._no_table, *self._pages.values()):
            if widget is not shown:
                if widget.isAncestorOf(self.focusWidget() or self):
                    self.setFocus()
                widget.hide()
        shown.show()

    def show_crash(self, details: str) -> None:
        def copy() -> None:
            QGuiApplication.clipboard().setText(f"Classifier Workbench {__version__}\n{details}")
            self.status.say("The details are on the clipboard.")

        text = "An unexpected error stopped the last step. Your work is kept, and you can go on or save it."
        self.banner.say(text, "bad", [("Copy details", copy)])

    def _show_problem(self, message: str) -> None:
        self.banner.say(message, "bad")

    def _leave_problem(self) -> None:
        if not self.banner.has_actions:
            self.banner.hide()

    def _clear_problem(self) -> None:
        self.banner.hide()

    def _restore_size(self) -> None:
        saved = QSettings().value("geometry", QByteArray())
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.state.request_open(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            commit_typing()
            self.files.saver.confirm_discard(self.close_now)
        event.setAccepted(self._may_close)

    def close_now(self) -> None:
        """Without asking about unsaved work. The window goes at once; its threads end behind it."""
        self._may_close = True
        QSettings().setValue("geometry", self.saveGeometry())
        self.close()
        self.hide()
        self.state.jobs.close()
        self.files.recovery.close()
