"""Proposes how a column is read: its type, missing marks, decimal mark and date order."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data import names
from workbench.core.data.building import Parser
from workbench.core.data.cells import Cells, as_matrix, slices, spread
from workbench.core.data.dates import date_form, parse_dates, possible_orders
from workbench.core.data.header import is_figure
from workbench.core.data.levels import level_key
from workbench.core.data.missing import certain_sentinel, is_mark, marks_among_levels
from workbench.core.data.numbers import find_decimal, is_number, number_form
from workbench.core.data.options import ReadOptions
from workbench.core.data.roles import is_entity
from workbench.core.data.shapes import ZERO, shape_of
from workbench.core.data.table import ColumnSpec, ColumnType

_FEW = 2000  # distinct texts that are cheap to look at one by one
_LONGEST_MARK = 12
_EXACT_DIGITS = 15
_DIGITS = re.compile(r"""\s*(?:="|')?(0+)"?\s*""")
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
        return replace(spec, decimal="." if decimal is None else decimal, unsettled=(".", ",") * (decimal is None))
    if spec.type is ColumnType.DATE and (orders := possible_orders(parser.shapes)):
        orders = (options.date_order,) if options.date_order in orders else orders
        return replace(spec, date_order=orders[0], unsettled=orders * (len(orders) > 1))
    return replace(spec, unsettled=())


def find_marks(spec: ColumnSpec, parser: Parser) -> tuple[str, ...]:
    """The texts in the column that mean "no value" in a column of the spec's type."""
    if not spec.type.has_levels:
        return tuple(sorted({form.strip() for form in parser.shapes.forms if is_mark(form)} - {""}))
    cells = parser.distinct
    texts = cells.texts if len(cells.texts) <= _FEW else _short_words(cells)
    return marks_among_levels(spec.name, cells.decode(texts))


def _short_words(cells: Cells) -> np.ndarray:
    """The few texts that could be marks, since they are short and have no digit, and a sample of the rest."""
    words = (as_matrix(cells.texts) - ZERO < 10).view(np.uint64)
    is_word = np.logical_and.reduce([word == 0 for word in words.T])
    texts = cells.texts[is_word]
    return np.concatenate([texts[np.strings.str_len(texts) <= _LONGEST_MARK], spread(cells.texts, 20)])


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
    written = [bool(date_form(form)) and not is_number(form) for form in shapes.forms]
    if not any(written) or 2 * shapes.counts[written].sum() < shapes.counts[list(map(is_number, shapes.forms))].sum():
        return None
    if not _reads_as(spec, parser, lambda form: date_form(form) or is_number(form)):
        return None
    spec = with_format(replace(spec, type=ColumnType.DATE), parser, options)
    real = np.isfinite(parse_dates(shapes, spec.date_order or "dmy")[np.array(written)[shapes.codes]])
    return _with_marks(spec, find_marks(spec, parser)) if real.mean() >= 0.8 else None


def _as_number(spec: ColumnSpec, parser: Parser, options: ReadOptions) -> ColumnSpec | None:
    number = with_format(replace(spec, type=ColumnType.NUMBER), parser, options)
    if not _reads_as(spec, parser, is_number if not options.decimal else lambda f: number_form(f, number.decimal)):
        return None
    number = _with_marks(number, find_marks(number, parser))
    as_codes = replace(spec, missing_marks=number.missing_marks)
    if _are_codes(parser):
        return _as_levels(as_codes, parser)
    if (sentinel := certain_sentinel(parser.numbers(number.decimal))) is not None:
        number = _with_marks(number, (f"{sentinel:g}",))
    values = parser.numbers(number.decimal, number.missing_marks)
    known = values[:0] if has_fractions(values) else values[~np.isnan(values)]
    if not len(known):
        return number
    as_codes = replace(spec, missing_marks=number.missing_marks)
    if _are_plain_dates(spec.name, parser, known):
        return replace(as_codes, type=ColumnType.DATE)
    if _are_labels(spec.name, parser, values):
        return replace(as_codes, type=ColumnType.IDENTIFIER)
    low, high = known.min(), known.max()
    is_pair = -9 <= low < high <= 9 and ((known == low) | (known == high)).all()
    if is_pair or names.names_a_code(spec.name) or names.names_a_key(spec.name):
        return _as_levels(as_codes, parser) if number.decimal == "" or is_pair else number
    weights = parser.cells.counts[~np.isnan(values)] if low in (0, 1) and 1 < high <= 1000 else None
    is_count = weights is not None and np.average(known, weights=weights) < low + 0.35 * (high - low)
    return replace(number, type=ColumnType.COUNT) if is_count else number


def has_fractions(values: Floats) -> bool:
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
    return any(n > _EXACT_DIGITS or (n > 1 and shapes.has_leading_zero(index)) for index, n in lengths.items())


def _are_plain_dates(name: str, parser: Parser, known: Floats) -> bool:
    """Such as 20240131, or a spreadsheet's day numbers under a name that says so."""
    if known.min() >= 19_000_101 and known.max() <= 21_001_231 and (names.names_a_date(name) or len(known) > 40):
        return bool(np.isfinite(parse_dates(parser.shapes, "ymd")).sum() == len(known))
    return names.names_a_date(name) and bool(known.min() >= 5000 and 20_000 <= known.max() <= 70_000)


def _are_labels(name: str, parser: Parser, values: Floats) -> bool:
    """Whether whole numbers only name or number the rows."""
    cells = parser.cells
    if len(values) == len(cells) >= 20:
        rows = cells.by_row(values)
        if rows[0] in (0, 1) and rows[-1] == rows[0] + len(rows) - 1 and (np.diff(rows) == 1).all():
            return True
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_named = names.names_an_identifier(name) or names.is_index_name(name)
    if not is_named and not (low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}") and len(cells) >= 50):
        return False
    rows = cells.by_row(values)
    known = np.sort(rows[~np.isnan(rows)])
    distinct = 1 + int(np.count_nonzero(np.diff(known)))
    if name == "column_1" and distinct < (high - low) / 2:  # a file without names may well start with a measurement
        return False
    return distinct == len(known) > 2 or is_entity(name, distinct, len(known))


def _as_levels(spec: ColumnSpec, parser: Parser) -> ColumnSpec:
    cells, missing = parser.distinct, {"", *map(level_key, spec.missing_marks)}
    sample = cells.decode(cells.texts if len(cells.texts) <= _FEW else spread(cells.texts, 200))
    distinct, rows = len(cells.texts), len(cells) - cells.counts[cells.texts == b""].sum()
    if distinct <= _FEW:
        keys = [level_key(text) for text in sample]
        distinct, rows = (
            len({key.removesuffix(".") for key in set(keys) - missing}),
            cells.counts[[key not in missing for key in keys]].sum(),
        )
    words = np.mean([len(text.split()) for text in sample])
    all_differ = distinct == rows >= (3 if names.names_an_identifier(spec.name) else 8)
    mostly_differ = distinct > max(20, rows / 2) and not names.names_a_code(spec.name)
    if is_entity(spec.name, distinct, rows):
        return replace(spec, type=ColumnType.IDENTIFIER)
    if all_differ or mostly_differ or (distinct > 200 and words >= 8):
        return replace(spec, type=ColumnType.TEXT if words >= 2 else ColumnType.IDENTIFIER)
    return replace(spec, type=ColumnType.BINARY if distinct == 2 else ColumnType.CATEGORY)
