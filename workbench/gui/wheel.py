"""The mouse wheel scrolls, and changes no setting."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSlider, QAbstractSpinBox, QComboBox, QProxyStyle, QScrollBar, QTabBar

_TURNED_BY_WHEEL = QAbstractSlider, QAbstractSpinBox, QComboBox, QTabBar


class WheelSafeStyle(QProxyStyle):
    """Every widget passes through the style before it shows, so none is missed, not even a table's editor.

    A filter on the application would do the same, but each event would then wait for the workers to let go of the GIL.
    """

    def polish(self, target: Any) -> Any:
        if isinstance(target, _TURNED_BY_WHEEL) and not isinstance(target, QScrollBar):
            target.installEventFilter(self)
            if target.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                target.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return super().polish(target)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()  # so that it goes on to the page
        return True
