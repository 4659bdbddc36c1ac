"""The prepared table, to sort, search and filter. Only the rows in view are ever turned into text."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from workbench.core.base import InputError, Ints
from workbench.core.presentation import formats
from workbench.core.recipe import KeepRows, Prepared, View, made_by, shown_texts
from workbench.core.table import Column, Role
from workbench.gui.pages.data.tables import ROLES
from workbench.gui.pages.prepare.fields import ConditionField, text_field
from workbench.gui.widgets import Banner, Button, Card, Cell, Label, add, row, tooltip
from workbench.gui.widgets.cells import CellPainter
from workbench.gui.widgets.table import Index

_PAGE = 64
_ROOT, _Role = QModelIndex(), Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self.made: set[str] = set()
        self.rows: Ints = np.empty(0, int)
        self._page = lru_cache(256)(self._read_page)

    def show(self, columns: list[Column], made: set[str], rows: Ints) -> None:
        self.beginResetModel()
        self.columns, self.made, self.rows = columns, made, rows
        self._page.cache_clear()
        self.endResetModel()

    def _read_page(self, place: int, page: int) -> list[Cell]:
        column = self.columns[place]
        tone = "accent" if column.name in self.made else "muted" if column.role is Role.IGNORED else "ink"
        texts = shown_texts(column, self.rows[page * _PAGE : (page + 1) * _PAGE])
        return [Cell(text[:200], tone=tone) if text else Cell("missing", tone="muted") for text in texts]

    def cell(self, index: Index) -> Cell:
        page, offset = divmod(index.row(), _PAGE)
        return self._page(index.column(), page)[offset]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return self.cell(index).text if role in (_Role.DisplayRole, _Role.AccessibleTextRole) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return f"{self.rows[section] + 1:,}" if role == _Role.DisplayRole else None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight if column.type.is_numeric else Qt.AlignmentFlag.AlignLeft
        if role == _Role.ToolTipRole:
            return tooltip(f"{column.name}: {column.type}, {column.role}. Right-click to change its role.")
        return column.name if role == _Role.DisplayRole else None


class RowBrowser(Card):
    """On `edited`, its page works out the rows of `view` and hands them to `show_rows`."""

    edited = Signal()
    kept = Signal(object)  # the filter, as a step
    role_chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__(title="The prepared table")
        self._sort: tuple[str | None, bool] = None, False
        self._cells = cells = _Cells(self)
        self.search, self.filter = text_field("Search", "Search"), ConditionField()
        self.search.setClearButtonEnabled(True)
        self.keep = Button("Keep only these", self._keep, help="Make this filter a step of the recipe.")
        self.count, self.problem, self.table = Label(style="small"), Banner(), QTableView()
        self.table.setModel(cells)
        self.table.setItemDelegate(CellPainter(self, cells.cell, lambda place: cells.columns[place].type.is_numeric))
        self.table.setAccessibleName("The prepared rows")
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(26)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.table.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.horizontalHeader().customContextMenuRequested.connect(self._offer_roles)
        add(self.header, self.search)
        filtering = row(Label("Show rows where", wrap=False), (self.filter, 1), self.keep)
        add(self.body, filtering, self.problem, (self.table, 1), self.count)
        self.search.textChanged.connect(self.edited)
        self.filter.edited.connect(self.edited)

    @property
    def view(self) -> View:
        return View(self.search.text(), self.filter.formula, *self._sort)

    def reset(self) -> None:
        self._sort = None, False
        self._cells.show([], set(), np.empty(0, int))
        self.search.clear()
        self.filter.clear()

    def role_menu(self, place: int) -> QMenu:
        column, menu = self._cells.columns[place], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, (name, _) in ROLES.items():
            action = menu.addAction(name.capitalize(), partial(self.role_chosen.emit, column.name, role))
            action.setCheckable(True)
            action.setChecked(role is column.role)
        return menu

    def _offer_roles(self, at: QPoint) -> None:
        header = self.table.horizontalHeader()
        if (place := header.logicalIndexAt(at)) >= 0:
            self.role_menu(place).popup(header.mapToGlobal(at))

    def sort_by(self, place: int) -> None:
        """Again for the reverse order, and a third time for the file's."""
        name = self._cells.columns[place].name
        turns: dict[object, tuple[str | None, bool]] = {(name, False): (name, True), (name, True): (None, False)}
        self._sort = turns.get(self._sort, (name, False))
        self.edited.emit()

    def show_rows(self, prepared: Prepared, rows: Ints | InputError) -> None:
        """The steps' own columns come first, where they can be seen."""
        if isinstance(rows, InputError):
            self.keep.setEnabled(False)
            self.problem.say(str(rows), "warning")
            return
        made = {name for report in prepared.reports for name in made_by(report.step)}
        columns = sorted(prepared.table.columns, key=lambda column: column.name not in made)
        names, header = [column.name for column in columns], self.table.horizontalHeader()
        is_new = names != [column.name for column in self._cells.columns]
        self._cells.show(columns, made, rows)
        for place, each in enumerate(columns[:60] if is_new else ()):
            longest = max([each.name, "missing", *shown_texts(each, rows[:_PAGE])], key=len)
            self.table.setColumnWidth(place, min(self.fontMetrics().horizontalAdvance(longest[:60]) + 28, 260))
        name, descending = self._sort
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicatorShown(name in names)
        header.setSortIndicator(names.index(name) if name in names else -1, order)
        shown = len(prepared.open_rows)
        text = (
            f"{len(rows):,} of {formats.counted(shown, 'row')}."
            if len(rows) < shown
            else f"{formats.counted(shown, 'row')}."
        )
        if sealed := prepared.count - shown:
            text += f" The test set’s {sealed:,} are sealed, and not shown."
        self.count.setText(text)
        self.problem.hide()
        self.keep.setEnabled(bool(self.view.filter))

    def _keep(self) -> None:
        if formula := self.view.filter:
            self.filter.clear()
            self.kept.emit(KeepRows(formula))
