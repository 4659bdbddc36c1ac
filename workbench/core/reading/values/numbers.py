"""Numbers as people write them, in one format for a whole column."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.base import Floats
from workbench.core.reading.values.shapes import LONGEST_FIGURE, Group, Shapes, shape_of
from workbench.core.table import Cells

_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢-¥₠-₿￥円元]|kr\.?|zł|Kč|Fr\.|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|INR|BRL|CNY"
    # The rest could also start a code, such as TL09 or room R 101.
    r"|(?:HUF|RON|TRY|RUB|UAH|MXN|ZAR|HKD|SGD|KRW|AED)(?!\d)|(?:Ft|lei|TL|руб\.?|грн\.?|лв\.?)(?!\s*\d)"
    r"|Rp?(?=\s[\d\s]*[.,]\d\d)|Rp(?=\d+\.\d{3}))"
)
_MINUS = "-−–"
_NUMBER = re.compile(
    rf"""(?:=?"|')?\s*(?P<before>(?:[{_MINUS}+(]\s*)?(?:{_CURRENCY}\s*(?:[{_MINUS}+(]\s*)?)?)
    (?P<body>[.,]?0(?:[0.,'’_\s]*0)?[.,]?)(?P<exponent>[eE][-+]?0{{1,3}})?
    (?P<after>\s*[-)]?\s*(?:%|{_CURRENCY})?\s*[-)]?)"?""",
    re.VERBOSE,
)
_NO_CENTS = re.compile(rf"(?<=0[.,])[{_MINUS}—]{{1,2}}")  # as in the price 120,-
_ACCOUNTANTS_ZERO = re.compile(rf"{_CURRENCY}\s*-|-\s*{_CURRENCY}")
_WITH_COMMA = re.compile(r"\s*-?(\d+,(\d\d?|\d{4,})|(\d{1,3}(\.\d{3})+|0),\d+)\s*")
_BODIES = {
    decimal: re.compile(rf"(?:0*|0{{1,3}}([{other}'’\s])(?:00\1)*(?:000\1)*000)(?:[{decimal}](?P<fraction>0*))?")
    for decimal, other in (".,", ",.")
}
_PLAIN = re.compile(r"-?0+(\.0+)?([eE][-+]?0+)?")  # Arrow reads these as they stand


class NumberForm(NamedTuple):
    sign: int
    places: int  # the digits, read as one whole number, are divided by ten to this power


@lru_cache(maxsize=4096)
def number_form(shape: str, decimal: str) -> NumberForm | None:
    if len(shape) > LONGEST_FIGURE:
        return None
    if _ACCOUNTANTS_ZERO.fullmatch(shape.strip()):
        return NumberForm(1, 0)
    match = _NUMBER.fullmatch(_NO_CENTS.sub("", shape.strip()))
    body = match and _BODIES[decimal].fullmatch(match["body"])
    if not match or not body:
        return None
    around = match["before"] + match["after"]
    negatives = sum(around.count(mark) for mark in _MINUS + "(")
    if negatives > 1 or around.count("(") != around.count(")"):
        return None
    places = len(body["fraction"] or "") + 2 * ("%" in around)
    return NumberForm(-1 if negatives else 1, places)


def is_number(shape: str) -> bool:
    return bool(number_form(shape, ".") or number_form(shape, ","))


def reads_as_number(text: str) -> bool:
    return is_number(shape_of(text))


def with_points(cells: Sequence[object]) -> Sequence[object]:
    """A text such as 2,5 among true numbers gets a point, or it would make their own points read as thousands marks."""
    if not any(isinstance(cell, float) and cell % 1 > 0 for cell in cells):
        return cells
    return [
        cell.replace(".", "").replace(",", ".") if isinstance(cell, str) and _WITH_COMMA.fullmatch(cell) else cell
        for cell in cells
    ]


def currencies(text: str) -> list[str]:
    return [] if text.isascii() and not re.search("[$A-Zkl]", text) else sorted(set(re.findall(_CURRENCY, text)))


def find_decimal(shapes: Shapes) -> str | None:
    """The decimal mark that the cells prove: "" if none has a mark, and None if all could be read both ways."""
    proves, suggests = np.full((2, len(shapes.forms)), "")
    for index, shape in enumerate(shapes.forms):
        point, comma = number_form(shape, "."), number_form(shape, ",")
        if point and comma and point != comma:
            suggests[index] = "." if point.places > comma.places else ","
        elif point != comma:
            proves[index] = "." if point else ","
    votes = {mark: proves == mark for mark in ".," if mark in proves}
    # 0,435 cannot be four hundred and thirty-five.
    votes = votes or {mark: suggests == mark for mark in ".," if shapes.has_leading_zero(suggests == mark)}
    if not votes:
        return None if any(suggests) else ""
    return max(votes, key=lambda mark: shapes.counts[votes[mark]].sum())


def parse_numbers(shapes: Shapes, decimal: str) -> Floats:
    """The value of each of the cells' texts, or NaN."""
    readable = shapes.where(lambda shape: number_form(shape, decimal))
    plain = readable & shapes.where(lambda shape: _PLAIN.fullmatch(shape) and (decimal == "." or "." not in shape))
    texts = shapes.cells.texts if plain.all() else pc.if_else(plain[shapes.codes], shapes.cells.texts, None)
    values = texts.cast(pa.float64()).to_numpy(zero_copy_only=False) + 0.0  # no minus zero
    for group in shapes.groups(readable & ~plain):
        values[group.places] = _parse_group(group, decimal) + 0.0
    values[np.isinf(values)] = np.nan
    return values


def _parse_group(group: Group, decimal: str) -> Floats | float:
    """Writes the digits again with nothing but an exponent, so that 7.3% is exactly 0.073."""
    shape, form = group.form.encode(), number_form(group.form, decimal)
    assert form
    if b"0" not in shape:
        return 0.0
    exponent = re.search(rb"(?<=[0.,])[eE]([-+]?)(0+)", shape)
    digits = [place for place in range(exponent.start() if exponent else len(shape)) if shape[place] == ord("0")]
    power = np.full(len(group.places), -form.places)
    if exponent:
        written = _strings(group.characters[:, slice(*exponent.span(2))]).cast(pa.int64()).to_numpy()
        power += -written if exponent[1] == b"-" else written
    texts = pc.binary_join_element_wise(_strings(group.characters[:, digits]), pa.array(power).cast(pa.string()), "e")
    return form.sign * texts.cast(pa.float64()).to_numpy()


def _strings(characters: np.ndarray) -> pa.StringArray:
    return pa.array(np.ascontiguousarray(characters).view(f"S{characters.shape[1]}").ravel(), pa.string())


def guess_numbers(cells: Cells) -> Floats:
    """Each row's number or NaN, by the decimal mark that the cells prove or else by a point."""
    shapes = Shapes.of(cells)
    return cells.by_row(parse_numbers(shapes, find_decimal(shapes) or "."))
