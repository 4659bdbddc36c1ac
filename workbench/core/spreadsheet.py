"""Text that a spreadsheet shows as it is, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[-+]?[\d.,]*([eE][-+]?\d+)?%?")


def inert(text: str) -> str:
    """A leading apostrophe disarms a formula. A signed number needs none."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text.strip()) else text


def delimited(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [inert(cell) if isinstance(cell, str) else cell if cell == cell else None for cell in row] for row in rows
    )
    return text.getvalue()
