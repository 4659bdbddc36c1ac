"""The four outcomes of a two-class decision, each a button that lists its rows."""

from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from workbench.core.decision import OUTCOMES, Decision
from workbench.core.presentation import formats
from workbench.core.presentation.charts import class_color
from workbench.gui import theme
from workbench.gui.widgets import Card, explain


class Outcome(QAbstractButton):
    """Painted, so that a drag causes no new layout. It takes its class's colour, as in the histogram beside it."""

    def __init__(self, truth: int, flagged: int) -> None:
        super().__init__()
        self.name, self.count, self.share = OUTCOMES[truth][flagged], "", ""
        self._color, self._is_error = class_color(truth), truth != flagged
        self._fonts = theme.font("small"), theme.figures("figure")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def set(self, count: str, share: str) -> None:
        self.count, self.share = count, share
        self.setAccessibleName(f"{self.name}: {count}, {share}")
        explain(self, f"{self.accessibleName()}\nClick to list these rows.")
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(90, 66)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        small, large = self._fonts
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_meant = self.underMouse() or self.hasFocus()
            painter.setPen(theme.color("accent") if is_meant else theme.color(self._color, 0.3))
            painter.setBrush(theme.color(self._color, 0.04 if self._is_error else 0.17))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            top, width = (self.height() - 58) // 2, self.width() - 16
            for text, font, height in ((self.name, small, 16), (self.count, large, 26), (self.share, small, 16)):
                painter.setFont(font)
                painter.setPen(theme.color("muted" if text is self.share else "ink"))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
                painter.drawText(QRect(8, top, width, height), Qt.AlignmentFlag.AlignCenter, shown)
                top += height


class Matrix(Card):
    picked = Signal(int, int)  # a true class and a decision

    def __init__(self) -> None:
        grid = QGridLayout()
        super().__init__((grid, 1), title="Confusion matrix", margin=10)
        self.title.setFont(theme.font("strong"))
        grid.setSpacing(6)
        self.cells = {(truth, flagged): Outcome(truth, flagged) for truth, flagged in product((1, 0), (0, 1))}
        for (truth, flagged), cell in self.cells.items():
            grid.addWidget(cell, 1 - truth, flagged)
            cell.clicked.connect(lambda _=False, place=(truth, flagged): self.picked.emit(*place))

    def show_decision(self, decision: Decision, classes: Sequence[str]) -> None:
        for (truth, flagged), cell in self.cells.items():
            count, size = decision.restated[truth, flagged], decision.restated[truth].sum()
            cell.set(formats.amount(count), f"{formats.percent(count / size if size else None)} of “{classes[truth]}”")
