"""Every cell that reading did not take as it was written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from workbench.core.base import Ints
from workbench.core.reading.values import reads_as_number
from workbench.core.table import Cells, Column, level_key


@dataclass(frozen=True, eq=False)
class Change:
    """All the cells of a column that hold one text."""

    kind: Literal["mark", "unreadable", "merged", "limit"]
    text: str
    level: str | None  # what it was read as; None for missing
    rows: Ints


def find_changes(column: Column) -> list[Change]:
    """The commonest come first."""
    if (cells := column.cells) is None:
        return []
    changes = [*_made_missing(column, cells), *_merged(column, cells), *_limits(column, cells)]
    return sorted(changes, key=lambda change: (-len(change.rows), change.text))


def _by_text(cells: Cells, rows: Ints) -> Iterator[tuple[str, Ints]]:
    if len(rows):
        distinct = Cells(cells.array(rows)).distinct()
        groups = np.split(rows[np.argsort(distinct.codes, kind="stable")], np.cumsum(distinct.counts)[:-1])
        yield from zip(distinct.texts.to_pylist(), groups, strict=True)


def _made_missing(column: Column, cells: Cells) -> Iterator[Change]:
    marks = {"", *map(level_key, column.spec.missing_marks)}
    has_codes = column.type.is_numeric and any(map(reads_as_number, marks))
    if len(rows := np.flatnonzero(column.missing)):
        rows = rows[pc.binary_length(cells.array(rows)).to_numpy() > 0]
    for text, group in _by_text(cells, rows):
        is_known = level_key(text) in marks or (has_codes and reads_as_number(text))
        yield Change("mark" if is_known else "unreadable", text, None, group)


def _merged(column: Column, cells: Cells) -> Iterator[Change]:
    if not column.type.is_categorical or cells.codes is None:
        return
    texts = cells.texts.to_pylist()
    if {*texts} <= {"", *column.levels}:
        return
    level = np.full(len(texts), -1)
    level[cells.codes] = column.values
    is_shared = (level >= 0) & (np.bincount(level + 1)[level + 1] > 1)
    is_other = is_shared & [code >= 0 and text != column.levels[code] for text, code in zip(texts, level, strict=True)]
    for text, rows in _by_text(cells, np.flatnonzero(cells.by_row(is_other))):
        yield Change("merged", text, column.levels[column.values[rows[0]]], rows)


def _limits(column: Column, cells: Cells) -> Iterator[Change]:
    if not column.type.is_numeric or not column.spec.reads_limits:
        return
    data = cells.texts.buffers()[2].to_pybytes()
    if not any(sign.encode() in data for sign in "<>≤≥+"):
        return
    is_limit = pc.match_substring_regex(cells.texts, r"[<>≤≥]|\d\+").to_numpy(zero_copy_only=False)
    for text, rows in _by_text(cells, np.flatnonzero(cells.by_row(is_limit) & ~column.missing)):
        yield Change("limit", text, f"{column.values[rows[0]]:.15g}", rows)
