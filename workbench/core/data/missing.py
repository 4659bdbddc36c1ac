"""Which texts and numbers stand for "no value". The answer depends on what else the column holds."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.levels import level_key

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
_CERTAIN_SENTINELS = (-999, -9999, -99999, -999999, -999.9, -999.25)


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


def certain_sentinel(values: Floats) -> float | None:
    """A number such as -999 that lies so far below all others that it can only mean "no value"."""
    lowest = np.fmin.reduce(values)
    if lowest not in _CERTAIN_SENTINELS:
        return None
    others = values[values > lowest]
    return float(lowest) if len(others) and others.min() >= max(lowest / 10, -others.max()) else None
