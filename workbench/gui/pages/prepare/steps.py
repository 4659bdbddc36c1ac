"""The recipe's steps, and the suggestions for more, as lists in plain words."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.recipe import AddColumn, Step, StepReport
from workbench.core.suggestions import Suggestion
from workbench.gui import theme
from workbench.gui.widgets import Button, Check, IconButton, Label, add, clear, column, explain, row


class StepRow(QWidget):
    def __init__(self, owner: StepList, place: int, report: StepReport, count: int) -> None:
        super().__init__()
        step = report.step
        self.switch = Check("", "Untick it to switch this step off.")
        self.switch.setAccessibleName(f"Use step {place + 1}")
        self.switch.setChecked(step.enabled)
        self.switch.edited.connect(partial(owner.switched.emit, place))
        self.words = Label(f"{place + 1}. {step.words}", "body" if step.enabled else "muted")
        explain(self.words, getattr(step, "formula", ""))
        warning = report.problem or next((each.message for each in report.notices if each.severity == "warning"), "")
        self.warning, self.counts = (
            Label(style="small", tone="bad" if report.problem else "warning"),
            Label(style="small"),
        )
        self.edit = Button("Edit", partial(owner.opened.emit, place), "quiet")
        self.up = IconButton("up", f"Move step {place + 1} up", partial(owner.moved.emit, place, place - 1))
        self.down = IconButton("down", f"Move step {place + 1} down", partial(owner.moved.emit, place, place + 1))
        self.remove = IconButton("close", f"Remove step {place + 1}", partial(owner.removed.emit, place))
        self.up.setEnabled(place > 0)
        self.down.setEnabled(place < count - 1)
        tools = row(None, self.edit, self.up, self.down, self.remove, gap=0)
        text = column(self.words, self.counts, self.warning, tools, gap=0)
        self.setLayout(row(column(self.switch, None), (text, 1), gap=0))
        self.counts.say(report.counts)
        self.warning.say(str(warning))


class StepList(QWidget):
    opened = Signal(int)
    removed = Signal(int)
    moved = Signal(int, int)
    switched = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[StepRow] = []
        self._list = column(gap=theme.TIGHT)
        self.setLayout(self._list)

    def show_reports(self, reports: Sequence[StepReport]) -> None:
        clear(self._list)
        self.rows = [StepRow(self, place, report, len(reports)) for place, report in enumerate(reports)]
        add(self._list, *self.rows)
        if not reports:
            add(self._list, Label("No steps yet: the table is used as it was read.", "muted"))


class SuggestionList(QWidget):
    accepted = Signal(list)  # of steps

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[Button] = []
        self._list = column()
        self.setLayout(self._list)

    def say(self, text: str) -> None:
        clear(self._list)
        self.buttons = []
        add(self._list, Label(text, "muted"))

    def show_suggestions(self, suggestions: Sequence[Suggestion]) -> None:
        if not suggestions:
            return self.say("Nothing that was tried clearly helps.")
        clear(self._list)
        steps: list[Step] = [each.step for each in suggestions]
        self.buttons = [Button("Add", partial(self.accepted.emit, [step])) for step in steps]
        for each, button in zip(suggestions, self.buttons, strict=True):
            title = Label(each.step.name if isinstance(each.step, AddColumn) else each.step.words, "strong")
            explain(title, each.step.words)
            button.setAccessibleDescription(each.step.words)
            notes = [Label(text, "small") for text in (each.gain, each.caution) if text]
            add(self._list, row((column(title, *notes, gap=0), 1), column(button, None)))
        if len(steps) > 1:
            self.buttons.append(Button("Add them all", partial(self.accepted.emit, steps), "primary"))
            add(self._list, self.buttons[-1])
        return None
