"""What the text of a column means: numbers, dates, levels and marks for no value."""

from workbench.core.reading.values.dates import is_figure
from workbench.core.reading.values.decimals import implied_decimal, proven_decimals
from workbench.core.reading.values.inference import (
    find_marks,
    has_fractions,
    propose_spec,
    with_format,
    with_marks,
    with_type,
)
from workbench.core.reading.values.missing import is_mark, marks_among_levels, missing_codes
from workbench.core.reading.values.numbers import currencies, guess_numbers, reads_as_number, with_points
from workbench.core.reading.values.parser import Parser, without_marks

__all__ = [
    "Parser",
    "currencies",
    "find_marks",
    "guess_numbers",
    "has_fractions",
    "implied_decimal",
    "is_figure",
    "is_mark",
    "marks_among_levels",
    "missing_codes",
    "propose_spec",
    "proven_decimals",
    "reads_as_number",
    "with_format",
    "with_marks",
    "with_points",
    "with_type",
    "without_marks",
]
