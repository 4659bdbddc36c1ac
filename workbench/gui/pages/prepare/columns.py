"""The forms for adding a column and for keeping rows. Each writes a formula, which can then be changed by hand."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.recipe import AddColumn, KeepRows, forms, free_name, written
from workbench.core.table import Column, ColumnType, Table
from workbench.gui.pages.prepare.fields import ConditionField, offer_columns, text_field
from workbench.gui.pages.prepare.formula import FormulaEdit
from workbench.gui.widgets import Choice, Label, Segmented, Switch, column, panel, row

_KINDS = {
    "days": "Days between",
    "ratio": "Ratio",
    "bins": "Bins",
    "if": "If, then",
    "contains": "Contains",
    "history": "History",
    "typed": "Formula",
}


def _said(text: str) -> Label:
    return Label(text, wrap=False)


class ColumnForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table, self._proposed = Table(()), ""
        self.kind = Segmented("Kind of column", _KINDS.items())
        self.name, self.formula = text_field("Name"), FormulaEdit()
        self.start, self.end = Choice("From"), Choice("To")
        self.top, self.bottom = Choice("Divide"), Choice("By")
        self.binned, self.edges = Choice("Column"), text_field("Edges", "18, 40, 65")
        self.condition, self.then, self.otherwise = ConditionField(), text_field("Then"), text_field("Otherwise")
        self.searched, self.part = Choice("Column"), text_field("Text")
        self.summary, self.recalled = Choice("Summary", forms.SUMMARIES.items()), Choice("Column")
        self.where = ConditionField()
        views = {
            "days": row(_said("From"), self.start, _said("to"), self.end, None),
            "ratio": row(self.top, _said("divided by"), self.bottom, None),
            "bins": row(self.binned, _said("in bins that start at"), self.edges),
            "if": column(
                row(_said("If"), self.condition), row(_said("then"), self.then, _said("or else"), self.otherwise)
            ),
            "contains": row(self.searched, _said("contains"), self.part),
            "history": row(self.summary, self.recalled, (self.where, 100), None),
            "typed": row(Label('As in a spreadsheet: IF([age] >= 65, "older", "younger")', "muted")),
        }
        self._views = Switch({kind: panel(layout) for kind, layout in views.items()})
        self.setLayout(column(self.kind, self._views, self.formula, row(_said("Name"), self.name)))
        self.binned.edited.connect(self._propose_edges)
        for choice in (self.start, self.end, self.top, self.bottom, self.binned, self.searched, self.summary):
            choice.edited.connect(self._write)
        for signal in (self.kind.edited, self.recalled.edited, self.condition.edited, self.where.edited):
            signal.connect(self._write)
        for field in (self.edges, self.then, self.otherwise, self.part):
            field.textEdited.connect(self._write)
        self.name.textEdited.connect(self.edited)
        self.formula.edited.connect(self.edited)

    @property
    def step(self) -> AddColumn | None:
        formula = self.formula.formula.strip() and self.formula.formula
        return AddColumn(" ".join(self.name.text().split()), formula) if formula else None

    def start_with(self, table: Table, outcomes: Collection[str], step: AddColumn | None) -> None:
        def is_known(each: Column) -> bool:
            return each.name not in outcomes

        self._table = self.formula.table = table
        for choice in (self.start, self.end):
            offer_columns(choice, table, lambda each: is_known(each) and each.type is ColumnType.DATE)
        for choice in (self.top, self.bottom, self.binned):
            offer_columns(choice, table, lambda each: is_known(each) and each.type.is_numeric)
        for first, second in ((self.start, self.end), (self.top, self.bottom)):
            if first.value == second.value and second.count() > 1:
                second.setCurrentIndex((first.currentIndex() + 1) % second.count())
        offer_columns(self.searched, table, lambda each: is_known(each) and each.type.has_levels)
        offer_columns(self.recalled, table)
        self.condition.set_table(table, is_known)
        self.where.set_table(table)
        self._propose_edges()
        self._proposed = "" if step else free_name("new column", [each.name for each in table.columns])
        self.name.setText(step.name if step else self._proposed)
        self.formula.set_formula(step.formula if step else "")
        self.kind.set_value("typed" if step else "days" if self.start.count() > 1 else "ratio")
        self._write()

    def _propose_edges(self) -> None:
        if self.binned.value is not None:
            self.edges.setText(", ".join(map(written, forms.round_edges(self._table[self.binned.value].values))))

    def _write(self) -> None:
        self._views.show_view(self.kind.value)
        self.where.setVisible(self.summary.value.endswith("where"))
        self.recalled.setVisible(self.summary.value in ("sum", "mean", "previous"))
        if self.kind.value != "typed":
            step = self._filled_in()
            self.formula.set_formula(step.formula if step else "")
            if step and self.name.text() in ("", self._proposed):
                self._proposed = free_name(step.name, [each.name for each in self._table.columns])
                self.name.setText(self._proposed)
        self.edited.emit()

    def _filled_in(self) -> AddColumn | None:
        match self.kind.value:
            case "days" if self.start.count():
                return forms.days_between(self.start.value, self.end.value)
            case "ratio" if self.top.count():
                return forms.ratio(self.top.value, self.bottom.value)
            case "bins" if self.binned.count() and (edges := self.edges.text().replace(",", " ").split()):
                return forms.bins(self.binned.value, edges)
            case "if" if parts := self.condition.parts:
                return forms.if_then(*parts, self.then.text(), self.otherwise.text())
            case "contains" if self.searched.count() and self.part.text():
                return forms.contains(self.searched.value, self.part.text())
            case "history" if self.summary.value.endswith("where"):
                return forms.history(self.summary.value, *parts) if (parts := self.where.parts) else None
            case "history":
                return forms.history(self.summary.value, self._table[self.recalled.value])
        return None


class KeepForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.condition, self.formula = ConditionField(), FormulaEdit()
        self.setLayout(column(self.condition, self.formula))
        self.condition.edited.connect(self._write)
        self.formula.edited.connect(self.edited)

    @property
    def step(self) -> KeepRows | None:
        return KeepRows(self.formula.formula) if self.formula.formula.strip() else None

    def start_with(self, table: Table, outcomes: Collection[str], step: KeepRows | None) -> None:
        self.formula.table = table
        self.condition.set_table(table, lambda each: each.name not in outcomes)
        self.condition.clear()
        self.formula.set_formula(step.formula if step else "")

    def _write(self) -> None:
        self.formula.set_formula(self.condition.formula)
        self.edited.emit()
