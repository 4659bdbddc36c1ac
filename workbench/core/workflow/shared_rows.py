"""Recognising the rows of one file in another, so that a model is never judged on what it learned from."""

from collections.abc import Sequence

import numpy as np

from workbench.core.base import Bools, Ints
from workbench.core.evaluation import entity_keys
from workbench.core.project import Project
from workbench.core.study import row_digests
from workbench.core.table import Column, Role, Table

_DISTINCT = 0.9  # with a smaller share of distinct rows, equal values do not show that two rows are one case
UNRECOGNISED = (
    "The columns do not tell one case from another, so rows that the earlier model learned from may be among these."
)


def row_keys(table: Table, names: Sequence[str]) -> Ints:
    """Equal for equal values, however each table has numbered its levels."""
    columns = (table[name] for name in names)
    numbers = (Column(c.spec, (entity_keys(c) % 2**52).astype(float)) if c.type.has_levels else c for c in columns)
    return row_digests(numbers, len(table)).view(np.int64)


def calibrated_keys(project: Project, table: Table) -> Ints:
    """By the model's own columns, which are all that a file of later outcomes must have."""
    result = project.result
    names = result.predictor.encoder.columns if result.predictor else ()
    return row_keys(table, sorted(name for name in names if name in table))


def find_rows(old: Table, new: Table, raw: Table) -> Ints | None:
    """For each new row, a place where it stands in `old`, or -1. None if that cannot be told.

    Only columns of `raw` count, since a made column can depend on which other rows a file holds.
    """
    shared = [
        each
        for each in old.columns
        if each.name in new and each.name in raw and each.type.has_levels == new[each.name].type.has_levels
        if each.role is not Role.TARGET
    ]
    # Columns that are set aside come second: an export may number its rows afresh, or stamp them with its date.
    in_use = [each.name for each in shared if each.role not in (Role.IGNORED, Role.PARTITION)]
    for names in (in_use, [each.name for each in shared]):
        distinct, firsts = np.unique(row_keys(old, names), return_index=True)
        if len(distinct) >= _DISTINCT * len(old):
            keys = row_keys(new, names)
            places = np.minimum(distinct.searchsorted(keys), len(distinct) - 1)
            return np.where(distinct[places] == keys, firsts[places], -1)
    size = min(len(old), len(new))
    if (row_keys(old, in_use)[:size] == row_keys(new, in_use)[:size]).mean() >= _DISTINCT:  # one continues the other
        return np.r_[np.arange(size), np.full(len(new) - size, -1)]
    return None


def is_beyond_chance(found: Ints, old: Table) -> bool:
    """New cases equal old ones by chance about as often as old ones equal each other."""
    names = [each.name for each in old.columns if each.role not in (Role.TARGET, Role.IGNORED, Role.PARTITION)]
    twins = 1 - len(np.unique(row_keys(old, names))) / len(old)
    return bool((found >= 0).mean() > min(4 * twins + 3 / len(old), 1 - _DISTINCT))


def among(found: Ints | None, rows: Ints, size: int) -> Bools:
    """Which of `size` new rows are these old ones."""
    return np.zeros(size, bool) if found is None else np.isin(found, rows)
