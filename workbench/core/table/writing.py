"""A column's values, written out as text."""

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from workbench.core.base import Floats, Ints
from workbench.core.table.cells import Cells
from workbench.core.table.spec import ColumnType
from workbench.core.table.table import Column

SECONDS_A_DAY = 86_400


def write_dates(days: Floats) -> np.ndarray:
    """ISO text, with the time only if some date has one."""
    known = ~np.isnan(days)
    seconds = np.round(np.where(known, days, 0) * SECONDS_A_DAY).astype(np.int64)
    moments = seconds.astype("datetime64[s]")
    texts = np.datetime_as_string(moments, unit="s" if (seconds % SECONDS_A_DAY).any() else "D")
    return np.where(known, texts, "")


def write_numbers(values: Floats) -> pa.StringArray:
    """The shortest text that reads back the same. A whole number has no exponent, since it may be a code."""
    texts = pa.array(values, from_pandas=True).cast(pa.string()).fill_null("")
    is_long = (values == np.floor(values)) & (np.abs(values) >= 1e9) & (np.abs(values) < 1e16)
    if not is_long.any():
        return texts
    return pc.replace_with_mask(texts, is_long, pa.array(values[is_long].astype(np.int64)).cast(pa.string()))


def cells_of(column: Column) -> Cells:
    """The text that the column was read from or, where it has none, its values written out."""
    if column.cells is not None:
        return column.cells
    if column.type.has_levels:
        return Cells(pa.array(["", *column.levels], pa.string()), column.values + 1)
    if column.type is ColumnType.DATE:
        return Cells.of(write_dates(column.values).tolist())
    return Cells.of(write_numbers(column.values))


def texts_of(column: Column, rows: Ints | slice = slice(None)) -> list[str]:
    """The values as they were read, written out. A missing one is empty."""
    if column.type.has_levels:
        return [column.levels[code] if code >= 0 else "" for code in column.values[rows].tolist()]
    return cells_of(column.take(rows)).strings()
