"""Messages that stand beside their cause, with the buttons that mend it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from workbench.core.base import Notice, Remedy
from workbench.core.presentation import formats
from workbench.gui import theme
from workbench.gui.widgets.containers import add, clear, column, row
from workbench.gui.widgets.controls import Button, IconButton
from workbench.gui.widgets.text import Label, restyle

type Tone = Literal["info", "good", "warning", "bad"]
type Action = tuple[str, Callable[[], object]]
_MORE = 5  # notices at a time; more would push the page out of sight
_LONGEST_BUTTON = 260  # pixels of text


class Glyph(QWidget):
    def __init__(self, name: str, color: str = "muted", size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set(name, color)

    def set(self, name: str, color: str) -> None:
        self._name, self._color = name, color
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.paint_icon(painter, self._name, QRectF(self.rect()), self._color)


class Banner(QFrame):
    """Takes no room until it has something to say. In a `narrow` place, the buttons go below the text."""

    def __init__(self, *, closable: bool = False, narrow: bool = False, control: QWidget | None = None) -> None:
        super().__init__()
        self.label, self._glyph, self._buttons = Label(), Glyph("info"), column(gap=0) if narrow else row()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._kind: Literal["quiet", "plain"] = "quiet" if narrow else "plain"
        layout = row(self._glyph, ((column if narrow else row)((self.label, 1), self._buttons), 1))
        layout.setContentsMargins(10, 6, theme.GAP, 6)
        if narrow:
            layout.setAlignment(self._glyph, Qt.AlignmentFlag.AlignTop)
        if control:
            add(layout, control)
        if closable:
            add(layout, IconButton("close", "Dismiss", self.hide))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    @property
    def has_actions(self) -> bool:
        return self._buttons.count() > 0

    def say(self, text: str, tone: Tone = "info", actions: Iterable[Action] = ()) -> None:
        self.label.setText(text)
        self._glyph.set(tone, "accent" if tone == "info" else tone)
        restyle(self, "tone", tone)
        clear(self._buttons)
        for name, action in actions:
            shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_BUTTON)
            add(self._buttons, Button(shown, action, self._kind, help=name * (shown != name)))
        self.setVisible(bool(text))


class NoticeList(QWidget):
    """Warnings come first, and all beyond `most` wait behind a button."""

    def __init__(self, remedy: Callable[[Remedy], object], *, most: int = 3, narrow: bool = False) -> None:
        super().__init__()
        self._remedy, self._most, self._narrow = remedy, most, narrow
        self._notices: list[Notice] = []
        self._limit, self._opened = most, ""
        self._list = column(gap=6)
        self.setLayout(self._list)
        self.hide()

    def set_notices(self, notices: Sequence[Notice]) -> None:
        ordered = sorted(notices, key=lambda notice: notice.severity != "warning")
        if ordered != self._notices:
            self._notices = ordered
            self._fill(self._limit)

    def _open(self, code: str) -> None:
        """Shows the parts of a notice that stands for several, each with its own buttons."""
        self._opened = code
        self._fill(self._limit + _MORE)

    def _fill(self, limit: int) -> None:
        self._limit = limit
        clear(self._list)
        self._opened = self._opened if limit > self._most else ""
        notices: list[Notice] = []
        for each in self._notices:
            notices += each.parts if each.parts and each.code == self._opened else [each]
        for notice in notices[:limit]:
            add(self._list, banner := Banner(narrow=self._narrow))
            actions: list[Action] = [(remedy.label, partial(self._remedy, remedy)) for remedy in notice.remedies]
            if notice.parts:
                actions.append(("Show each", partial(self._open, notice.code)))
            banner.say(notice.message, notice.severity, actions)
        buttons = []
        if (hidden := len(notices) - limit) > 0:
            text = f"Show {formats.counted(hidden, 'more notice')}"
            buttons.append(Button(text, partial(self._fill, limit + _MORE), "quiet"))
        if min(limit, len(notices)) > self._most or self._opened:
            buttons.append(Button("Show fewer", partial(self._fill, self._most), "quiet"))
        if buttons:
            add(self._list, row(*buttons, None))
        self.setVisible(bool(self._notices))


class Empty(QWidget):
    """What stands in for content that is not there yet: why, and the button that brings it."""

    def __init__(self, icon: str = "info") -> None:
        super().__init__()
        self.heading, self.text = Label(style="heading"), Label(style="muted")
        self.button = Button("", lambda: self._action(), "primary")
        for label in (self.heading, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        centred = (row(None, Glyph(icon, size=40), None), self.heading, self.text, row(None, self.button, None))
        self.setLayout(row(None, (column(None, *centred, None, gap=theme.WIDE), 2), None))

    def say(self, heading: str, text: str = "", action: Action | None = None) -> None:
        self.heading.setText(heading)
        self.text.say(text)
        name, self._action = action or ("", lambda: None)
        self.button.setText(name)
        self.button.setVisible(bool(action))
