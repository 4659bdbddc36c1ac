"""From the cells of a source's column to a typed column."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.base import Floats
from workbench.core.reading.notices import with_column_notices
from workbench.core.reading.sources import Declaration, as_text
from workbench.core.reading.values import Parser, has_fractions, is_mark, missing_codes, propose_spec, with_marks
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, ReadOptions, in_order, names, tidy_spaces


def column_from_cells(spec: ColumnSpec, cells: Cells) -> Column:
    """The values that the spec makes of the cells, with notices of what that changed."""
    return with_column_notices(Parser(cells).column(spec))


def typed_column(name: str, hint: str, array: pa.Array, declared: Declaration, options: ReadOptions) -> Column:
    """`hint` is the name that its type is judged by."""
    if pa.types.is_float64(array.type) and not (declared.labels or declared.missing_marks or options.missing_marks):
        values = true_numbers(array)
        if _are_measurements(name, values):  # writing them out to read them back would only take time
            return Column(ColumnSpec(name, ColumnType.NUMBER, decimal=".", reads_limits=True), values)
    is_encoded = pa.types.is_dictionary(array.type)
    cells = Cells(array.dictionary, array.indices.to_numpy()) if is_encoded else Cells.of(as_text(array))
    if is_labelled := _is_labelled(cells, declared):
        cells = labelled(cells, declared)
    marks = declared_marks(declared, is_labelled)
    parser = Parser(cells)
    options = replace(options, missing_marks=(*options.missing_marks, *marks))
    spec = propose_spec(hint, parser, replace(options, decimal=None) if declared.is_numeric else options)
    if (is_labelled or declared.is_category) and not spec.type.is_categorical:
        spec = with_marks(ColumnSpec(name, ColumnType.CATEGORY), tuple(filter(is_mark, spec.missing_marks)))
        spec = with_marks(spec, options.missing_marks)
    if declared.is_numeric and spec.type.is_numeric and spec.unsettled:
        spec = replace(spec, decimal=".", unsettled=())
    column = parser.column(replace(spec, name=name))
    order = [level for level in map(tidy_spaces, declared.order) if level in column.spec.levels]
    return with_column_notices(in_order(column, order) if order else column)


def true_numbers(array: pa.Array) -> Floats:
    values = np.asarray(array.to_numpy(zero_copy_only=False), float)
    return np.where(np.isfinite(values), values, np.nan)


def _are_measurements(name: str, values: Floats) -> bool:
    is_special = names.names_a_date(name) or names.names_a_diagnosis(name)
    return not is_special and has_fractions(values) and not missing_codes(values)


def _is_labelled(cells: Cells, declared: Declaration) -> bool:
    """A scale with labels only at its ends, or an age with one for "refused", stays a number."""
    if not declared.labels:
        return False
    codes = {*cells.texts.unique().to_pylist()} - {"", *declared.missing_marks}
    return len(codes & declared.labels.keys()) > 2 * len(codes - declared.labels.keys())


def labelled(cells: Cells, declared: Declaration) -> Cells:
    cells = cells.distinct()
    labels = Cells(pa.array([declared.labels.get(code, code) for code in cells.texts.to_pylist()])).distinct()
    return Cells(labels.texts, cells.by_row(labels.codes))


def declared_marks(declared: Declaration, is_labelled: bool) -> tuple[str, ...]:
    return tuple(declared.labels.get(mark, mark) if is_labelled else mark for mark in declared.missing_marks)
