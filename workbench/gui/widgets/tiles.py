"""A headline figure. It paints itself, so that a drag causes no new layout."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.gui import theme
from workbench.gui.widgets.text import tooltip


class Tile(QWidget):
    """A name, a large value, and a small line for its interval. Inside a card, leave out the frame."""

    def __init__(self, name: str, help: str = "", *, framed: bool = True) -> None:
        super().__init__()
        self.name, self.help, self.value, self.detail = name, help, "", ""
        self._inset = 10 if framed else 0
        self._small, self._large = theme.figures("small"), theme.figures("figure")
        self._small.clearFeatures()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.set("–")

    def set(self, value: str, detail: str = "", *, name: str = "", help: str = "") -> None:
        shown = name or self.name, help or self.help, value, detail
        if shown != (self.name, self.help, self.value, self.detail):
            self.name, self.help, self.value, self.detail = shown
            self.setAccessibleName(f"{self.name}: {value} {detail}".strip())
            self.setToolTip(tooltip("\n".join(filter(None, (f"{self.name}: {value}", detail, self.help)))))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(136, 58 + 14 * bool(self._inset))

    def minimumSizeHint(self) -> QSize:
        return QSize(84, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, width, top = theme.colors(), self.width() - 2 * self._inset, 7 * bool(self._inset)
        with QPainter(self) as painter:
            if self._inset:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(colors.border)
                painter.setBrush(theme.color("surface"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            fits = QFontMetrics(self._large).horizontalAdvance(self.value) <= width
            has_room = QFontMetrics(self._small).horizontalAdvance(self.detail) < width - 1
            for text, font, ink, height in (
                (self.name, self._small, colors.muted, 16),
                (self.value, self._large if fits else theme.font("heading"), colors.ink, 26),
                (self.detail if has_room else self.detail.replace(" to ", "–"), self._small, colors.muted, 16),
            ):
                painter.setFont(font)
                painter.setPen(ink)
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
                painter.drawText(QRect(self._inset, top, width, height), Qt.AlignmentFlag.AlignVCenter, shown)
                top += height
