"""A table of results that can be sorted, copied and saved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QSizePolicy, QTableView

from workbench.gui import exports
from workbench.gui.widgets.cells import Cell, CellPainter, cell_width
from workbench.gui.widgets.numbers import parse_number
from workbench.gui.widgets.text import tooltip
lazy from workbench.core.presentation import TextTable

type Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_NARROWEST, _MEASURED_ROWS = 130, 100


@dataclass(frozen=True)
class Heading:
    title: str
    help: str = ""
    numeric: bool = False
    descending: bool = False  # the order of a first click
    widest: int = 340


def _parsed(text: str, is_figure: bool) -> Cell:
    if not is_figure:
        return Cell(text)
    figure, _, interval = text.partition(" (")
    value = parse_number(figure.lstrip("<>").replace(",", "")) / (100 if figure.endswith("%") else 1)
    return Cell(figure, None if math.isnan(value) else round(value, 10), interval.removesuffix(")"))


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings: list[Heading] = []
        self.rows: list[list[Cell]] = []
        self.order: list[int] = []

    def cell(self, index: Index) -> Cell:
        return self.rows[self.order[index.row()]][index.column()]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return self.cell(index).whole
        return tooltip(self.cell(index).help or self.cell(index).whole) if role == _Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        heading = self.headings[section]
        if role == _Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if heading.numeric else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            return tooltip(heading.help or heading.title)
        return heading.title if role == _Role.DisplayRole else None


class TableView(QTableView):
    """For up to some thousands of rows. Signals and methods count rows as they were given, however they are sorted.

    With `most_rows`, the table is as tall as its rows, and scrolls beyond that many.
    """

    row_selected = Signal(int)
    selection_changed = Signal()
    row_activated = Signal(int)  # by a double click or Enter

    def __init__(self, name: str, *, most_rows: int = 0) -> None:
        super().__init__()
        self._rows, self._most_rows = _Rows(self), most_rows
        self._sorting: tuple[int, bool] | None = None
        self._widths: list[int] = []
        self.setAccessibleName(name)
        self.setModel(self._rows)
        self.setItemDelegate(CellPainter(self, self._rows.cell, lambda column: self._rows.headings[column].numeric))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.selectionModel().currentRowChanged.connect(self._report_selection)
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.doubleClicked.connect(self._activate)
        if most_rows:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def rows(self) -> list[list[Cell]]:
        """In the order on screen."""
        return [self._rows.rows[index] for index in self._rows.order]

    @property
    def selected(self) -> int | None:
        return self._rows.order[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def all_selected(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return sorted({self._rows.order[row] for span in spans for row in range(span.top(), span.bottom() + 1)})

    def show_table(self, grid: TextTable, helps: Sequence[str] = ()) -> None:
        """A table of the core's, in which a figure's interval follows it in brackets."""
        numeric = grid.numeric
        headings = map(Heading, grid.header, chain(helps, repeat("")), numeric, strict=False)
        self.set_rows(list(headings), [list(map(_parsed, row, numeric, strict=False)) for row in grid.rows])

    def select(self, row: int) -> None:
        """Without a signal."""
        was_blocked = self.blockSignals(True)
        self.selectRow(self._rows.order.index(row))
        self.blockSignals(was_blocked)

    def set_rows(self, headings: Sequence[Heading | str], rows: Sequence[Sequence[Cell | str]]) -> None:
        """Keeps the sorting. While the shape stays the same it is quick enough for a drag, and columns hold still."""
        model = self._rows
        titled = [Heading(each) if isinstance(each, str) else each for each in headings]
        cells = [[Cell(each) if isinstance(each, str) else each for each in row] for row in rows]
        if titled == model.headings and len(cells) == len(model.rows):
            model.rows = cells
            self._sort()
        else:
            self._sorting = self._sorting if titled == model.headings else None
            model.beginResetModel()
            model.headings, model.rows, model.order, self._widths = titled, cells, [], [0] * len(titled)
            self._sort()
            model.endResetModel()
        self._measure()

    def sort_by(self, column: int) -> None:
        """Again for the reverse order, and a third time for the order as given."""
        first = self._rows.headings[column].descending
        self._sorting = {(column, first): (column, not first), (column, not first): None}.get(
            self._sorting or (-1, False), (column, first)
        )
        selected = self.selected
        self._sort()
        if selected is not None:
            self.select(selected)

    def _sort(self) -> None:
        model, header = self._rows, self.horizontalHeader()
        model.order = list(range(len(model.rows)))
        header.setSortIndicatorShown(bool(self._sorting))
        if self._sorting:
            column, descending = self._sorting
            cells = [row[column] for row in model.rows]
            model.order.sort(key=lambda index: cells[index].sort_key, reverse=descending)
            model.order.sort(key=lambda index: cells[index].value is None)  # undefined figures last, either way
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
        self.viewport().update()

    def _measure(self) -> None:
        rows, metrics = self._rows.rows[:_MEASURED_ROWS], self.fontMetrics()
        widths = [
            min(
                heading.widest,
                max(old, metrics.horizontalAdvance(heading.title) + 20, cell_width([row[n] for row in rows])),
            )
            for n, (heading, old) in enumerate(zip(self._rows.headings, self._widths, strict=True))
        ]
        height = 38 if any(cell.detail for row in rows for cell in row) else 28
        if widths != self._widths or height != self.verticalHeader().defaultSectionSize():
            self._widths = widths
            self.verticalHeader().setDefaultSectionSize(height)
            self._fit()

    def _fit(self) -> None:
        """Spare room is shared out. Where it is short, long text gives way before the table scrolls."""
        widths, room = self._widths, self.viewport().width()
        spare = room - sum(widths)
        gives = [0 if h.numeric else max(w - _NARROWEST, 0) for h, w in zip(self._rows.headings, widths, strict=True)]
        if gives and sum(gives[1:]) >= -spare:  # the first column names the row, so it is the last to give
            gives[0] = 0
        shares = widths if spare >= 0 else gives
        for column, (width, share) in enumerate(zip(widths, shares, strict=True)):
            self.setColumnWidth(column, width + max(spare, -sum(gives)) * share // max(sum(shares), 1))
        self.updateGeometry()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def sizeHint(self) -> QSize:
        header, rows = self.horizontalHeader(), min(len(self._rows.rows), self._most_rows or 4)
        bar = self.horizontalScrollBar().sizeHint().height() * (header.length() > self.viewport().width())
        return QSize(320, header.sizeHint().height() + rows * self.verticalHeader().defaultSectionSize() + bar + 1)

    def _report_selection(self) -> None:
        if self.selected is not None:
            self.row_selected.emit(self.selected)

    def _activate(self) -> None:
        if self.selected is not None:
            self.row_activated.emit(self.selected)

    def exported(self) -> Iterator[list[object]]:
        """Figures at full precision; a column's second lines become a column of their own."""
        detailed = [any(row[n].detail for row in self._rows.rows) for n in range(len(self._rows.headings))]
        titles = [(heading.title, f"{heading.title} (detail)") for heading in self._rows.headings]
        lines: list[Sequence[tuple[object, str]]] = [
            [(cell.exported, cell.detail) for cell in row] for row in self.rows
        ]
        for pairs in (titles, *lines):
            yield [part for pair, has_detail in zip(pairs, detailed, strict=True) for part in pair[: 1 + has_detail]]

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy table", lambda: exports.copy_rows(self.exported()))
        menu.addAction("Save as CSV…", lambda: exports.save_rows(self, self.accessibleName(), list(self.exported())))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            exports.copy_rows(self.exported())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate()
        else:
            super().keyPressEvent(event)
