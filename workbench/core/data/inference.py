"""Proposes how a column is read: its type, missing marks, decimal mark and date order."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.base.arrays import Floats
from workbench.core.data import names
from workbench.core.data.building import Parser
from workbench.core.data.cells import Cells
from workbench.core.data.dates import could_lack_years, date_form, null_dates, possible_orders, written_as_dates
from workbench.core.data.entities import is_entity
from workbench.core.data.header import is_figure
from workbench.core.data.levels import level_key
from workbench.core.data.missing import is_mark, is_missing_code, marks_among_levels, missing_codes
from workbench.core.data.numbers import find_decimal, is_number, number_form
from workbench.core.data.options import ReadOptions
from workbench.core.data.packing import as_matrix, places_of, slices, spread
from workbench.core.data.shapes import ZERO, shape_of
from workbench.core.data.table import ColumnSpec, ColumnType

_FEW = 2000  # distinct texts that are cheap to look at one by one
_LONGEST_MARK = 12
_EXACT_DIGITS = 15
_FIRST_COMPACT, _LAST_COMPACT = 19_000_101, 21_001_231  # dates such as 20240131
_DIGITS = re.compile(r"""\s*(?:="|')?(0+)(?:(?<=0{16})\.0)?"?\s*""")  # a long id may have passed through a float
_CODE = re.compile(r"\s*(?:[A-Za-z]{1,3}-?0[0.]*[A-Za-z]?|0+[A-Z]0*)\s*")


def propose_spec(name: str, parser: Parser, options: ReadOptions) -> ColumnSpec:
    spec = ColumnSpec(name, ColumnType.CATEGORY, missing_marks=options.missing_marks)
    if _may_hold_figures(parser.cells):
        figures = _as_date(spec, parser, options) or _as_number(spec, parser, options)
        if figures:
            return figures
    marks = (*options.missing_marks, *find_marks(spec, parser))
    return _as_levels(replace(spec, missing_marks=tuple(dict.fromkeys(marks))), parser)


def with_format(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec:
    """The spec with the decimal mark or date order that its cells call for, or with the choice left open."""
    if spec.type.is_numeric:
        decimal = options.decimal or find_decimal(parser.shapes)
        return replace(
            spec, decimal="." if decimal is None else decimal, unsettled=((".", ",") if decimal is None else ())
        )
    if spec.type is ColumnType.DATE and (orders := possible_orders(parser.shapes, parser.written_dates)):
        orders = (options.date_order,) if options.date_order in orders else orders
        return replace(spec, date_order=orders[0], unsettled=orders * (len(orders) > 1))
    return replace(spec, unsettled=())


def find_marks(spec: ColumnSpec, parser: Parser) -> tuple[str, ...]:
    """The texts in the column that mean "no value" in a column of the spec's type."""
    if not spec.type.has_levels:
        words = sorted({form.strip() for form in parser.shapes.forms if is_mark(form)} - {""})
        is_date = spec.type is ColumnType.DATE
        return (*words, *(null_dates(parser.shapes, parser.written_dates(spec.date_order)) if is_date else ()))
    cells = parser.distinct
    texts = cells.texts if len(cells.texts) <= _FEW else _short_words(cells)
    return marks_among_levels(spec.name, cells.decode(texts))


def _short_words(cells: Cells) -> np.ndarray:
    """The few texts that could be marks, since they are short and have no digit, and a sample of the rest."""
    texts = cells.texts
    if texts.itemsize > _LONGEST_MARK:
        texts = texts[as_matrix(texts)[:, _LONGEST_MARK] == 0]
    words = (as_matrix(texts) - ZERO < 10).view(np.uint64)
    return np.concatenate([texts[np.logical_and.reduce([word == 0 for word in words.T])], spread(cells.texts, 20)])


def _may_hold_figures(cells: Cells) -> bool:
    figures = [is_figure(text) for text in cells.decode(spread(cells.texts, 60)) if not is_mark(text)]
    return 5 * sum(figures) >= len(figures) and (any(figures) or len(cells.texts) > 60)


def _reads_as(spec: ColumnSpec, parser: Parser, understands: Callable[[str], object]) -> bool:
    """Whether the cells that cannot be read so are few enough to be slips, rather than levels."""
    shapes, given = parser.shapes, {level_key(shape_of(mark)) for mark in spec.missing_marks}
    understood = np.array([bool(understands(form)) for form in shapes.forms])
    strays = {
        index: form
        for index, form in enumerate(shapes.forms)
        if not understood[index] and not is_mark(form) and level_key(form) not in given
    }
    if not strays or not understood.any():
        return bool(understood.any())
    read, unread = shapes.counts[understood].sum(), shapes.counts[list(strays)].sum()
    texts = np.bincount(shapes.codes)
    if sum(texts[index] for index, form in strays.items() if _CODE.fullmatch(form)) >= 3:
        return False  # such as the diagnoses 428, 250.01 and V57
    if texts[understood].sum() <= 12 and parser.cells.codes is not None:
        return bool(unread <= max(2, read / 200) and 10 * unread <= read)  # "3+" among 0, 1 and 2 is a level
    return bool(unread <= max(read / 10, min(2, read / 4)) or (unread <= read and texts[list(strays)].sum() <= 3))


def _as_date(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    shapes = parser.shapes
    written = written_as_dates(shapes)
    if not any(written) or 2 * shapes.counts[written].sum() < shapes.counts[list(map(is_number, shapes.forms))].sum():
        return None
    if not _reads_as(spec, parser, lambda form: date_form(form) or is_number(form)):
        return None
    spec = with_format(replace(spec, type=ColumnType.DATE), parser, options)
    marks, days = find_marks(spec, parser), parser.written_dates(spec.date_order)
    is_tried = written.take(shapes.codes)
    is_tried[places_of(parser.cells.texts, marks)] = False
    are_real = is_tried.any() and np.isfinite(days[is_tried]).mean() >= 0.8
    return _with_marks(spec, marks) if are_real and not could_lack_years(shapes, days) else None


def _as_number(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    number = with_format(replace(spec, type=ColumnType.NUMBER), parser, options)
    if not _reads_as(spec, parser, is_number if not options.decimal else lambda f: number_form(f, number.decimal)):
        return None
    number = _with_marks(number, find_marks(number, parser))
    as_codes = replace(spec, missing_marks=number.missing_marks)
    if _are_codes(parser) or names.names_a_diagnosis(spec.name):
        return _as_levels(as_codes, parser)
    if any(is_missing_code(end(parser.numbers(number.decimal))) for end in (np.fmin.reduce, np.fmax.reduce)):
        codes = missing_codes(parser.row_numbers(number.decimal, number.missing_marks))
        number = _with_marks(number, tuple(f"{code:.15g}" for code in codes))
    values = parser.numbers(number.decimal, number.missing_marks)
    as_codes = replace(spec, missing_marks=number.missing_marks)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if number.decimal != "," and _are_day_numbers(spec.name, low, high):
        return replace(as_codes, type=ColumnType.DATE)
    if np.isnan(low) or _has_fractions(values):
        return number
    if _are_compact_dates(spec.name, parser, values, low, high):
        return replace(as_codes, type=ColumnType.DATE)
    if _is_pair(values, low, high):
        return _as_levels(as_codes, parser)
    type = _whole_type(spec.name, parser.row_numbers(number.decimal, number.missing_marks), low, high)
    if type is ColumnType.IDENTIFIER:
        return replace(as_codes, type=type)
    if type.is_categorical:
        return _as_levels(as_codes, parser) if number.decimal == "" else number
    return replace(number, type=type)


def measurement_spec(name: str, values: np.ndarray) -> ColumnSpec | None:
    """What `propose_spec` gives for plainly written floats or integers, if it can be told without their text."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if names.names_a_diagnosis(name) or _are_day_numbers(name, low, high):
        return None
    if missing_codes(values) or np.isinf([low, high]).any():
        return None
    if values.dtype == float:
        return ColumnSpec(name, ColumnType.NUMBER, decimal=".") if _has_fractions(values) else None
    if max(-low, high) >= 10**_EXACT_DIGITS or _FIRST_COMPACT <= low <= high <= _LAST_COMPACT:
        return None
    type = _whole_type(name, values, low, high)
    return ColumnSpec(name, type) if type.is_numeric and not _is_pair(values, low, high) else None


def _is_pair(values: np.ndarray, low: float, high: float) -> bool:
    return bool(-9 <= low < high <= 9 and not ((values > low) & (values < high)).any())


def _whole_type(name: str, rows: np.ndarray, low: float, high: float) -> ColumnType:
    if _are_labels(name, rows, low, high):
        return ColumnType.IDENTIFIER
    if names.names_a_code(name) or names.names_a_key(name):
        return ColumnType.CATEGORY
    is_count = low in (0, 1) and 1 < high <= 1000 and _known(rows).mean() < low + 0.35 * (high - low)
    return ColumnType.COUNT if is_count else ColumnType.NUMBER


def _known(values: Floats) -> Floats:
    gaps = np.isnan(values)
    return values[~gaps] if gaps.any() else values


def _has_fractions(values: Floats) -> bool:
    return any((values[part] > np.floor(values[part])).any() for part in slices(len(values)))


def _with_marks(spec: ColumnSpec, marks: tuple[str, ...]) -> ColumnSpec:
    return replace(spec, missing_marks=tuple(dict.fromkeys((*spec.missing_marks, *marks))))


def _are_codes(parser: Parser) -> bool:
    """Whether the cells are digits that a number would not keep: leading zeros, or more than a float holds."""
    shapes = parser.shapes
    matches = {index: _DIGITS.fullmatch(form) for index, form in enumerate(shapes.forms) if is_number(form)}
    lengths = {index: len(match[1]) for index, match in matches.items() if match}
    if len(lengths) < len(matches):
        return False
    are_long = any(length > _EXACT_DIGITS for length in lengths.values())
    return are_long or shapes.has_leading_zero(index for index, length in lengths.items() if length > 1)


def _are_compact_dates(name: str, parser: Parser, values: Floats, low: float, high: float) -> bool:
    if not _FIRST_COMPACT <= low <= high <= _LAST_COMPACT:
        return False
    known = len(_known(values))
    return (names.names_a_date(name) or known > 40) and np.isfinite(parser.written_dates("ymd")).sum() == known


def _are_day_numbers(name: str, low: float, high: float) -> bool:
    """A spreadsheet's, under a name that says so. Only births all lie before 1982: other such numbers are SAS's."""
    if not (low >= 5000 and 20_000 <= high <= 70_000 and names.names_a_date(name)):
        return False
    return high >= 30_000 or names.names_a_birth(name)


def _are_labels(name: str, rows: Floats, low: float, high: float) -> bool:
    """Whether whole numbers only name or number the rows."""
    if len(rows) >= 20 and rows[0] in (0, 1) and rows[-1] == rows[0] + len(rows) - 1 and (np.diff(rows) == 1).all():
        return True
    is_named = names.names_an_identifier(name) or names.is_index_name(name)
    if not is_named and not (low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}") and len(rows) >= 50):
        return False
    known = np.sort(_known(rows))
    distinct = 1 + int(np.count_nonzero(np.diff(known)))
    if name == "column_1" and distinct < (high - low) / 2:  # a file without names may well start with a measurement
        return False
    return distinct == len(known) > 2 or is_entity(name, distinct, len(known))


def _as_levels(spec: ColumnSpec, parser: Parser) -> ColumnSpec:
    cells, missing = parser.distinct, {"", *map(level_key, spec.missing_marks)}
    sample = cells.decode(cells.texts if len(cells.texts) <= _FEW else spread(cells.texts, 200))
    distinct, gaps = len(cells.texts), places_of(cells.texts, [""])
    if distinct <= _FEW:
        keys = [level_key(text) for text in sample]
        distinct = len({key.removesuffix(".") for key in set(keys) - missing})
        gaps = np.flatnonzero([key in missing for key in keys])
    rows = len(cells) - cells.count(gaps)
    words = np.mean([len(text.split()) for text in sample])
    all_differ = distinct == rows >= (3 if names.names_an_identifier(spec.name) else 8)
    mostly_differ = distinct > max(20, rows / 2) and not names.names_a_code(spec.name)
    if is_entity(spec.name, distinct, rows):
        return replace(spec, type=ColumnType.IDENTIFIER)
    if all_differ or mostly_differ or (distinct > 200 and words >= 8):
        return replace(spec, type=ColumnType.TEXT if words >= 2 else ColumnType.IDENTIFIER)
    return replace(spec, type=ColumnType.BINARY if distinct == 2 else ColumnType.CATEGORY)
