"""The other files that a recipe needs for new rows: earlier rows, and look-up tables."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.base import write_list
from workbench.core.recipe import LookUp, Replay
from workbench.core.workflow import Deployment
from workbench.gui import dialogs
from workbench.gui.widgets import Button, ElidedLabel, IconButton, add, clear, column, row

HISTORY = ""  # among the names of look-up tables


class ReplayFiles(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, Button] = {}
        self._paths: dict[str, Path] = {}
        self._replay: Replay | None = None
        self._list = column()
        self.setLayout(self._list)

    @property
    def given(self) -> tuple[tuple[str, Path], ...]:
        return tuple(self._paths.items())

    def reset(self) -> None:
        self._paths = {}

    def added_to(self, deployment: Deployment) -> Deployment:
        steps = self._replay.recipe.steps if self._replay else ()
        keys = {step.table: write_list([here for here, _ in step.keys]) for step in steps if isinstance(step, LookUp)}
        join = [f"{path}={keys[name]}" for name, path in self.given if name != HISTORY]
        return replace(deployment, history=[path for name, path in self.given if name == HISTORY], join=join)

    def show_replay(self, replay: Replay | None) -> None:
        self._replay, self.buttons = replay, {}
        clear(self._list)
        offers = {}
        if replay and replay.lineage.has_history:
            held = (
                "needed, since the project holds none" if replay.lacks_history else "the project’s and the new file’s"
            )
            offers[HISTORY] = "Add earlier rows…", f"Earlier rows: {held}"
        for name in replay.lookup_specs if replay else ():
            held = "as in the project" if replay and name in replay.lookups else "needed, since the project lacks it"
            offers[name] = "Choose the table…", f"{name}: {held}"
        self._paths = {name: path for name, path in self._paths.items() if name in offers}
        for name, (action, text) in offers.items():
            self.buttons[name] = Button(action, partial(self._choose, name))
            line, path = row(self.buttons[name]), self._paths.get(name)
            add(line, ElidedLabel(f"{name or 'Earlier rows'}: from {path.name}" if path else text, "muted"))
            if path:
                add(line, IconButton("close", f"Do not use {path.name}", partial(self._drop, name)))
            add(line, None)
            add(self._list, line)
        self.setVisible(bool(offers))

    def _choose(self, name: str) -> None:
        if path := dialogs.ask_open(self, name or "Earlier rows", f"Tables ({dialogs.TABLES});;All files (*)"):
            self._paths[name] = path
            self.edited.emit()

    def _drop(self, name: str) -> None:
        del self._paths[name]
        self.edited.emit()
