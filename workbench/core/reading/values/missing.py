"""Which texts and numbers stand for "no value". The answer depends on what else the column holds."""

import re
from collections.abc import Iterable
from itertools import takewhile
from string import ascii_lowercase

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.table import level_key

_ERRORS = {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"}
_ERRORS |= {"#nv", "#wert!", "#zahl!", "#bezug!", "#n/b", "#nul!", "#valeur!", "#nom?", "#nombre!", "#valore!"}
_ERRORS |= {"#n/d", "#valor!", "#¡div/0!", "#¡valor!", "#¡ref!", "#¡num!", "#¿nombre?", "#н/д", "#дел/0!", "#знач!"}
_ALWAYS = {"", "?", "n/a", "n.a.", "nan", "null", "<na>", "nat", "\\n", "(null)", "(blank)", ".", *_ERRORS}
_DASHES = {"-", "--", "---", "–", "—"}
_AMONG_NUMBERS = {"na", "none", "nil", "missing", "unknown", "..", "...", "*", "n.d.", "nd", "k.a.", "not available"}
_AMONG_NUMBERS |= {"inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞", "-nan", *_DASHES, *_ALWAYS}
_AMONG_NUMBERS |= {f".{letter}" for letter in ascii_lowercase + "_"}  # Stata and SAS
_REGION_NAME = re.compile("country|region|continent|nation|market|territory|geo|iso", re.IGNORECASE)
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "ASIA", "EUR", "ROW"}
_CODE = re.compile(r"-[1789]|-?(9+[6-9]|8{2,}|7{2,}|6{3,})(\.9+)?|-999\.25")
_MOST_CODES = 4  # at one end, such as 996 to 999


def is_mark(text: str) -> bool:
    """Whether the text means "no value" among numbers or dates."""
    return level_key(text) in _AMONG_NUMBERS


def marks_among_levels(name: str, texts: Iterable[str]) -> tuple[str, ...]:
    texts = {text.strip() for text in texts}
    marks = {text for text in texts if text.casefold() in _ALWAYS}
    doubtful = {text for text in texts if text in _DASHES or text.casefold() == "na"}
    values = texts - marks - doubtful
    if "+" not in values and len(values) != 1:  # beside a lone "x" or a plus, a dash says no
        marks |= doubtful & _DASHES
    if not _are_codes(name, values):
        marks |= doubtful & {"NA", "na"}
    return tuple(sorted(marks - {""}))


def _are_codes(name: str, values: set[str]) -> bool:
    """Whether NA could be Namibia or North America here."""
    codes = [value for value in values if 2 <= len(value) <= 5 and value.isalpha() and value.isupper()]
    if not codes or len(codes) < 0.8 * len(values) or values & {"YES", "TRUE", "MALE", "LOW", "HIGH", "POS"}:
        return False
    are_countries = sum(len(code) == 2 for code in codes) >= 2 and values not in ({"SI", "NO"}, {"JA", "NO"})
    return bool(_REGION_NAME.search(name) or values & _REGIONS) or are_countries


def is_missing_code(value: float) -> bool:
    """Whether the number is one that surveys and databases write for "no value", such as 998 or -1."""
    return bool(_CODE.fullmatch(f"{value:.15g}"))


def missing_codes(values: Floats, rows: Ints | None = None) -> list[float]:
    """Such numbers, where they lie so far outside the column's other values that they cannot be among them.

    `rows` is how many rows hold each value, if not one.
    """
    if not any(is_missing_code(end(values)) for end in (np.fmin.reduce, np.fmax.reduce)):
        return []
    is_known = ~np.isnan(values)
    distinct, counts = np.unique(values[is_known], return_counts=True)
    if rows is not None and rows.max() > 1:
        counts = np.bincount(np.searchsorted(distinct, values[is_known]), rows[is_known])
    lows = len(list(takewhile(is_missing_code, distinct[distinct < 0][:_MOST_CODES])))
    highs = len(list(takewhile(is_missing_code, distinct[distinct > 0][::-1][:_MOST_CODES])))
    if distinct[-1] == 77:  # a code only beside 88 or 99
        highs = 0
    # An age of 99 may stand next to the code 999, so ever fewer of the outermost are tried.
    for high in range(highs, -1, -1):
        stop = len(distinct) - high
        if not high or (stop - lows > 1 and _are_far_above(distinct[lows:], counts[lows:], stop - lows)):
            break
    for low in range(lows, -1, -1):
        if not low or (stop - low > 1 and _are_far_below(distinct[:stop], counts[:stop], low)):
            break
    return [*distinct[:low].tolist(), *distinct[stop:].tolist()]


def _are_far_above(distinct: Floats, counts: Ints, first: int) -> bool:
    rest, held = distinct[:first], counts[:first]
    if held.sum() < 10 or (held[rest % 10 == 9].sum() > held.sum() / 2):  # prices end in 9 too
        return False
    ratio = distinct[first] / np.abs(rest).max()
    median = rest[np.searchsorted(np.cumsum(held), held.sum() / 2)]
    # Amounts with a long tail make leaps of their own, and are often capped at a run of nines.
    has_long_tail = rest[-1] > 5 * abs(median)
    return bool(ratio > (2 if not has_long_tail else 3 if counts[first:].sum() > 1 else 8))


def _are_far_below(distinct: Floats, counts: Ints, first: int) -> bool:
    code, rest, held = distinct[first - 1], distinct[first:], counts[first:]
    if rest[0] < 0:
        return bool(code <= -99 and rest[0] >= max(code / 10, -3 * rest[-1]))
    if code < -1:
        return bool(code <= -77 or (held.sum() >= 10 and counts[:first].sum() > 1))
    # -1 is also a step on a short scale, or a class. As a code it is a crowd below a long one.
    return bool(rest[-1] > 30 and counts[first - 1] > 2 * held[rest < 1].sum() + 4)
