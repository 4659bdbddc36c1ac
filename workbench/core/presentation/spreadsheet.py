"""Text that a spreadsheet shows as it is, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_HARMLESS = re.compile(
    r"[-+]?[\d.,]*([eE][-+]?\d+)?%?"
    r"|-[$£€¥]? ?\d{1,3}([ \xa0\u202f'’.,]?\d{3})*([.,]\d+)?[ \xa0\u202f]?[$£€¥%]?"  # an amount
    r"|[-+/ ]+"  # a grade such as ++ or +/-
)


def inert(text: str) -> str:
    """A leading apostrophe disarms a formula. A signed number needs none, and nor do signs alone."""
    is_formula = text.lstrip(" ").startswith(_FORMULA_STARTS) and not _HARMLESS.fullmatch(text.strip())
    return f"'{text}" if is_formula else text


def delimited(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [inert(cell) if isinstance(cell, str) else cell if cell == cell else None for cell in row] for row in rows
    )
    return text.getvalue()
