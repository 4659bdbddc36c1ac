"""Data frames: pandas, Polars, Arrow, and any other that gives its columns to Arrow."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
lazy from pandas.api.types import infer_dtype

from workbench.core.base import InputError
from workbench.core.reading.sources.arrays import UNUSABLE, declaration_of, texts_of_objects
from workbench.core.reading.sources.source import Declaration, Records, batch_rows

type Frame = Any  # no library is imported just to name its types


def frame_source(frame: Frame) -> Records:
    if hasattr(frame, "columns") and hasattr(frame, "iloc"):
        converted = [_from_pandas(frame.iloc[:, place]) for place in range(frame.shape[1])]
        kinds = tuple(_pandas_kind(frame.iloc[:, place]) for place in range(frame.shape[1]))
        return _records(tuple(map(str, frame.columns)), converted, kinds)
    try:
        table = pa.table(frame) if hasattr(frame, "__arrow_c_stream__") else None
    except pa.ArrowException:
        table = None
    if table is None:
        raise InputError(f"The table must be a pandas, Polars or Arrow table, not a {type(frame).__name__}.")
    arrays = [column.combine_chunks() for column in table.columns]
    converted = [(array, declaration_of(array.type, array)) for array in arrays]
    return _records(
        tuple(table.column_names),
        converted,
        tuple(_arrow_kind(array.type) if array.null_count < len(array) else "" for array in arrays),
    )


def _records(
    header: tuple[str, ...], columns: Sequence[tuple[pa.Array, Declaration]], kinds: tuple[str, ...]
) -> Records:
    if not columns or not (rows := len(columns[0][0])):
        raise InputError("The table is empty. It needs a row for each case.")
    step = batch_rows(len(header))

    def batches() -> Iterator[list[pa.Array]]:
        for start in range(0, rows, step):
            yield [array.slice(start, step) for array, _ in columns]

    return Records(header, rows, batches, kinds, declared=dict(enumerate(declared for _, declared in columns)))


def _pandas_kind(series: Any) -> str:
    if not series.notna().any():
        return ""
    kind = infer_dtype(series.cat.categories if series.dtype.name == "category" else series)
    return "floating" if kind == "mixed-integer-float" else kind


def _arrow_kind(kind: pa.DataType) -> str:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    tests = {"integer": pa.types.is_integer, "floating": pa.types.is_floating, "boolean": pa.types.is_boolean}
    return next((name for name, test in tests.items() if test(kind)), "string")


def _from_pandas(series: Any) -> tuple[pa.Array, Declaration]:
    kind = series.dtype.kind
    if kind == "f":
        return pa.array(series.to_numpy(float, na_value=np.nan), from_pandas=True), Declaration(is_numeric=True)
    if kind in "iu" and isinstance(series.dtype, np.dtype):
        return pa.array(series.to_numpy()), Declaration()
    try:
        codes, distinct = series.factorize()
    except TypeError, pa.ArrowException:
        return pa.nulls(len(series)), UNUSABLE
    values = distinct.tolist() if series.dtype == object else []
    texts = texts_of_objects(values) if values else pa.array(distinct.astype(str).tolist(), pa.string())
    is_ordered = series.dtype.name == "category" and series.cat.ordered
    order = tuple(map(str, series.cat.categories)) if is_ordered else ()
    declared = Declaration(is_numeric=any(isinstance(value, float) for value in values), order=order)
    return texts.take(pa.array(codes, mask=codes < 0)), declared
