"""Every cell that reading did not take as it was written."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.base.arrays import Ints
from workbench.core.data.cells import Cells
from workbench.core.data.levels import level_key
from workbench.core.data.numbers import reads_as_number
from workbench.core.data.packing import factorise
from workbench.core.data.table import Column


@dataclass(frozen=True, eq=False)
class Change:
    """All the cells of a column that hold one text."""

    kind: Literal["mark", "unreadable", "merged"]
    text: str
    level: str | None  # what it was read as; None for missing
    rows: Ints


def find_changes(column: Column) -> list[Change]:
    """The commonest come first."""
    if (cells := column.cells) is None:
        return []
    changes = [*_made_missing(column, cells), *_merged(column, cells)]
    return sorted(changes, key=lambda change: (-len(change.rows), change.text))


def _by_text(cells: Cells, rows: Ints) -> list[tuple[str, Ints]]:
    if not len(rows):
        return []
    texts, codes = factorise(cells.texts[rows if cells.codes is None else cells.codes[rows]])
    groups = np.split(rows[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
    return list(zip(cells.decode(texts), groups, strict=True))


def _made_missing(column: Column, cells: Cells) -> list[Change]:
    marks = set(map(level_key, column.spec.missing_marks))
    rows = np.flatnonzero(column.missing)
    rows = rows[cells.texts[rows if cells.codes is None else cells.codes[rows]] != b""]
    sentinels = column.type.is_numeric and any(map(reads_as_number, marks))
    return [
        Change("mark" if is_known else "unreadable", text, None, group)
        for text, group in _by_text(cells, rows)
        for is_known in [level_key(text) in marks or not level_key(text) or (sentinels and reads_as_number(text))]
    ]


def _merged(column: Column, cells: Cells) -> list[Change]:
    if not column.type.is_categorical or cells.codes is None:
        return []
    if len(cells.texts) <= len(column.levels) + 1 and set(cells.decode(cells.texts)) <= {"", *column.levels}:
        return []
    level = np.full(len(cells.texts), -1)
    level[cells.codes] = column.values
    shared = np.flatnonzero((level >= 0) & (np.bincount(level + 1)[level + 1] > 1))
    texts = cells.decode(cells.texts[shared])
    others = [place for place, text in zip(shared, texts, strict=True) if text != column.levels[level[place]]]
    rows = np.flatnonzero(np.isin(cells.codes, others)) if others else shared[:0]
    return [Change("merged", text, column.levels[column.values[at[0]]], at) for text, at in _by_text(cells, rows)]
