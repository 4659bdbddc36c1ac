"""The File menu, and the window's title."""

from functools import partial

from PySide6.QtWidgets import QMainWindow, QMenu

from workbench.gui import dialogs
from workbench.gui.menus import Key, add_action
from workbench.gui.opening import Opener
from workbench.gui.recovery import Recovery
from workbench.gui.saving import Saver
from workbench.gui.state import State
from workbench.gui.widgets import Banner, literal


class Files:
    def __init__(self, window: QMainWindow, state: State, menu: QMenu, banner: Banner) -> None:
        self._window, self._state = window, state
        self.recovery = Recovery(state)
        self.saver = saver = Saver(window, state, banner, self.recovery)
        self.opener = Opener(window, state, banner, self.recovery, saver)
        add_action(menu, "&Open…", state.request_open, Key.Open)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add_action(menu, "&Paste a table", state.request_paste, Key.Paste)
        menu.addSeparator()
        self._saving = [
            add_action(menu, "&Save", saver.save, Key.Save),
            add_action(menu, "Save &as…", saver.save_as, Key.SaveAs, "Ctrl+Shift+S"),
        ]
        self._handing = add_action(menu, "Save &without the data…", saver.save_without_data)
        self._closing = add_action(menu, "&Close", partial(saver.confirm_discard, self.opener.close), "Ctrl+W")
        state.changed.connect(self._follow)
        self._follow()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in dialogs.recent_files():
            add_action(self._recent, literal(path.name), partial(self.opener.open, path))

    def _follow(self) -> None:
        state = self._state
        for action in self._saving:
            action.setEnabled(state.project is not None)
        self._handing.setEnabled(state.is_trained and not state.is_stale)
        self._closing.setEnabled(bool(state.project or state.handover))
        name = state.path.name if state.path else state.project.source.name if state.project else ""
        self._window.setWindowTitle((f"{name.replace('[*]', '')}[*] – " if name else "") + "Classifier Workbench")
        self._window.setWindowModified(state.is_unsaved)
