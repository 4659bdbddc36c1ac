"""Fields that the forms for steps share."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from workbench.core.recipe import forms
from workbench.core.table import Column, ColumnType, Table
from workbench.gui.widgets import Choice, row


def text_field(name: str, example: str = "") -> QLineEdit:
    field = QLineEdit()
    field.setAccessibleName(name)
    field.setPlaceholderText(example)
    return field


def offer_columns(choice: Choice, table: Table, suits: Callable[[Column], bool] = lambda _: True) -> None:
    choice.set_options([(column.name, column.name) for column in table.columns if suits(column)])


class ConditionField(QWidget):
    """A column, a test and a value, such as “age is over 65”."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table = Table(())
        self.column, self.test, self.value = Choice("Column"), Choice("Test"), text_field("Value")
        self._levels = QStringListModel(self)
        completer = QCompleter(self._levels, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.value.setCompleter(completer)
        self.setLayout(row(self.column, self.test, (self.value, 1)))
        self.column.edited.connect(self._column_chosen)
        self.test.edited.connect(self._changed)
        self.value.textChanged.connect(self._changed)

    @property
    def parts(self) -> tuple[Column, str, str] | None:
        """None until it is filled in."""
        if self.column.value is None or (self._takes_value and not self.value.text().strip()):
            return None
        return self._table[self.column.value], self.test.value, self.value.text().strip()

    @property
    def formula(self) -> str:
        return forms.condition(*parts) if (parts := self.parts) else ""

    @property
    def _takes_value(self) -> bool:
        return self.test.value not in ("blank", "filled")

    def set_table(self, table: Table, suits: Callable[[Column], bool] = lambda _: True) -> None:
        self._table = table
        offer_columns(self.column, table, suits)
        self._offer_tests()

    def clear(self) -> None:
        self.test.setCurrentIndex(0)
        self.value.clear()
        self._changed()

    def _offer_tests(self) -> None:
        if self.column.value is not None:
            column = self._table[self.column.value]
            levels = list(column.levels[:2000]) if column.type.is_categorical else []
            self.test.set_options(forms.tests_for(column).items())
            self._levels.setStringList(levels)
            self.value.setPlaceholderText("2025-01-31" if column.type is ColumnType.DATE else ", ".join(levels[:5]))

    def _column_chosen(self) -> None:
        self._offer_tests()
        self.value.clear()
        self._changed()

    def _changed(self) -> None:
        self.value.setEnabled(self._takes_value)
        self.edited.emit()
