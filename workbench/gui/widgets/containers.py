"""Rows, columns, cards and forms, with the theme's spacing."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QGridLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from workbench.gui import theme
from workbench.gui.widgets.controls import Button
from workbench.gui.widgets.text import ElidedLabel, Label, explain

type Part = QWidget | QLayout
type Item = Part | tuple[Part, int] | None  # with its share of the spare room; None is spare room itself


def row(*items: Item, gap: int = theme.GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: Item, gap: int = theme.GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def _box(direction: QBoxLayout.Direction, items: Iterable[Item], gap: int, margin: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    add(layout, *items)
    return layout


def add(layout: QBoxLayout, *items: Item) -> None:
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def panel(layout: QLayout) -> QWidget:
    """A layout as a widget, which can be hidden or stacked."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Scroll(QScrollArea):
    """Lets its content fill the room, and scrolls only where that is too little."""

    def __init__(self, layout: QLayout, width: int = 0) -> None:
        super().__init__()
        content = panel(layout)
        content.setObjectName("scrolled")
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if width:
            self.setFixedWidth(width)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()  # or one within a page would make the page scroll too


class Card(QFrame):
    """A surface for one topic. Controls that belong to its title go in `header`."""

    def __init__(self, *items: Item, title: str = "", help: str = "", margin: int = theme.WIDE) -> None:
        super().__init__()
        self.title, self.help = ElidedLabel(title, "heading"), Label(help, "small")
        self.header = row(self.title, None)
        self.body = column(self.header, self.help, *items, margin=margin)
        self.setLayout(self.body)
        self.title.setVisible(bool(title))
        self.help.setVisible(bool(help))


class Disclosure(QWidget):
    """Settings for experts, closed until asked for."""

    def __init__(self, title: str, *items: Item, is_open: bool = False) -> None:
        super().__init__()
        self.button = Button(title, kind="quiet")
        self.button.setCheckable(True)
        self.body = column(*items)
        self._content = panel(self.body)
        self.setLayout(column(self.button, self._content, gap=theme.TIGHT))
        self.button.toggled.connect(self.set_open)
        self.set_open(is_open)

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)
        self.button.setIcon(theme.icon("down" if is_open else "right"))
        self._content.setVisible(is_open)


class Switch(QWidget):
    """Shows one of several views, and takes the size of that one alone."""

    def __init__(self, views: Mapping[Any, QWidget]) -> None:
        super().__init__()
        self._views = views
        self.setLayout(column(*views.values()))
        self.show_view(next(iter(views)))

    def show_view(self, name: object) -> None:
        for key, view in sorted(self._views.items(), key=lambda item: item[0] == name):
            view.setVisible(key == name)


class Form(QWidget):
    """Names on the left and fields on the right, each with its sentence of help below."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(theme.GAP)
        self._grid.setColumnStretch(0, 4)
        self._grid.setColumnStretch(1, 5)
        self._rows: dict[QWidget, list[QWidget]] = {}
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def add(self, name: str, field: QWidget, help: str = "", *, show_help: bool = False) -> None:
        """The help is a tooltip, and with `show_help` it is also written out."""
        label, place = Label(name), self._grid.rowCount()
        field.setAccessibleName(field.accessibleName() or name)
        for widget in (label, field):
            explain(widget, help or field.accessibleDescription())
        self._grid.addWidget(label, place, 0)
        self._grid.addWidget(field, place, 1)
        self._rows[field] = [label, field]
        if show_help:
            self._rows[field].append(sentence := Label(field.accessibleDescription(), "small"))
            self._grid.addWidget(sentence, place + 1, 0, 1, 2)

    def add_wide(self, widget: QWidget) -> None:
        """Across both columns, with no name of its own."""
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 2)
        self._rows[widget] = [widget]

    def set_shown(self, field: QWidget, is_shown: bool) -> None:
        for widget in self._rows[field]:
            widget.setVisible(is_shown)


class Flow(QWidget):
    """Equal cells in as many columns as fit, each at least `cell_width` wide."""

    def __init__(self, cell_width: int, widgets: Iterable[QWidget] = (), gap: int = theme.WIDE) -> None:
        super().__init__()
        self._cell_width, self._columns = cell_width, 0
        self._widgets: list[QWidget] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(gap)
        self._grid.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.set_widgets(widgets)

    def set_widgets(self, widgets: Iterable[QWidget]) -> None:
        """Those that are no longer listed are hidden, and can be listed again."""
        listed = list(widgets)
        if listed != self._widgets:
            for widget in set(self._widgets) - set(listed):
                widget.hide()
            self._widgets, self._columns = listed, 0
            self._arrange()
            for widget in listed:
                widget.show()

    def _arrange(self) -> None:
        gap, count = self._grid.spacing(), max(len(self._widgets), 1)
        fitting = max(1, (self.width() + gap) // (self._cell_width + gap))
        rows = -(-count // fitting)
        columns = -(-count // rows)  # rows of nearly equal length
        if columns == self._columns:
            return
        self._columns = columns
        while self._grid.takeAt(0):
            pass
        for index in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(index, int(index < columns))
        for index, widget in enumerate(self._widgets):
            self._grid.addWidget(widget, *divmod(index, columns))

    def minimumSizeHint(self) -> QSize:
        return QSize(self._cell_width, self._grid.minimumSize().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
