"""Putting tables of the same shape one under another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from workbench.core.base import InputError, Notice
from workbench.core.presentation import formats
from workbench.core.recipe.formula.names import find_name
from workbench.core.recipe.formula.tree import Kind
from workbench.core.recipe.formula.values import Values, kind_of
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, Table, level_key


def append(table: Table, other: Table) -> Table:
    """The other's rows below the table's own. Columns are matched by name, and keep the table's types and roles."""
    names = [column.name for column in other.columns]
    found = {column.name: find_name(column.name, names) for column in table.columns}
    if absent := [name for name, there in found.items() if there is None]:
        raise InputError(f"{other.name} lacks {listed(absent)}. An appended file needs the same columns.")
    pairs = [(each, other[found[each.name] or ""]) for each in table.columns]
    columns = tuple(_grown(stack(pair[0].spec, pair, with_cells=True), pair[0]) for pair in pairs)
    notices = [Notice("appended", f"Appended {formats.counted(len(other), 'row')} from {other.name}.")]
    notices += [] if other.reading else other.notices
    if extra := [name for name in names if name not in found.values()]:
        notices.append(Notice("appended_columns", f"Left out of {other.name}, as only it has them: {listed(extra)}."))
    digests = pd.util.hash_pandas_object(pd.DataFrame({each.name: each.values for each in columns}), index=False)
    if copies := int(digests[len(table) :].isin(digests[: len(table)]).sum()):
        message = f"The table already has {formats.counted(copies, 'row')} of {other.name}. Do the files overlap?"
        notices.append(Notice("appended_copies", message, severity="warning"))
    reading = table.reading and replace(table.reading, notices=(*table.reading.notices, *notices))
    return replace(table, columns=columns, notices=(*table.notices, *notices), reading=reading)


def _grown(column: Column, old: Column) -> Column:
    column = replace(column, notices=old.notices)
    if column.type is ColumnType.COUNT and ((column.values < 0) | (column.values % 1 > 0)).any():
        return replace(column, spec=replace(column.spec, type=ColumnType.NUMBER))
    if not column.type.is_categorical:
        return column
    type = ColumnType.CATEGORY if column.type is ColumnType.BINARY and len(column.levels) > 2 else column.type
    return replace(column, spec=replace(column.spec, type=type, levels=tuple(column.levels)))


def blank(spec: ColumnSpec, rows: int) -> Column:
    return Column(spec, np.full(rows, -1, np.int32) if spec.type.has_levels else np.full(rows, np.nan), spec.levels)


def stack(spec: ColumnSpec, parts: Sequence[Column], with_cells: bool = False) -> Column:
    """One column with this spec. The spec's levels come first, and other spellings of them are read as they are."""
    values = [_as_kind(part, kind_of(spec.type)) for part in parts]
    cells = _stacked_cells(parts) if with_cells else None
    if not spec.type.has_levels:
        return Column(spec, np.concatenate([each.data for each in values]), (), cells)
    texts, codes = list(spec.levels), []
    for each in values:
        codes.append(np.where(each.data < 0, -1, each.data + len(texts)))
        texts += each.levels
    if spec.type.is_categorical:
        spellings = {level_key(text): text for text in reversed(texts)}
        own = {*spec.levels, *spec.kept_apart}
        texts = [text if text in own else spellings[level_key(text)] for text in texts]
    joined = Values.texts(texts, np.concatenate(codes))
    return Column(spec, joined.data, joined.levels, cells)


def _stacked_cells(parts: Sequence[Column]) -> Cells | None:
    """The text as written, so that the column can be read again, if it is all written in one way."""
    cells = [part.cells.array() for part in parts if part.cells is not None]
    if len(cells) < len(parts) or len({part.spec.format for part in parts} - {""}) > 1:
        return None
    return Cells.of(pa.concat_arrays(cells))


def _as_kind(column: Column, kind: Kind) -> Values:
    values = Values.of(column)
    if values.kind is kind:
        return values
    if kind is Kind.TEXT:
        return values.as_text()
    numbers = np.full(len(values.data), np.nan) if Kind.DATE in (kind, values.kind) else values.as_numbers()
    if (np.isnan(numbers) & ~values.missing).any():
        raise InputError(f"“{column.name}” is {kind} in one table and {values.kind} in another. Make them the same.")
    return Values(kind, numbers)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
    return ", ".join(f"“{name}”" for name in names[:10]) + more
