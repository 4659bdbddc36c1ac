"""The form for fetching columns from a second table."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workbench.core.recipe import LookUp, fetched_name
from workbench.core.table import Table
from workbench.gui.pages.prepare.fields import offer_columns
from workbench.gui.widgets import Button, Choice, IconButton, Label, add, clear, column, row


class LookUpForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table = self._other = Table(())
        self._started = LookUp("", (), ())
        self.keys: list[tuple[Choice, Choice]] = []
        self._key_rows, self.fetched = column(), QListWidget()
        self.fetched.setAccessibleName("Columns to fetch")
        self.fetched.setFixedHeight(110)
        self.more = Button("Match on another column too", self._add_key, "quiet")
        self.setLayout(column(self._key_rows, self.more, Label("Fetch these columns", "small"), self.fetched))
        self.fetched.itemChanged.connect(self.edited)

    @property
    def step(self) -> LookUp:
        taken, named, columns = [each.name for each in self._table.columns], dict(self._started.columns), []
        for item in map(self.fetched.item, range(self.fetched.count())):
            if item.checkState() == Qt.CheckState.Checked:
                taken.append(fetched_name(named.get(item.text(), item.text()), self._other, taken))
                columns.append((item.text(), taken[-1]))
        return LookUp(self._started.table, tuple(self._pairs()), tuple(columns))

    def start_with(self, table: Table, other: Table, step: LookUp) -> None:
        self._table, self._other, self._started = table, other, step
        self._show_keys(list(step.keys))
        self.fetched.clear()
        for each in other.columns:
            item = QListWidgetItem(each.name)
            item.setCheckState(Qt.CheckState.Checked if each.name in dict(step.columns) else Qt.CheckState.Unchecked)
            self.fetched.addItem(item)

    def _pairs(self) -> list[tuple[str, str]]:
        return [(here.value or "", there.value or "") for here, there in self.keys]

    def _add_key(self) -> None:
        self._show_keys([*self._pairs(), (self._table.columns[0].name, self._other.columns[0].name)])
        self.edited.emit()

    def _drop_key(self) -> None:
        self._show_keys(self._pairs()[:-1])
        self.edited.emit()

    def _show_keys(self, pairs: list[tuple[str, str]]) -> None:
        clear(self._key_rows)
        self.keys = [(Choice("Key in this table"), Choice("Key in the other table")) for _ in pairs]
        for number, (choices, names) in enumerate(zip(self.keys, pairs, strict=True), 1):
            for choice, table, name in zip(choices, (self._table, self._other), names, strict=True):
                offer_columns(choice, table)
                choice.set_value(name)
                choice.edited.connect(self.edited)
            line = row(choices[0], Label("matches", wrap=False), choices[1], (Label(f"in {self._started.table}"), 1))
            if number == len(pairs) > 1:
                add(line, IconButton("close", "Remove this key", self._drop_key))
            add(self._key_rows, line)
