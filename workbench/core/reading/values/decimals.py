"""Whether 1,234 is a thousand or about one, where its own column does not say."""

import re
from collections.abc import Iterable

from workbench.core.reading.values.numbers import currencies
from workbench.core.table import Column, cells_of

_COULD_BE_CODES = re.compile(r"\s*([1-9]\d?([.,][1-9]\d?)*)?\s*")
_FEW = 20


def proven_decimals(columns: Iterable[Column], separator: str) -> set[str]:
    """The decimal marks that the file is known to use. A column's own guess is no proof for another."""
    usual = {",": ".", " ": ".", ";": ","}.get(separator)
    return {
        column.spec.decimal
        for column in columns
        if column.type.is_numeric and column.spec.decimal and not column.spec.unsettled
        if column.spec.decimal == usual or not _could_be_codes(column)
    }


def _could_be_codes(column: Column) -> bool:
    """A few cells such as 1,5 among whole numbers may be lists of choices, and 1.2 a section."""
    if column.cells is None or len(column.cells.texts) > _FEW:
        return False
    texts = [text for text in column.cells.texts.to_pylist() if any(map(str.isdigit, text))]
    return all(map(_COULD_BE_CODES.fullmatch, texts)) and any(text.strip().isdigit() for text in texts)


def implied_decimal(column: Column, proven: set[str], separator: str) -> str | None:
    """The mark of the file's other columns. Failing those, a comma-separated file has decimal points, unless a price
    would then have three decimals."""
    if len(proven) == 1:
        return next(iter(proven))
    if separator in ", " and not any("." in text and currencies(text) for text in cells_of(column).sample(100)):
        return "."
    return None
