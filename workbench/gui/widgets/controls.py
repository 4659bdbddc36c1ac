"""Buttons and choices. Their signals report what the analyst did, never what the program set."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
)

from workbench.gui import theme
from workbench.gui.widgets.text import explain, literal, tooltip

type Option = tuple[Any, str] | tuple[Any, str, str]  # a value, its name and perhaps its help


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        kind: Literal["plain", "primary", "quiet"] = "plain",
        help: str = "",
    ) -> None:
        super().__init__(literal(text))
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        explain(self, help)
        if action:
            self.pressed.connect(commit_typing)
            self.clicked.connect(lambda: action())


def commit_typing() -> None:
    """A number that was just typed must count before a button or a menu acts."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()


class IconButton(QToolButton):
    def __init__(self, icon: str, name: str, action: Callable[[], object]) -> None:
        super().__init__()
        self.setIcon(theme.icon(icon))
        self.setIconSize(QSize(16, 16))
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        self.clicked.connect(lambda: action())


class Check(QCheckBox):
    edited = Signal(bool)

    def __init__(self, text: str, help: str = "") -> None:
        super().__init__(literal(text))
        explain(self, help)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))


class Choice(QComboBox):
    """A drop-down list of any Python values."""

    edited = Signal(object)

    def __init__(self, name: str, options: Iterable[Option] = (), help: str = "") -> None:
        super().__init__()
        self._options: list[Option] = []
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        explain(self, help)
        self.set_options(options)
        self.activated.connect(lambda: self.edited.emit(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def set_value(self, value: object) -> None:
        self.setCurrentIndex(self._place(value, -1))

    def set_options(self, options: Iterable[Option]) -> None:
        """The value stays, if it is still on offer."""
        listed, value = list(options), self.value
        if listed == self._options:
            return
        self._options = listed
        self.clear()
        for index, (_, text, *help) in enumerate(listed):
            self.addItem(text)
            self.setItemData(index, tooltip(help[0] if help else text * (len(text) > 30)), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(self._place(value, 0))
        self.updateGeometry()

    def choose(self, value: object) -> None:
        """As if the analyst had picked it."""
        self.setCurrentIndex([option[0] for option in self._options].index(value))
        self.edited.emit(value)

    def _place(self, value: object, otherwise: int) -> int:
        return next((index for index, option in enumerate(self._options) if option[0] == value), otherwise)

    def _widest(self) -> int:
        longest = sorted((option[1] for option in self._options), key=len)[-5:]
        return max(map(self.fontMetrics().horizontalAdvance, [self.placeholderText(), *longest])) + 44

    def sizeHint(self) -> QSize:
        has_icons = not self.itemIcon(0).isNull()
        return QSize(min(self._widest() + 22 * has_icons, 240), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(72, super().minimumSizeHint().height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self._widest(), 480))
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.showPopup()  # or each option on the way would be chosen in turn
        else:
            super().keyPressEvent(event)


class Segmented(QFrame):
    """A few options side by side: the way to switch between views."""

    edited = Signal(object)

    def __init__(self, name: str, options: Iterable[Option]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.buttons: dict[Any, Button] = {}
        group, layout = QButtonGroup(self), QHBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(0)
        for value, text, *help in options:
            button = self.buttons[value] = Button(text, help="".join(help))
            button.setCheckable(True)
            button.setChecked(len(self.buttons) == 1)
            group.addButton(button)
            layout.addWidget(button)
        group.buttonClicked.connect(lambda: self.edited.emit(self.value))

    @property
    def value(self) -> Any:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def set_value(self, value: object) -> None:
        self.buttons[value].setChecked(True)

    def choose(self, value: object) -> None:
        """As if the analyst had picked it."""
        self.buttons[value].click()
