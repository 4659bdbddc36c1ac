"""Every row of the table, as it was read. Only the rows in view are ever turned into text."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.table import Column, Role, Table, texts_of
from workbench.gui.widgets import Cell, tooltip
from workbench.gui.widgets.cells import CellPainter
from workbench.gui.widgets.table import Index

_PAGE = 64
_ROOT, _Role = QModelIndex(), Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: tuple[Column, ...] = ()
        self._page = lru_cache(256)(self._read_page)

    def set_columns(self, columns: tuple[Column, ...]) -> None:
        self.beginResetModel()
        self.columns = columns
        self._page.cache_clear()
        self.endResetModel()

    def _read_page(self, place: int, page: int) -> list[Cell]:
        column = self.columns[place]
        tone = "muted" if column.role is Role.IGNORED else "ink"
        texts = texts_of(column, slice(page * _PAGE, (page + 1) * _PAGE))
        return [Cell(text[:200], tone=tone) if text else Cell("missing", tone="warning") for text in texts]

    def cell(self, index: Index) -> Cell:
        page, offset = divmod(index.row(), _PAGE)
        return self._page(index.column(), page)[offset]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ToolTipRole and (cells := self.columns[index.column()].cells):
            return tooltip(f"In the file: “{cells.text(index.row())[:500]}”")
        return self.cell(index).text if role in (_Role.DisplayRole, _Role.AccessibleTextRole) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}" if role == _Role.DisplayRole else None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight if column.type.is_numeric else Qt.AlignmentFlag.AlignLeft
        if role == _Role.ToolTipRole:
            return tooltip(f"{column.name}: {column.type}, {column.role}")
        return column.name if role == _Role.DisplayRole else None


class Preview(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._cells = cells = _Cells(self)
        self.setModel(cells)
        self.setItemDelegate(CellPainter(self, cells.cell, lambda place: cells.columns[place].type.is_numeric))
        self.setAccessibleName("The rows as they were read")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_table(self, table: Table | None) -> None:
        self._cells.set_columns(table.columns if table else ())
        for place, each in enumerate(self._cells.columns[:60]):
            longest = max([each.name, "missing", *texts_of(each, slice(_PAGE))], key=len)
            self.setColumnWidth(place, min(self.fontMetrics().horizontalAdvance(longest[:60]) + 28, 260))
