"""Pointing out cells that lie far from all others in their column."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.base import Ints, Notice, Remedy
from workbench.core.features import usual_range
from workbench.core.presentation import formats
from workbench.core.table import Table

_MOST_MARKS = 5


def extreme_notices(table: Table, rows: Ints, features: Sequence[str]) -> Iterator[Notice]:
    """`rows` says where the table's rows stand in the file."""
    for column in (table[name] for name in features):
        if not column.type.is_numeric or column.missing.all():
            continue
        low, high = usual_range(np.sort(column.values[~column.missing]))
        apart = np.flatnonzero((column.values < low) | (column.values > high))
        if not len(apart):
            continue
        worst = apart[np.abs(column.values[apart] - low).argmax()]
        others = f" So are {formats.counted(len(apart) - 1, 'more row')}." if len(apart) > 2 else ""
        others = " So is one more row." if len(apart) == 2 else others
        message = (
            f"“{column.name}” is {formats.measurement(column.values[worst])} in row {rows[worst] + 1:,}, far from its "
            f"usual {formats.interval((low, high), lambda value: formats.measurement(value or 0))}.{others} "
            "The models hold such a value near the usual ones. Check whether it is a mistake."
        )
        marks = tuple(f"{value:.15g}" for value in np.unique(column.values[apart]))
        remedies = (Remedy("Treat as missing", "add_missing_mark", column.name, marks),)
        yield Notice("extreme_values", message, column.name, "warning", remedies if len(marks) <= _MOST_MARKS else ())
