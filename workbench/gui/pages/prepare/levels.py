"""The form for naming, merging and ordering a column's levels."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from workbench.core.base import InputError
from workbench.core.recipe import LabelLevels, can_label, level_rows, new_names
from workbench.core.table import ColumnType, Role, Table
from workbench.gui.pages.prepare.fields import offer_columns
from workbench.gui.widgets import Check, Choice, IconButton, Label, column, row

_HELP = "Type the new names. Levels with the same name merge, and one with no name becomes missing."


class LevelsForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table = Table(())
        self.column, self.help = Choice("Column"), Label(_HELP, "small")
        self.ordered = Check("In order, lowest first", "Models then use the order, as for small, medium and large.")
        self.up = IconButton("up", "Move the level up", lambda: self._move(-1))
        self.down = IconButton("down", "Move the level down", lambda: self._move(1))
        self.levels = QTableWidget(0, 3)
        self.levels.setAccessibleName("Levels")
        self.levels.setHorizontalHeaderLabels(["Level", "Rows", "New name"])
        self.levels.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.levels.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.levels.verticalHeader().hide()
        self.levels.verticalHeader().setDefaultSectionSize(28)
        self.levels.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.levels.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.levels.setFixedHeight(190)
        self.setLayout(column(row(self.column, None, self.ordered, self.up, self.down), self.help, self.levels))
        self.column.edited.connect(self._column_chosen)
        self.ordered.edited.connect(self.edited)
        self.levels.itemChanged.connect(self.edited)

    @property
    def step(self) -> LabelLevels | None:
        if self.column.value is None:
            return None
        rows = self._rows()
        order = dict.fromkeys(new for _, _, new in rows if new) if self.ordered.isChecked() else {}
        return LabelLevels(self.column.value, tuple((old, new) for old, _, new in rows if old != new), tuple(order))

    def start_with(self, table: Table, step: LabelLevels | None) -> None:
        self._table = table
        offer_columns(self.column, table, can_label)
        target = table.only(Role.TARGET)
        if name := step.column if step else target and target.name:
            self.column.set_value(name)
        self._fill(step)

    def rename(self, level: str, name: str) -> None:
        """As if the analyst had typed it."""
        self._item([old for old, _, _ in self._rows()].index(level), 2).setText(name)

    def _column_chosen(self) -> None:
        self._fill(None)
        self.edited.emit()

    def _fill(self, step: LabelLevels | None) -> None:
        if self.column.value is None:
            return self._show([])
        chosen, step = self._table[self.column.value], step or LabelLevels(self.column.value)
        try:
            counts = level_rows(chosen)
        except InputError:  # which the preview reports
            counts = {}
        for old, _ in step.labels:
            counts.setdefault(old, 0)
        places = {name: place for place, name in enumerate(step.order)}
        rows = list(zip(counts, (f"{n:,}" for n in counts.values()), new_names(step, list(counts)), strict=True))
        self.ordered.setChecked(bool(step.order) or chosen.type is ColumnType.ORDERED)
        return self._show(sorted(rows, key=lambda each: places.get(each[2], len(places))))

    def _item(self, place: int, part: int) -> QTableWidgetItem:
        item = self.levels.item(place, part)
        assert item
        return item

    def _rows(self) -> list[tuple[str, str, str]]:
        return [
            (self._item(at, 0).text(), self._item(at, 1).text(), " ".join(self._item(at, 2).text().split()))
            for at in range(self.levels.rowCount())
        ]

    def _show(self, rows: list[tuple[str, str, str]]) -> None:
        self.levels.setCurrentCell(-1, -1)  # closes an open editor
        self.levels.blockSignals(True)
        self.levels.setRowCount(len(rows))
        for place, texts in enumerate(rows):
            for part, text in enumerate(texts):
                item = QTableWidgetItem(text)
                if part < 2:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.levels.setItem(place, part, item)
        self.levels.blockSignals(False)

    def _move(self, by: int) -> None:
        place = self.levels.currentRow()
        if place >= 0 and 0 <= place + by < self.levels.rowCount():
            self.levels.setCurrentCell(place, 0)
            rows = self._rows()
            rows.insert(place + by, rows.pop(place))
            self._show(rows)
            self.levels.setCurrentCell(place + by, 0)
            self.ordered.setChecked(True)
            self.edited.emit()
