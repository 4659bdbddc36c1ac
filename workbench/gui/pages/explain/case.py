"""One case to edit, with its probability, its decision and their reasons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.base import Floats, InputError
from workbench.core.decision import Policy, Rule, apply_rule
from workbench.core.explain import (
    Reasons,
    Scorecard,
    case_at,
    find_row,
    typical_case,
    value_text,
    with_text,
    with_value,
)
from workbench.core.presentation import formats
from workbench.core.project import Project
from workbench.core.reading import Parser
from workbench.core.study import Development
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, Table
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.pages.explain.words import MarkedTextView
from workbench.gui.widgets import (
    Card,
    Check,
    Choice,
    Form,
    Label,
    NumberField,
    Scroll,
    TableView,
    Tile,
    add,
    clear,
    column,
    panel,
    row,
)

_MOST_FIELDS, _MOST_LEVELS = 40, 200
_ROW_HELP = "A row’s number in the file’s data. Clear it to start from typical values."
_SCALE = {
    "base_points": ("Base points", "The points at the base odds."),
    "base_odds": ("Base odds", "So many to 1 against the outcome."),
    "points_to_double": ("Points to double", "So many more points halve the odds of the outcome."),
}


class CaseView(QWidget):
    edited = Signal()

    def __init__(self, refuse: Callable[[str], object]) -> None:
        super().__init__()
        self.case: Table | None = None
        self.development: Development | None = None
        self.scorecard, self._refuse = Scorecard(), refuse
        self.fields: dict[str, Choice | NumberField | QLineEdit] = {}
        self.row = NumberField("Row", 1, 1e9, whole=True, empty="typical", help=_ROW_HELP)
        self.row.edited.connect(self._pick)
        self._origin, self._forms, picker = Label(style="small"), column(), Form()
        picker.add("Start from row", self.row)
        self.probability, self.decision = Tile("Probability"), Tile("Decision")
        self.as_points = Check(
            "Show as points", "On a 300 to 850 scale, as a credit score is. More points mean less risk."
        )
        self.as_points.edited.connect(self.edited)
        self.gauge, self.chart = ChartView("Points", height=100), ChartView("Reasons", height=280)
        self.gauge.setMaximumHeight(100)
        self.details = TableView("Details", most_rows=9)
        self._details = Card(self.details, title="Details")
        self.words = MarkedTextView()
        self._words = Card(self.words, title="Telling words")
        self.scale, settings = dict[str, NumberField](), row()
        for name, (label, help) in _SCALE.items():
            number = self.scale[name] = NumberField(label, 1e-3, 1e6, help=help)
            number.set_value(getattr(self.scorecard, name))
            number.edited.connect(partial(self._set_scale, name))
            add(settings, Label(label, "muted", wrap=False), number)
        add(settings, None)
        self._points = panel(column(settings, self.gauge))
        for widget in (self._points, self._details, self._words):
            widget.hide()
        sidebar = Scroll(column(Card(picker, self._origin, self._forms, None)), theme.SIDEBAR + 50)
        top = row((self.probability, 1), (self.decision, 1), self.as_points)
        self.setLayout(
            row(sidebar, (column(top, self._points, (self.chart, 1), self._words, self._details), 1), gap=theme.WIDE)
        )

    def begin(self, development: Development, ranked: Sequence[str]) -> None:
        self.development, form = development, Form()
        clear(self._forms)
        self.fields = {name: self._field(development.table[name]) for name in ranked[:_MOST_FIELDS]}
        for name, control in self.fields.items():
            form.add(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 130), control, name)
        more = f"The {len(ranked) - _MOST_FIELDS:,} least telling features are not listed."
        add(self._forms, form, *([Label(more, "small")] if len(ranked) > _MOST_FIELDS else []))
        first = int(development.rows[(development.truth == 1).argmax()]) + 1
        self.row.set_value(first)
        self._pick(first)

    def _field(self, of: Column) -> Choice | NumberField | QLineEdit:
        if of.type is ColumnType.DATE:
            line = QLineEdit(placeholderText="missing")
            line.editingFinished.connect(lambda: self._set(of.name, _read_date(of.name, line.text())))
            return line
        if of.type is ColumnType.TEXT:
            line = QLineEdit(placeholderText="missing")
            line.editingFinished.connect(lambda: self._set_text(of.name, line.text()))
            return line
        control = Choice(of.name) if of.type.has_levels else NumberField(of.name, empty="missing")
        control.edited.connect(partial(self._set, of.name))
        return control

    def _pick(self, number: int | None) -> None:
        development = self.development
        assert development
        try:
            place = None if number is None else find_row(development, number)
        except InputError as error:
            self._refuse(str(error))
            return
        self.case = typical_case(development) if place is None else case_at(development, place)
        origin = "Each feature starts at its median or commonest level."
        if place is not None:
            origin = (
                f"The model learned from this row, whose class is “{development.classes[development.truth[place]]}”."
            )
        self._origin.setText(f"{origin} Change any value.")
        for name, control in self.fields.items():
            own = self.case[name]
            value = None if own.missing[0] else own.values[0].item()
            if isinstance(control, Choice):
                codes = dict.fromkeys([*range(min(len(own.levels), _MOST_LEVELS)), *([] if value is None else [value])])
                control.set_options([*((code, own.levels[code]) for code in codes), (None, "(missing)")])
            if isinstance(control, Choice | NumberField):
                control.set_value(value)
            else:
                is_text = own.type is ColumnType.TEXT
                control.setText("" if value is None else own.levels[value] if is_text else value_text(own))
                control.setCursorPosition(0)
        self.edited.emit()

    def _set(self, name: str, value: float | None) -> None:
        assert self.case
        self.case = with_value(self.case, name, value)
        self.edited.emit()

    def _set_text(self, name: str, text: str) -> None:
        assert self.case
        self.case = with_text(self.case, name, text)
        self.edited.emit()

    def _set_scale(self, name: str, value: float) -> None:
        self.scorecard = replace(self.scorecard, **{name: value})
        self.edited.emit()

    def show_verdict(self, project: Project, probabilities: Floats, index: int, reasons: Reasons) -> None:
        """`index` is the class that the reasons are for."""
        classes, policy = project.trained_study.classes, project.policy
        decided = int(
            apply_rule(Rule(Policy(class_costs=policy.class_costs), project.cutoff), probabilities).decisions[0]
        )
        rule = project.decision.rule
        probabilities, cutoff = rule.restate(probabilities), rule.restated(project.cutoff)
        self.probability.set(formats.percent(probabilities[0, index]), name=f"Probability of “{classes[index]}”")
        if len(classes) == 2:
            limit = "typical cut-off" if project.decision.usage else "threshold"
            self.decision.set(("Not flagged", "Flagged")[decided], f"at the {limit} of {formats.threshold(cutoff)}")
        else:
            self.decision.set(classes[decided], "least expected cost" if policy.class_costs else "the likeliest class")
        self._points.setVisible(self.as_points.isChecked())
        self.gauge.set_chart(self.scorecard.gauge(probabilities[0, index], cutoff if len(classes) == 2 else None))
        self.chart.set_chart(reasons.chart)
        self._words.setVisible(bool(reasons.texts))
        self._words.title.setText(
            f"Words that push toward “{classes[index]}” are orange; those against, blue and underlined"
        )
        self.words.show_texts(reasons.texts)
        self._details.setVisible(bool(reasons.grid))
        if reasons.grid:
            self._details.title.setText(reasons.title)
            self.details.show_table(reasons.grid)


def _read_date(name: str, text: str) -> float:
    return float(Parser(Cells.of([text])).dates(ColumnSpec(name, ColumnType.DATE, date_order="ymd"))[0])
