"""A field for one number."""

import math
import re

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolTip

from workbench.gui.widgets.text import explain, restyle, tooltip

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def parse_number(text: str) -> float:
    """NaN if it is none. A comma is a decimal comma unless it groups thousands, as the window writes them."""
    text = "".join(text.split()).removesuffix("%").replace("−", "-")
    try:
        return float(text.replace(",", "" if _THOUSANDS.fullmatch(text) else "."))
    except ValueError:
        return math.nan


class NumberField(QLineEdit):
    """`edited` comes on Enter, on leaving the field and on the arrow keys, and only with a number within the limits.

    With `empty`, the field may be cleared: it then shows that word and its value is None. With `percent`, 0.2 is 20%.
    """

    edited = Signal(object)

    def __init__(
        self,
        name: str,
        minimum: float = -math.inf,
        maximum: float = math.inf,
        *,
        whole: bool = False,
        percent: bool = False,
        step: float = 0.0,
        empty: str = "",
        help: str = "",
    ) -> None:
        super().__init__()
        self.minimum, self.maximum = minimum, maximum
        self.value: float | None = None
        self._whole, self._percent = whole, percent
        self._step = step or (0.01 if percent else 1)
        self.setAccessibleName(name)
        self.setPlaceholderText(empty)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        explain(self, help)
        self.editingFinished.connect(self._read)

    def set_value(self, value: float | None) -> None:
        """What the analyst is in the middle of typing stays, unless the value really changes."""
        if value != self.value or not (self.hasFocus() and self.isModified()):
            self._show(value)

    def enter(self, text: str) -> None:
        """As if the analyst had typed it and pressed Enter."""
        self.setText(text)
        self._read()

    def _show(self, value: float | None) -> None:
        self.value = value
        self.setText(self._written(value))
        self.setCursorPosition(0 if not self.hasFocus() else len(self.text()))
        restyle(self, "invalid", False)

    def _written(self, value: float | None) -> str:
        if value is None:
            return ""
        if self._percent:
            return f"{100 * value:.6g}%"
        digits = 15 if value % 1 == 0 else 10 if abs(value) > 1e3 else 6
        return f"{value:{',' if abs(value) >= 10_000 else ''}.{digits}g}"

    def _read(self) -> None:
        text = self.text().strip()
        if text == self._written(self.value):  # keeps the digits that are not shown
            return self._show(self.value)
        if not text and self.placeholderText():
            return self._accept(None)
        number = parse_number(text) / (100 if self._percent else 1)
        if math.isfinite(number) and self.minimum <= number <= self.maximum and not (self._whole and number % 1):
            return self._accept(number)
        restyle(self, "invalid", True)
        return QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(self._advice()), self)

    def _advice(self) -> str:
        ends = (("at least", self.minimum), ("at most", self.maximum))
        limits = " and ".join(f"{word} {self._written(end)}" for word, end in ends if math.isfinite(end))
        kept = f" Until then it stays {self._written(self.value) or self.placeholderText() or 'empty'}."
        return f"Type {'a whole' if self._whole else 'a'} number{(' of ' if limits else '')}{limits}.{kept}"

    def _accept(self, number: float | None) -> None:
        self._show(int(number) if self._whole and number is not None else number)
        self.edited.emit(self.value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return super().keyPressEvent(event)
        self._read()
        stepped = round((self.value or 0) + (self._step if event.key() == Qt.Key.Key_Up else -self._step), 12)
        return self._accept(min(max(stepped, self.minimum), self.maximum))

    def sizeHint(self) -> QSize:
        return QSize(92, super().sizeHint().height())
