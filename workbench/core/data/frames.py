"""From a pandas DataFrame to a typed table, by the same rules as for a file."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.data import limits
from workbench.core.data.building import write_numbers
from workbench.core.data.cells import Cells
from workbench.core.data.editing import in_order
from workbench.core.data.findings import examined
from workbench.core.data.layout import distinct_names
from workbench.core.data.numbers import with_points
from workbench.core.data.options import ReadOptions
from workbench.core.data.packing import in_words
from workbench.core.data.reading import finished_table, read_column, settle_decimal
from workbench.core.data.table import Column, ColumnSpec, ColumnType, Reading, Table

type Frame = Any  # pandas is not imported just to name its types
type Series = Any


def table_from_frame(frame: Frame, name: str = "") -> Table:
    from pandas.util import hash_pandas_object

    require_frame(frame)
    limits.check_size(*frame.shape)
    header = frame_header(frame)
    columns = [_column(name, frame.iloc[:, place]) for place, name in enumerate(distinct_names(header))]
    kinds = tuple(series_kind(frame.iloc[:, place]) for place in range(len(header)))
    table = finished_table(columns, header, Reading(ReadOptions(), ReadOptions(), (), kinds=kinds))
    digest = hashlib.sha256(hash_pandas_object(frame, index=False).to_numpy().tobytes())
    return replace(table, name=name, checksum=digest.hexdigest())


def require_frame(frame: Frame) -> None:
    if not hasattr(frame, "columns") or not hasattr(frame, "iloc"):
        raise InputError(f"The table must be a pandas DataFrame, not a {type(frame).__name__}.")
    if not frame.size:
        raise InputError("The table is empty. It needs a row for each case.")


def frame_header(frame: Frame) -> tuple[str, ...]:
    return tuple(map(str, frame.columns))


def series_kind(series: Series) -> str:
    """Such as "integer", "boolean" or "string"."""
    from pandas.api.types import infer_dtype

    kind = infer_dtype(series.cat.categories if series.dtype.name == "category" else series)
    return "floating" if kind == "mixed-integer-float" else kind


def series_numbers(series: Series) -> np.ndarray:
    values = series.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def series_cells(series: Series) -> Cells:
    try:
        codes, distinct = series.factorize()
    except TypeError:
        raise InputError(f"“{series.name}” holds lists or the like. Give each cell one value, or drop it.") from None
    if series.dtype.kind == "f":
        return Cells(in_words(write_numbers(np.append(np.nan, distinct.to_numpy(float)))), codes + 1)
    texts = map(str, with_points(distinct.tolist())) if series.dtype == object else distinct.astype(str)
    return Cells.of(("", *texts), codes + 1)


def _column(name: str, series: Series) -> Column:
    if series.dtype.kind == "f":
        values = series_numbers(series)
        if (values % 1 > 0).any():  # a measurement: writing it out to read it back would only take time
            return examined(Column(ColumnSpec(name, ColumnType.NUMBER, decimal="."), values))
    column = settle_decimal(read_column(name, series_cells(series), ReadOptions()), set(), ",")
    if series.dtype.name == "category" and series.cat.ordered and column.type.is_categorical:
        return in_order(column, [level for level in map(str, series.cat.categories) if level in column.levels])
    return column
