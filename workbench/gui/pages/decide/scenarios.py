"""Pinned policies, side by side."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from workbench.core.decision import Scenario, pin
from workbench.core.project import Project
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, TableView, add


class Scenarios(Card):
    def __init__(self, state: State) -> None:
        super().__init__(title="Scenarios", help="Pin the present rule to compare it with others. They go on the card.")
        self._state, self.table = state, TableView("Scenarios", most_rows=8)
        self.name = QLineEdit(placeholderText="A name for it")
        self.name.setAccessibleName("The scenario’s name")
        self.pin = Button("Pin this rule", self._pin)
        self.use, self.remove = Button("Use", self._use, "quiet"), Button("Remove", self._remove, "quiet")
        self.name.returnPressed.connect(self._pin)
        self.table.row_activated.connect(self._use)
        add(self.header, self.use, self.remove, self.name, self.pin)
        add(self.body, self.table)

    def set_filled(self, is_filled: bool) -> None:
        for widget in (self.table, self.use, self.remove):
            widget.setVisible(is_filled)

    def _pin(self) -> None:
        def pinned(project: Project) -> Project:
            name = self.name.text().strip() or f"Scenario {len(project.scenarios) + 1}"
            model = project.result.name
            figures = pin(project.policy, project.series[model], project.trained_study.classes)
            return replace(project, scenarios=(*project.scenarios, Scenario(name, project.policy, model, figures)))

        self._state.edit("Pin a scenario", pinned)
        self.name.clear()

    def _selected(self) -> Scenario:
        """The last, unless another is selected."""
        assert self._state.project
        scenarios, place = self._state.project.scenarios, self.table.selected
        return scenarios[place if place is not None and place < len(scenarios) else -1]

    def _use(self) -> None:
        scenario = self._selected()

        def used(project: Project) -> Project:
            changed = replace(project, policy=scenario.policy, chosen=scenario.model or project.chosen)
            _ = changed.decision  # refuses one that no longer fits the study
            return changed

        self._state.edit("Use a scenario", used)

    def _remove(self) -> None:
        scenario = self._selected()
        self._state.edit(
            "Remove a scenario", lambda a: replace(a, scenarios=tuple(s for s in a.scenarios if s is not scenario))
        )
