"""The rail of steps on the left."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QFrame

from workbench.gui import theme
from workbench.gui.steps import STEPS
from workbench.gui.widgets import column, explain


class _StepButton(QAbstractButton):
    def __init__(self, step: str) -> None:
        super().__init__()
        self.step = step
        self.setText(step.title())
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        explain(self, STEPS[step])

    def sizeHint(self) -> QSize:
        return QSize(124, 36)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_current = self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if is_current or self.underMouse():
                painter.setPen(theme.color("accent", 1 if self.hasFocus() else 0))
                painter.setBrush(theme.color("accent", 0.13) if is_current else theme.color("grid"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            theme.paint_icon(painter, self.step, QRectF(9, 8, 20, 20), "accent" if is_current else "muted")
            painter.setFont(theme.font("strong" if is_current else "body"))
            painter.setPen(theme.color("accent" if is_current else "ink"))
            painter.drawText(self.rect().adjusted(38, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {step: _StepButton(step) for step in STEPS}
        group = QButtonGroup(self)
        for button in self.buttons.values():
            group.addButton(button)
        group.buttonClicked.connect(lambda button: self.chosen.emit(button.step))
        self.setLayout(column(*self.buttons.values(), None, gap=2, margin=theme.GAP))
        self.setAccessibleName("Steps")
