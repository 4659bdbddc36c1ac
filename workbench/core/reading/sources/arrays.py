"""Values of any type, written as text so that one set of rules types every column."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
from pyarrow import types

from workbench.core.reading.sources.source import UNDECLARED, Declaration
from workbench.core.reading.values import with_points
from workbench.core.table import Role, write_numbers

UNUSABLE = Declaration(role=Role.IGNORED, reason="It holds lists, records or raw bytes, not one value in each cell.")


def declaration_of(kind: pa.DataType, example: pa.Array | None = None) -> Declaration:
    """`example` is a part of the column, which knows the order of a category."""
    if isinstance(kind, pa.BaseExtensionType) and not isinstance(kind, pa.UuidType):
        kind = kind.storage_type
    if types.is_nested(kind) or (types.is_binary(kind) and example is not None and not _is_text(example)):
        return UNUSABLE
    if types.is_dictionary(kind) and kind.ordered and example is not None:
        return replace(UNDECLARED, order=tuple(as_text(example.dictionary).to_pylist()))
    return Declaration(is_numeric=types.is_floating(kind) or types.is_decimal(kind))


def _is_text(array: pa.Array) -> bool:
    try:
        array.cast(pa.string())
    except pa.ArrowException:
        return False
    return True


def as_text(array: pa.Array) -> pa.StringArray:
    """A gap is an empty text, and so is a value that has no text."""
    kind = array.type
    if types.is_string(kind) and not array.null_count:
        return array
    if types.is_dictionary(kind):
        return as_text(array.dictionary).take(array.indices).fill_null("")
    if types.is_floating(kind):
        return write_numbers(array.to_numpy(zero_copy_only=False))
    if types.is_duration(kind) or isinstance(kind, pa.UuidType):
        return texts_of_objects(array.to_pylist())
    try:
        return array.cast(pa.string()).fill_null("")
    except pa.ArrowException:
        return pa.repeat("", len(array))


def texts_of_objects(values: Sequence[object]) -> pa.StringArray:
    """For the columns of sheets and databases, whose cells need not be of one type."""
    return pa.array([text_of_object(value) for value in with_points(values)], pa.string())


def text_of_object(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e20:
        return str(int(value))
    return "" if value is None else str(value)
