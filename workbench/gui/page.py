"""What every page shares: its heading, its empty and stale states, and doing no work while it is hidden."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.jobs import Work
from workbench.gui.state import State
from workbench.gui.steps import STEPS, WITHOUT_DATA
from workbench.gui.widgets import Banner, ElidedLabel, Empty, Label, Scroll, column, panel, row
from workbench.gui.widgets.notices import Action
lazy from workbench.core.project import Project

type Obstacle = tuple[str, str, Action | None]  # a heading, a sentence, and the way on


class Page(QWidget):
    """A page builds its widgets once, into `body` and `header`, and fills them in `refresh`."""

    step: ClassVar[str]
    needs: ClassVar[Literal["nothing", "table", "target", "study"]] = "study"

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._is_outdated = True
        self._seen: dict[str, tuple] = {}
        self._computing: set[str] = set()
        self._troubled = ""
        self.header, self.body = row(), column(gap=theme.WIDE)
        self.empty, self.stale, self.trouble = Empty(self.step), Banner(), Banner(closable=True)
        self.beside = row((Scroll(self.body), 1), gap=theme.WIDE)  # a sidebar here scrolls apart from the body
        self.content, self._tools = panel(self.beside), panel(self.header)
        title, question = Label(self.step.title(), "title", wrap=False), ElidedLabel(STEPS[self.step], "muted")
        self.heading = panel(row(title, (question, 1), self._tools, gap=theme.WIDE))
        self.heading.setMinimumHeight(30)
        question.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        parts = (self.heading, self.stale, self.trouble, (self.content, 1), (self.empty, 1))
        layout = column(*parts, gap=theme.WIDE)
        layout.setContentsMargins(theme.MARGIN, theme.WIDE, theme.MARGIN, theme.WIDE)
        self.setLayout(layout)
        self.setAccessibleName(self.step.title())
        state.changed.connect(self.invalidate)
        state.opened.connect(self._forget)
        state.withheld.connect(self._distrust_controls)

    @property
    def project(self) -> Project:
        assert self.state.project
        return self.state.project

    def refresh(self) -> None:
        """Show the current analysis. Called while the page is in view and has what it needs, so on each drag step."""

    def reset(self) -> None:
        """Let go of all that belongs to an earlier table or study."""

    def obstacle(self) -> Obstacle | None:
        """Why there is nothing to show, and what to do next."""
        state = self.state
        if self.needs in ("nothing", "table") or (state.handover and self.step in WITHOUT_DATA):
            return None
        if not state.has_target:
            to_data = "Go to Data", partial(state.go, "data")
            return "Choose what to predict", "Pick the target column on the Data page.", to_data
        if self.needs == "target" or state.is_trained:
            return None
        if state.problem:
            return "The models cannot be trained yet", str(state.problem), ("Go to Data", partial(state.go, "data"))
        if state.is_training:
            return "Training", "This page fills in when the first model is ready.", None
        return "No models yet", "Train the models, and this page will fill in.", ("Train", state.train)

    def invalidate(self) -> None:
        """Refresh now or, if hidden, when next shown."""
        self._is_outdated = True
        if not self.isVisible():
            return
        self._is_outdated = False
        obstacle = self.obstacle()
        for widget in (self.content, self._tools):
            widget.setVisible(not obstacle)
        self.empty.setVisible(bool(obstacle))
        if obstacle:
            self.stale.hide()
            self._forget()
            self.empty.say(*obstacle)
        else:
            self._mark_stale()
            self.refresh()

    def differs(self, name: str, *inputs: object) -> bool:
        """Whether these inputs are not the ones last seen under this name. Use it to skip what a change left alone."""
        is_new = self._seen.get(name) != inputs
        self._seen[name] = inputs
        return is_new

    def compute(self, name: str, work: Work, done: Callable[[Any], object], *, title: str = "", delay: int = 0) -> None:
        """A job for something that this page shows. If it is cut short, `differs(name, ...)` is true again."""
        self._computing.add(name)
        if name == self._troubled:
            self.trouble.hide()
        failed = partial(self._fail, name)
        self.state.jobs.run((self, name), work, done, title=title, failed=failed, delay=delay)

    def abandon(self, name: str) -> None:
        """What is still being computed under this name is no longer wanted."""
        self.state.jobs.cancel((self, name))
        self._seen.pop(name, None)

    def _fail(self, name: str, message: str) -> None:
        def retry() -> None:
            self._seen.pop(name, None)
            self.trouble.hide()
            self.invalidate()

        self._troubled = name
        self.trouble.say(message, "warning", [("Try again", retry)])

    def _mark_stale(self) -> None:
        is_stale = (
            self.step not in ("start", "data", "prepare", "explore")
            and self.state.is_stale
            and not self.state.is_training
        )
        text = "Out of date: the data or the settings have changed since these models were trained."
        text = text if is_stale and self.project.is_stale else "Training was stopped before every model had finished."
        if is_stale != self.stale.isVisible() or (is_stale and text != self.stale.label.text()):
            self.stale.say(text * is_stale, "warning", [("Train again", self.state.train)])

    def _stop_computing(self) -> None:
        for name in self._computing:
            if self.state.jobs.get((self, name)):
                self.abandon(name)
                self._is_outdated = True

    def _distrust_controls(self) -> None:
        """The next refresh skips nothing, so a control goes back if its change is declined."""
        if self.isVisible():
            self._seen.clear()

    def _forget(self) -> None:
        self.reset()
        self._stop_computing()
        self._seen.clear()
        self.trouble.hide()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_outdated:
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as when the window is minimised
            self._stop_computing()
