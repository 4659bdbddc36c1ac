"""Proposes how a column is read: its type, missing marks, unit, decimal mark and date order."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.core.base import Bools, Floats, Ints
from workbench.core.reading.values import dates
from workbench.core.reading.values.choices import commonest_separator, find_list_separator
from workbench.core.reading.values.missing import is_mark, marks_among_levels, missing_codes
from workbench.core.reading.values.numbers import find_decimal, is_number, number_form
from workbench.core.reading.values.parser import Parser
from workbench.core.reading.values.quantities import MANY, quantity_form
from workbench.core.reading.values.shapes import shape_of
from workbench.core.reading.values.times import parse_times, time_form, time_unit
from workbench.core.table import Cells, ColumnSpec, ColumnType, ReadOptions, is_entity, level_key, mean_words, names

_FEW = 2000  # distinct texts that are cheap to look at one by one
_LONGEST_MARK = 12
_EXACT_DIGITS = 15
_FIRST_COMPACT, _LAST_COMPACT = 19_000_101, 21_001_231  # dates such as 20240131
_DIGITS = re.compile(r"""\s*(?:="|')?(0+)(?:(?<=0{16})\.0)?"?\s*""")  # a long id may have passed through a float
_CODE = re.compile(r"\s*(?:[A-Za-z]{1,3}-?0[0.]*[A-Za-z]?|0+[A-Z]0*)\s*")


def propose_spec(name: str, parser: Parser, options: ReadOptions) -> ColumnSpec:
    spec = ColumnSpec(name, ColumnType.CATEGORY, missing_marks=options.missing_marks)
    separator = find_list_separator(parser.cells)
    if separator and not (separator == options.decimal and parser.shapes.where(is_number).all()):
        spec = replace(spec, type=ColumnType.CHOICES, list_separator=separator)
        return with_marks(spec, find_marks(spec, parser))
    if _may_hold_figures(parser.cells):
        for propose in (_as_date, _as_time, _as_number):
            if figures := propose(spec, parser, options):
                return figures
    return _as_levels(with_marks(spec, find_marks(spec, parser)), parser)


def with_format(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec:
    """The spec with the decimal mark or date order that its cells call for, or with the choice left open."""
    if spec.type.is_numeric:
        decimal = options.decimal or find_decimal(parser.quantities.bare if spec.reads_limits else parser.shapes)
        if decimal is None:
            return replace(spec, decimal=".", unsettled=(".", ","))
        return replace(spec, decimal=decimal, unsettled=())
    if spec.type is ColumnType.DATE and (orders := dates.possible_orders(parser.shapes, parser.written_dates)):
        orders = (options.date_order,) if options.date_order in orders else orders
        return replace(spec, date_order=orders[0], unsettled=orders if len(orders) > 1 else ())
    return replace(spec, unsettled=())


def with_type(spec: ColumnSpec, type: ColumnType, parser: Parser, options: ReadOptions) -> ColumnSpec:
    """The spec for reading the same cells as a type that was asked for."""
    if type.is_numeric and spec.type.is_numeric:
        return with_marks(replace(spec, type=type), find_marks(spec, parser))
    spec = replace(spec, type=type, unit="", reads_limits=type.is_numeric, list_separator="")
    if type.is_numeric:
        are_times = parser.shapes.where(time_form).any()
        unit = time_unit(spec.name, parser.shapes) if are_times else parser.quantities.commonest_unit()
        spec = replace(spec, unit=unit)
    if type is ColumnType.CHOICES:
        spec = replace(spec, list_separator=find_list_separator(parser.cells) or commonest_separator(parser.cells))
    spec = _with_century(with_format(spec, parser, options), parser)
    return spec if type.has_levels else with_marks(spec, find_marks(spec, parser))


def with_marks(spec: ColumnSpec, marks: tuple[str, ...]) -> ColumnSpec:
    return replace(spec, missing_marks=tuple(dict.fromkeys((*spec.missing_marks, *marks))))


def find_marks(spec: ColumnSpec, parser: Parser) -> tuple[str, ...]:
    """The texts in the column that mean "no value" in a column of the spec's type."""
    if not spec.type.has_levels:
        words = sorted({form.strip() for form in parser.shapes.forms if is_mark(form)} - {""})
        is_date = spec.type is ColumnType.DATE
        return (*words, *(dates.null_dates(parser.shapes, parser.written_dates(spec.date_order)) if is_date else ()))
    cells = parser.distinct
    if len(cells.texts) <= _FEW:
        return marks_among_levels(spec.name, cells.texts.to_pylist())
    short = cells.texts.filter(pc.less_equal(pc.binary_length(cells.texts), _LONGEST_MARK))
    words = short.filter(pc.invert(pc.match_substring_regex(short, r"\d")))
    return marks_among_levels(spec.name, [*words.to_pylist(), *cells.sample(20)])


def _may_hold_figures(cells: Cells) -> bool:
    shapes = [shape_of(text) for text in cells.sample(60) if not is_mark(text)]
    figures = [bool(dates.is_figure(shape) or quantity_form(shape) or time_form(shape)) for shape in shapes]
    return 5 * sum(figures) >= len(figures) and (any(figures) or len(cells.texts) > 60)


def _reads_as(spec: ColumnSpec, parser: Parser, understood: Bools) -> bool:
    """Whether the cells of other forms than these are few enough to be slips, rather than levels."""
    shapes, given = parser.shapes, {level_key(shape_of(mark)) for mark in spec.missing_marks}
    strays = ~understood & ~shapes.where(lambda form: is_mark(form) or level_key(form) in given)
    if not strays.any() or not understood.any():
        return bool(understood.any())
    read, unread = shapes.counts[understood].sum(), shapes.counts[strays].sum()
    if shapes.variety[strays & shapes.where(_CODE.fullmatch)].sum() >= 3:
        return False  # such as the diagnoses 428, 250.01 and V57
    if shapes.variety[understood].sum() <= MANY and parser.cells.codes is not None:
        return bool(unread <= max(2, read / 200) and 10 * unread <= read)  # "3+" among 0, 1 and 2 is a level
    return bool(unread <= max(read / 10, min(2, read / 4)) or (unread <= read and shapes.variety[strays].sum() <= 3))


def _as_date(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    shapes = parser.shapes
    written, numbers = dates.written_as_dates(shapes), shapes.where(is_number)
    if not written.any() or 2 * shapes.counts[written].sum() < shapes.counts[numbers].sum():
        return None
    if not _reads_as(spec, parser, written | numbers):
        return None
    spec = with_format(replace(spec, type=ColumnType.DATE), parser, options)
    marks, days = find_marks(spec, parser), parser.written_dates(spec.date_order)
    is_tried = written[shapes.codes] & ~parser.cells.among(marks)
    are_real = is_tried.any() and np.isfinite(days[is_tried]).mean() >= 0.8
    if not are_real or dates.could_lack_years(shapes, days):
        return None
    return _with_century(with_marks(spec, marks), parser)


def _with_century(spec: ColumnSpec, parser: Parser) -> ColumnSpec:
    if spec.type is not ColumnType.DATE or not names.names_a_birth(spec.name):
        return spec
    return replace(spec, century_turn=dates.birth_century_turn(parser.shapes, spec.date_order))


def _as_time(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    shapes = parser.shapes
    written = shapes.where(time_form)
    if shapes.variety[written].sum() < 3:
        return None
    unit = time_unit(spec.name, shapes)
    with_unit = shapes.where(quantity_form) & np.isfinite(parser.quantities.factors(unit, True))  # 45 min, beside 1h 5m
    are_real = np.isfinite(parse_times(shapes, unit)[written[shapes.codes]]).mean() >= 0.95
    if not are_real or not _reads_as(spec, parser, written | with_unit):
        return None
    spec = with_format(replace(spec, type=ColumnType.NUMBER, unit=unit, reads_limits=True), parser, options)
    return with_marks(spec, find_marks(spec, parser))


def _as_number(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    number = replace(spec, type=ColumnType.NUMBER, unit=parser.quantities.evident_unit(), reads_limits=True)
    number = with_format(number, parser, options)
    if not _reads_as(spec, parser, _numeric_forms(number, parser, options)):
        return None
    number = with_marks(number, find_marks(number, parser))
    if not number.unit and (_are_codes(parser) or names.names_a_diagnosis(spec.name)):
        return _as_levels(replace(spec, missing_marks=number.missing_marks), parser)
    values = parser.numbers(number)
    if codes := missing_codes(values, parser.cells.counts):
        number = with_marks(number, tuple(f"{code:.15g}" for code in codes))
        values = parser.numbers(number)
    if number.unit:
        return number
    as_codes = replace(spec, missing_marks=number.missing_marks)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if number.decimal != "," and _are_day_numbers(spec.name, low, high):
        return replace(as_codes, type=ColumnType.DATE)
    if np.isnan(low) or has_fractions(values):
        return number
    if _are_compact_dates(spec.name, parser, values, low, high):
        return replace(as_codes, type=ColumnType.DATE)
    if -9 <= low < high <= 9 and not ((values > low) & (values < high)).any():
        return _as_levels(as_codes, parser)
    rows = parser.cells.by_row(values)
    if _are_labels(spec.name, rows, low, high):
        return replace(as_codes, type=ColumnType.IDENTIFIER)
    if names.names_a_code(spec.name) or names.names_a_key(spec.name):
        return number if number.decimal else _as_levels(as_codes, parser)
    is_count = low in (0, 1) and 1 < high <= 1000 and _mean(values, parser.cells.counts) < low + 0.35 * (high - low)
    return replace(number, type=ColumnType.COUNT) if is_count else number


def _numeric_forms(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> Bools:
    """Limits count only among measurements: beside 0, 1 and 2, ">2" is one more level."""
    shapes, quantities = parser.shapes, parser.quantities
    plain = shapes.where((lambda form: number_form(form, spec.decimal)) if options.decimal else is_number)
    if not any(quantities.forms):
        return plain
    exact = parser.numbers(replace(spec, reads_limits=False))
    distinct = len(np.unique(exact[~np.isnan(exact)]))
    are_measured = bool(spec.unit) or distinct > MANY or (distinct > 1 and has_fractions(exact))
    return plain | (shapes.where(quantity_form) & np.isfinite(quantities.factors(spec.unit, are_measured)))


def has_fractions(values: Floats) -> bool:
    return any((part > np.floor(part)).any() for part in (values[:100], values))


def _mean(values: Floats, counts: Ints) -> float:
    is_known = ~np.isnan(values)
    return float(np.average(values[is_known], weights=counts[is_known]))


def _are_codes(parser: Parser) -> bool:
    """Whether the cells are digits that a number would not keep: leading zeros, or more than a float holds."""
    matches = [_DIGITS.fullmatch(form) for form in parser.shapes.forms]
    lengths = np.array([len(match[1]) if match else 0 for match in matches])
    if (parser.shapes.where(is_number) & (lengths == 0)).any():
        return False
    return lengths.max() > _EXACT_DIGITS or parser.shapes.has_leading_zero(lengths > 1)


def _are_compact_dates(name: str, parser: Parser, values: Floats, low: float, high: float) -> bool:
    if not _FIRST_COMPACT <= low <= high <= _LAST_COMPACT:
        return False
    known = np.isfinite(values).sum()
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
    known = np.sort(rows[~np.isnan(rows)])
    distinct = 1 + int(np.count_nonzero(np.diff(known)))
    if name == "column_1" and distinct < (high - low) / 2:  # a file without names may well start with a measurement
        return False
    return distinct == len(known) > 2 or is_entity(name, distinct, len(known))


def _as_levels(spec: ColumnSpec, parser: Parser) -> ColumnSpec:
    cells, missing = parser.distinct, {"", *map(level_key, spec.missing_marks)}
    if len(cells.texts) <= _FEW:
        sample = cells.texts.to_pylist()
        keys = [level_key(text) for text in sample]
        distinct = len({key.removesuffix(".") for key in set(keys) - missing})
        gaps = np.array([key in missing for key in keys], bool)
    else:
        sample, distinct, gaps = cells.sample(200), len(cells.texts), pc.binary_length(cells.texts).to_numpy() == 0
    rows = len(cells) - cells.counts[gaps].sum()
    words = mean_words(sample)
    all_differ = distinct == rows >= (3 if names.names_an_identifier(spec.name) else 8)
    mostly_differ = distinct > max(20, rows / 2) and not names.names_a_code(spec.name)
    if is_entity(spec.name, distinct, rows):
        return replace(spec, type=ColumnType.IDENTIFIER)
    if all_differ or mostly_differ or (distinct > 200 and words >= 8):
        return replace(spec, type=ColumnType.TEXT if words >= 2 else ColumnType.IDENTIFIER)
    return replace(spec, type=ColumnType.BINARY if distinct == 2 else ColumnType.CATEGORY)
