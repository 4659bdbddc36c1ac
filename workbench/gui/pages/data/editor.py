"""The controls for the selected columns."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.core.base import Remedy, read_list, write_list
from workbench.core.presentation import formats
from workbench.core.reading import set_format, set_missing_marks, set_order, set_role, set_type
from workbench.core.table import DATE_ORDERS, DECIMALS, Column, ColumnType, Role, Table, level_counts
from workbench.gui import theme
from workbench.gui.pages.data.tables import ROLES
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, Choice, Form, Label, add, column, panel, row

_TYPES = {
    ColumnType.NUMBER: "A measurement.",
    ColumnType.COUNT: "Whole numbers from 0 up.",
    ColumnType.BINARY: "Two levels.",
    ColumnType.CATEGORY: "Levels with no order. Choose this for codes that are written as numbers.",
    ColumnType.ORDERED: "Levels with an order.",
    ColumnType.CHOICES: "Lists such as bus;train. Each choice is a yes or a no.",
    ColumnType.DATE: "As a feature, it gives the weekday and the month.",
    ColumnType.IDENTIFIER: "It names a row or an entity, and is kept exactly.",
    ColumnType.TEXT: "Free text. The models learn from its words.",
}
_MOST_LEVELS = 200


class ColumnEditor(Card):
    def __init__(self, state: State) -> None:
        super().__init__(title="Column", help="Select several columns to change them at once.")
        self._state, self._columns = state, list[Column]()
        self.type = Choice("Type", [(kind, str(kind), help) for kind, help in _TYPES.items()], "What the values are.")
        self.role = Choice("Role", [(role, *words) for role, words in ROLES.items()], "What the column is used for.")
        self.format = Choice("Format", help="The decimal mark of numbers, or the order in dates.")
        self.marks, self._form, self._meaning = (
            QLineEdit(placeholderText="only empty cells"),
            Form(),
            Label(style="small"),
        )
        for control in (self.type, self.role, self.format):
            control.setPlaceholderText("mixed")
            self._form.add(control.accessibleName(), control)
        self._form.add("Missing marks", self.marks, "What means “no value” here, separated by commas, such as ?,-999.")
        self.type.edited.connect(partial(self._edit_all, "Set the type", set_type))
        self.role.edited.connect(partial(self._edit_all, "Set the role", set_role))
        self.format.edited.connect(partial(self._edit_one, "Set the format", set_format))
        self.marks.editingFinished.connect(self._read_marks)
        self.levels = QListWidget()
        self.levels.setAccessibleName("Levels")
        self.levels.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.levels.setMinimumHeight(60)
        self.levels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.buttons = {
            "Earlier": Button("Earlier", partial(self._move, -1), help="Move the selected level up the order."),
            "Later": Button("Later", partial(self._move, 1), help="Move the selected level down the order."),
            "Positive": Button("Positive", self._make_positive, help="The selected classes against all the others."),
            "Merge": Button("Merge", self._merge, help="Treat the selected classes as one."),
            "Drop": Button("Drop", self._drop, help="Leave out the rows of the selected classes."),
            "Reset": Button("Reset the classes", self._reset, "quiet"),
        }
        earlier, later, positive, merge, drop, reset = self.buttons.values()
        self._ordering = panel(row(earlier, later, None))
        self._classing = panel(column(row(positive, merge, drop, None), reset))
        self._spare = QWidget()
        add(self.body, self._form, self._meaning, self._classing, self._ordering, (self.levels, 1), (self._spare, 1))
        self.setFixedWidth(theme.SIDEBAR)

    def show_columns(self, columns: list[Column]) -> None:
        was, self._columns, first = self._columns, columns, columns[0]
        is_one = len(columns) == 1
        self.help.setVisible(first.role is not Role.TARGET)
        self.title.setText(first.name if is_one else f"{len(columns):,} columns")
        self.type.set_value(first.type if all(each.type is first.type for each in columns) else None)
        self.role.set_value(first.role if all(each.role is first.role for each in columns) else None)
        names = DATE_ORDERS if first.type is ColumnType.DATE else {f"decimal {k}": v for k, v in DECIMALS.items()}
        self.format.set_options([(value, name) for name, value in names.items()])
        self.format.setPlaceholderText("not settled")
        self.format.set_value(None if first.spec.unsettled else first.spec.format)
        self._form.set_shown(self.format, is_one and bool(first.spec.format or first.spec.unsettled))
        self._form.set_shown(self.marks, is_one)
        if was != columns:
            self.marks.setText(write_list(first.spec.missing_marks))
        self._meaning.say(first.spec.reason or ROLES[first.role][1] if is_one else "")
        has_levels = is_one and first.type.is_categorical
        self.levels.setVisible(has_levels)
        self._spare.setVisible(not has_levels)
        self._ordering.setVisible(has_levels and first.type is ColumnType.ORDERED)
        self._classing.setVisible(has_levels and first.role is Role.TARGET)
        if has_levels:
            self._list_levels(first, keep=[each.name for each in was] == [first.name])

    def _list_levels(self, shown: Column, keep: bool) -> None:
        assert self._state.project
        plan, selected = self._state.project.plan, self._selected() if keep else ()
        fates = {}
        if shown.role is Role.TARGET:
            fates = dict.fromkeys(chain(*plan.merged_classes), ", merged") | dict.fromkeys(plan.positive, ", positive")
            fates |= dict.fromkeys(plan.dropped_classes, ", dropped")
        self.levels.clear()
        for level, count in zip(shown.levels[:_MOST_LEVELS], level_counts(shown).tolist(), strict=False):
            item = QListWidgetItem(f"{level}  ({count:,}{fates.get(level, '')})", self.levels)
            item.setData(Qt.ItemDataRole.UserRole, level)
            item.setSelected(level in selected)

    def _selected(self) -> tuple[str, ...]:
        items = map(self.levels.item, range(self.levels.count()))
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in items if item.isSelected())

    def _edit_all(self, label: str, change: Callable[[Table, list[str], Any], Table], value: object) -> None:
        names = [each.name for each in self._columns]
        self._state.edit_table(label, lambda table: change(table, names, value))

    def _edit_one(self, label: str, change: Callable[[Table, str, Any], Table], value: object) -> None:
        name = self._columns[0].name
        self._state.edit_table(label, lambda table: change(table, name, value))

    def _read_marks(self) -> None:
        if self.marks.text() != write_list(self._columns[0].spec.missing_marks):
            self._edit_one("Set the missing marks", set_missing_marks, read_list(self.marks.text()))

    def _move(self, by: int) -> None:
        levels = list(self._columns[0].levels)
        for level in self._selected()[:1]:
            place = levels.index(level)
            levels.insert(max(place + by, 0), levels.pop(place))
            self._edit_one("Put the levels in order", set_order, levels)

    def _make_positive(self) -> None:
        if self._has_selected(1):
            self._state.set_plan("Set the positive class", positive=self._selected())

    def _merge(self) -> None:
        if self._has_selected(2):
            self._state.remedy(Remedy("", "merge_classes", values=self._selected()))

    def _drop(self) -> None:
        if self._has_selected(1):
            self._state.remedy(Remedy("", "drop_class", values=self._selected()))

    def _reset(self) -> None:
        self._state.set_plan("Reset the classes", positive=(), merged_classes=(), dropped_classes=())

    def _has_selected(self, least: int) -> bool:
        if not (enough := len(self._selected()) >= least):
            self._state.refused.emit(f"Select {formats.counted(least, 'class', 'classes')} or more in the list first.")
        return enough
