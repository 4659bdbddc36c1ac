"""A table to its record and back."""

from collections.abc import Iterable

import numpy as np
lazy import pyarrow as pa

from workbench.core.base import Notice
from workbench.core.storage import schema
from workbench.core.storage.archive import FLOATS, Arrays
from workbench.core.storage.schema import copied
from workbench.core.table import Cells, Column, ColumnSpec, Reading, SkippedRow, Table


def store_table(table: Table, arrays: Arrays) -> schema.Table:
    """Values are kept beside their cells: reading those again is slow, and a later version may read them otherwise."""
    return schema.Table(
        name=table.name,
        checksum=table.checksum,
        rows=len(table),
        columns=tuple(_store_column(column, arrays) for column in table.columns),
        reading=copied(table.reading, schema.Reading) if table.reading else None,
        skipped=copied(table.skipped, tuple[schema.SkippedRow, ...]),
        notices=copied(table.notices, tuple[schema.Notice, ...]),
    )


def restore_table(record: schema.Table, arrays: Arrays) -> Table:
    if not record.columns:
        raise ValueError("a table has no columns")
    return Table(
        columns=tuple(_restore_column(column, record.rows, arrays) for column in record.columns),
        name=record.name,
        checksum=record.checksum,
        notices=copied(record.notices, tuple[Notice, ...]),
        reading=copied(record.reading, Reading) if record.reading else None,
        skipped=copied(record.skipped, tuple[SkippedRow, ...]),
    )


def _store_column(column: Column, arrays: Arrays) -> schema.Column:
    cells, levels = None, tuple(column.levels)
    if column.cells is not None:
        codes = None if column.cells.codes is None else arrays.put(column.cells.codes)
        cells = schema.Cells(texts=store_texts(column.cells.texts, arrays), codes=codes)
    return schema.Column(
        spec=copied(column.spec, schema.ColumnSpec),
        values=arrays.put(column.values),
        levels=None if levels == column.spec.levels else store_texts(levels, arrays),
        cells=cells,
        notices=copied(column.notices, tuple[schema.Notice, ...]),
    )


def _restore_column(record: schema.Column, rows: int, arrays: Arrays) -> Column:
    spec = copied(record.spec, ColumnSpec)
    levels = spec.levels if record.levels is None else tuple(_restore_texts(record.levels, arrays).to_pylist())
    if spec.type.has_levels:
        values = arrays.places(record.values, len(levels), rows, least=-1)
    else:
        values = arrays.get(record.values, FLOATS, (rows,))
    cells = None if record.cells is None else _restore_cells(record.cells, rows, arrays)
    return Column(spec, values, levels, cells, copied(record.notices, tuple[Notice, ...]))


def _restore_cells(record: schema.Cells, rows: int, arrays: Arrays) -> Cells:
    texts = _restore_texts(record.texts, arrays)
    cells = Cells(texts, record.codes and arrays.places(record.codes, len(texts)))
    if len(cells) != rows:
        raise ValueError("a column’s cells do not fit its table")
    return cells


def store_texts(texts: Iterable[str] | pa.Array, arrays: Arrays) -> schema.Texts:
    array = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())
    _, offsets, utf8 = array.cast(pa.string()).buffers()
    ends = np.frombuffer(offsets, np.int32)[array.offset :][: len(array) + 1]
    used = np.frombuffer(utf8 or b"", np.uint8)[ends[0] : ends[-1]]
    return schema.Texts(offsets=arrays.put(ends - ends[0]), utf8=arrays.put(used))


def _restore_texts(record: schema.Texts, arrays: Arrays) -> pa.StringArray:
    utf8 = arrays.get(record.utf8, "u", (None,))
    offsets = arrays.places(record.offsets, utf8.nbytes + 1).astype(np.int32, copy=False)
    texts = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(utf8))
    texts.validate(full=True)
    return texts
