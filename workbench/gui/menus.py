"""The menu bar, with each platform's own shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from workbench.gui import theme
from workbench.gui.listing import Listing
from workbench.gui.state import State
from workbench.gui.steps import STEP_KEYS, STEPS
from workbench.gui.widgets import literal
from workbench.gui.widgets.controls import commit_typing
from workbench.version import __version__

Key = QKeySequence.StandardKey
_KEYS = """Tab and Shift+Tab move between controls, and Space presses one.

Left and Right move the threshold on a chart; hold Shift for larger steps.
Up and Down step the number in a field.
+ and − zoom a boundary plot; so does the wheel, after a click on it.

Copy takes the chart or the table that has the focus. Its right-click menu saves it.

The menus show all other shortcuts."""


def add_action(menu: QMenu, text: str, action: Callable[[], object], *keys: Key | str) -> QAction:
    added = menu.addAction(text)
    added.triggered.connect(commit_typing)
    added.triggered.connect(lambda: action())
    bound = (each for key in keys for each in (QKeySequence.keyBindings(key) if isinstance(key, Key) else [key]))
    added.setShortcuts(list(dict.fromkeys(QKeySequence(each) for each in bound)))  # one bound twice would never fire
    return added


class Menus:
    """The File menu is left empty, for `Files` to fill."""

    def __init__(self, window: QMainWindow, state: State) -> None:
        self._window, self._state = window, state
        bar = window.menuBar()
        self.file, edit, models, view, help = map(bar.addMenu, ("&File", "&Edit", "&Models", "&View", "&Help"))
        self.undo = add_action(edit, "&Undo", state.undo, Key.Undo)
        self.redo = add_action(edit, "&Redo", state.redo, Key.Redo, "Ctrl+Shift+Z")
        edit.addSeparator()
        self.log = add_action(edit, "Show the &log", self._show_log)
        self.train = add_action(models, "&Train", state.train, "Ctrl+R", "F5")
        self.cancel = add_action(models, "&Cancel", state.jobs.cancel_shown, "Esc")
        for step in STEPS:
            add_action(view, step.title(), partial(state.go, step), STEP_KEYS[step])
        view.addSeparator()
        self._add_appearances(view.addMenu("&Appearance"))
        add_action(help, "&Keyboard", partial(self._inform, "Keyboard", _KEYS), Key.HelpContents)
        about = f"Classifier Workbench {__version__}\n\nFrom a table to a decision and its model card."
        add_action(help, "&About Classifier Workbench", partial(self._inform, "About", about))
        for signal in (state.changed, state.jobs.changed):
            signal.connect(self._enable)
        self._enable()

    def add_quit(self) -> None:
        self.file.addSeparator()
        add_action(self.file, "&Quit", self._window.close, Key.Quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _show_log(self) -> None:
        assert self._state.project
        events = [(event.when.replace("T", " ")[:19], event.what) for event in reversed(self._state.project.log)]
        Listing(self._window, "What was done", lambda: iter([("When (UTC)", "What"), *events]), len(events)).open()

    def _add_appearances(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for name, text in theme.APPEARANCES.items():
            action = group.addAction(add_action(menu, text, partial(theme.set_appearance, name)))
            action.setCheckable(True)
            action.setChecked(name == theme.appearance())

    def _inform(self, title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=self._window)
        box.setIconPixmap(self._window.windowIcon().pixmap(56))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _enable(self) -> None:
        state, history = self._state, self._state.history
        for action, verb, label in ((self.undo, "&Undo", history.undo_label), (self.redo, "&Redo", history.redo_label)):
            action.setText(f"{verb} {literal(label)}".strip())
            action.setEnabled(bool(label))
        self.train.setEnabled(state.has_target and not state.is_training)
        self.log.setEnabled(state.project is not None)
        self.cancel.setEnabled(bool(state.jobs.shown))
