"""What the analyst is asked where no cell settles a column's decimal mark or date order."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import InputError
from workbench.core.reading.values import Parser
from workbench.core.table import (
    DATE_ORDERS,
    DECIMALS,
    Cells,
    Column,
    ColumnType,
    Role,
    Table,
    cells_of,
    name_of,
    write_dates,
)


@dataclass(frozen=True)
class Question:
    column: str
    text: str
    answers: dict[str, str]  # each decimal mark or date order, and what the example would then be
    setting: str  # the reading option that answers it for the whole file

    @property
    def refusal(self) -> InputError:
        return InputError(f"{self.text} Say which it is.", settings=(self.setting,))


def ask(column: Column) -> Question:
    """The choice that an unsettled column leaves open, shown on a cell whose reading depends on it."""
    is_date, choices = column.type is ColumnType.DATE, column.spec.unsettled
    sample = Parser(Cells(cells_of(column).texts[:20_000]))
    specs = [replace(column.spec, date_order=choice, decimal=choice) for choice in choices]
    readings = np.array([sample.column(spec).values for spec in specs])
    row = int(np.argmax((np.diff(np.sort(readings, axis=0), axis=0) > 0).sum(axis=0)))
    values = readings[:, row]
    if is_date:
        meanings = write_dates(np.floor(values)).tolist()
        labels = [name_of(choice, DATE_ORDERS).replace("-", " ") for choice in choices]
    else:
        meanings = [f"{value:.15g}" for value in values]
        labels = [f"decimal {name_of(choice, DECIMALS)}" for choice in choices]
    answers = {choice: f"{meaning} ({label})" for choice, meaning, label in zip(choices, meanings, labels, strict=True)}
    example = sample.cells.text(row).strip()
    text = f"In “{column.name}”, “{example}” could be {' or '.join(answers.values())}, and no cell settles it."
    return Question(column.name, text, answers, "date_order" if is_date else "decimal")


def open_questions(table: Table) -> list[Question]:
    return [ask(column) for column in table.columns if column.spec.unsettled and column.role is not Role.IGNORED]


def require_settled(table: Table) -> None:
    """Nothing is trained or scored on a guess."""
    if questions := open_questions(table):
        raise questions[0].refusal
