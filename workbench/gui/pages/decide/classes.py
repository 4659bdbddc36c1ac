"""The cost of each decision, with more than two classes."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.core.decision import LARGEST, Policy, cost_table
from workbench.gui.pages.decide.form import volume_field
from workbench.gui.widgets import Button, Card, Label, add
from workbench.gui.widgets.numbers import parse_number


class ClassCosts(Card):
    edited = Signal(str, object)

    def __init__(self) -> None:
        help = "Rows are the true class, and columns the decision. Each case gets the class of least expected cost."
        super().__init__(title="Costs", help=help)
        self._policy, self._classes = Policy(), tuple[str, ...]()
        self.table, self.volume = QTableWidget(), volume_field()
        self.table.setAccessibleName("Costs")
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setDefaultSectionSize(92)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.verticalHeader().setMaximumWidth(140)
        self.table.verticalHeader().setDefaultSectionSize(28)
        self.table.cellChanged.connect(self._read)
        self.volume.edited.connect(
            lambda volume: self.edited.emit("Set the volume", replace(self._policy, volume=volume))
        )
        reset = Button(
            "Reset", lambda: self.edited.emit("Set the costs", replace(self._policy, class_costs=())), "quiet"
        )
        add(self.header, Label("Volume", "muted", wrap=False), self.volume, reset)
        add(self.body, (self.table, 1))

    def show_policy(self, policy: Policy, classes: tuple[str, ...]) -> None:
        self._policy, self._classes = policy, classes
        self.volume.set_value(policy.volume)
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(classes))
            self.table.setColumnCount(len(classes))
            self.table.setHorizontalHeaderLabels(classes)
            self.table.setVerticalHeaderLabels(classes)
            for (truth, decided), cost in np.ndenumerate(cost_table(policy, len(classes))):
                if (item := self.table.item(truth, decided)) is None:
                    self.table.setItem(truth, decided, item := QTableWidgetItem())
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setText(f"{cost:.10g}")

    def _read(self, truth: int, decided: int) -> None:
        costs, item = cost_table(self._policy, len(self._classes)), self.table.item(truth, decided)
        assert item
        costs[truth, decided] = parse_number(item.text())
        if abs(costs[truth, decided]) <= LARGEST:
            self.edited.emit("Set the costs", replace(self._policy, class_costs=tuple(map(tuple, costs.tolist()))))
        else:
            self.show_policy(self._policy, self._classes)
