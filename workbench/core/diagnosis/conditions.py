"""Conditions on one column, such as “age is 60 or more”."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.base import Bools
from workbench.core.evaluation import date_text
from workbench.core.presentation import formats
from workbench.core.subgroups import Bands
from workbench.core.table import Column, ColumnType, Table

_BANDS, _MOST_LEVELS = 10, 40


@dataclass(frozen=True)
class Condition:
    column: str
    relation: Literal["is", "under", "from", "missing"]
    value: float = 0.0  # a level's code, or a cut
    shown: str = ""  # the value as it is written
    is_date: bool = False

    def holds(self, table: Table) -> Bools:
        column = table[self.column]
        if self.relation == "missing":
            return column.missing
        if self.relation == "is":
            return column.values == self.value
        return column.values < self.value if self.relation == "under" else column.values >= self.value

    def __str__(self) -> str:
        under, onward = ("before {}", "{} or later") if self.is_date else ("under {}", "{} or more")
        words = {"is": "“{}”", "missing": "missing", "under": under, "from": onward}[self.relation]
        return f"{self.column} is {words.format(self.shown)}"


def conditions_on(column: Column) -> Iterator[Condition]:
    """Its commonest levels, or each side of round cuts near its deciles."""
    if column.missing.any():
        yield Condition(column.name, "missing")
    if column.type.is_categorical:
        counts = np.bincount(column.values[~column.missing])
        for code in np.argsort(-counts, kind="stable")[:_MOST_LEVELS].tolist():
            yield Condition(column.name, "is", code, column.levels[code])
    elif not column.type.has_levels and not column.missing.all():
        is_date = column.type is ColumnType.DATE
        for cut in Bands.of(column, _BANDS, least=1).edges:
            shown = date_text(cut) if is_date else formats.measurement(cut)
            yield Condition(column.name, "under", cut, shown, is_date)
            yield Condition(column.name, "from", cut, shown, is_date)
