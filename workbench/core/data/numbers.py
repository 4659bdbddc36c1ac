"""Numbers as people write them, in one format for a whole column."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.core.base.arrays import Floats, Ints
from workbench.core.data.packing import as_matrix, slices
from workbench.core.data.shapes import ZERO, Shapes, shape_of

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
_EXACT_DIGITS, _WORD_DIGITS, _EXACT_POWER = 15, 19, 22


class NumberForm(NamedTuple):
    sign: int
    places: int  # the digits, read as one whole number, are divided by ten to this power
    digits: int
    exponent: bool


@lru_cache(maxsize=4096)
def number_form(shape: str, decimal: str) -> NumberForm | None:
    if _ACCOUNTANTS_ZERO.fullmatch(shape.strip()):
        return NumberForm(1, 0, 0, False)
    match = _NUMBER.fullmatch(_NO_CENTS.sub("", shape.strip()))
    body = match and _BODIES[decimal].fullmatch(match["body"])
    if not match or not body:
        return None
    around = match["before"] + match["after"]
    negatives = sum(around.count(mark) for mark in _MINUS + "(")
    if negatives > 1 or around.count("(") != around.count(")"):
        return None
    places = len(body["fraction"] or "") + 2 * ("%" in around)
    return NumberForm(-1 if negatives else 1, places, match["body"].count("0"), bool(match["exponent"]))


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
    votes: dict[str, list[int]] = {}
    doubtful = []
    for index, shape in enumerate(shapes.forms):
        point, comma = number_form(shape, "."), number_form(shape, ",")
        if point and comma and point != comma:
            doubtful.append((index, "." if point.places > comma.places else ","))
        elif point != comma:
            votes.setdefault("." if point else ",", []).append(index)
    if not votes:
        for index, mark in doubtful:  # 0,435 cannot be four hundred and thirty-five
            if shapes.has_leading_zero([index]):
                votes.setdefault(mark, []).append(index)
    if len(votes) == 2:
        return max(".,", key=lambda mark: shapes.counts[votes[mark]].sum())
    return next(iter(votes), None if doubtful else "")


def parse_numbers(shapes: Shapes, decimal: str) -> Floats:
    """The value of each of the cells' texts, or NaN."""
    forms = [number_form(shape, decimal) for shape in shapes.forms]
    unusual = [bool(f and (f.exponent or f.digits > _WORD_DIGITS or f.places > _EXACT_POWER)) for f in forms]
    divisors = np.array([form.sign * 10.0**form.places if form else np.nan for form in forms])
    is_long = any(form and form.digits > _EXACT_DIGITS for form in forms)
    values = np.empty(len(shapes.codes))
    for part in slices(len(values)):
        whole, divisor = _all_digits(shapes.cells.texts[part]), divisors.take(shapes.codes[part])
        values[part] = _divide_exactly(whole, divisor) if is_long else whole.view(np.int64) / divisor
    for index, places in shapes.members_of(np.array(unusual, bool)).items():
        values[places] = _parse_unusual(shapes.cells.texts[places], shapes.forms[index], decimal)
    values += 0.0  # no minus zero
    return values


def _all_digits(texts: np.ndarray) -> Ints:
    """The digits of each text as one number. Neighbours are joined in pairs, then fours, then eights."""
    value = as_matrix(texts) - ZERO
    is_digit = (value < 10).view(np.uint8)
    value *= is_digit
    scale = is_digit * np.uint8(9) + np.uint8(1)
    for size in (2, 4, 8):
        value, scale = value.view(f"<u{size}"), scale.view(f"<u{size}")
        half, low = 4 * size, (1 << 4 * size) - 1
        later_scale = scale >> half
        value, scale = (value & low) * later_scale + (value >> half), (scale & low) * later_scale
    whole = value[:, 0].copy()
    for word in range(1, value.shape[1]):
        whole *= scale[:, word]
        whole += value[:, word]
    return whole


def _divide_exactly(whole: Ints, divisor: Floats) -> Floats:
    """The nearest float to a quotient whose dividend has more digits than a float holds (Dekker's product)."""
    low = whole & np.uint64(0x7FF)
    high = (whole - low).astype(float)
    quotient = whole.astype(float) / divisor
    product = quotient * divisor
    (a, b), (c, d) = _halves(quotient), _halves(divisor)
    lost = ((a * c - product) + a * d + b * c) + b * d
    return quotient + (((high - product) + low.view(np.int64)) - lost) / divisor


def _halves(values: Floats) -> tuple[Floats, Floats]:
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _parse_unusual(texts: np.ndarray, written: str, decimal: str) -> Floats:
    shape, form = written.encode(), number_form(written, decimal)
    assert form
    first, last = shape.index(b"0"), shape.rindex(b"0")
    first -= shape[first - 1 : first] == decimal.encode()
    kept = [place for place in range(first, last + 1) if shape[place] in b"0eE+-" + decimal.encode()]
    characters = np.ascontiguousarray(as_matrix(texts)[:, kept])
    characters[characters == ord(decimal)] = ord(".")
    plain = characters.view(f"S{len(kept)}").ravel()
    with np.errstate(over="ignore"):
        values = np.concatenate([plain[part].astype(float) for part in slices(len(plain))])
    return np.where(np.isinf(values), np.nan, values * form.sign / (100 if b"%" in shape else 1))
