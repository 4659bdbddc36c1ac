"""Clock times and durations, as numbers of hours or minutes."""

import re
from functools import lru_cache

import numpy as np

from workbench.core.base import Floats
from workbench.core.reading.values.shapes import LONGEST_FIGURE, Group, Shapes
from workbench.core.table import names

SECONDS = {"s": 1, "min": 60, "h": 3600}
_FRACTION = r"(?:[.,](?P<fraction>0{1,9}))?"
_DAYS = r"(?:(?P<days>0{1,5})\s?d(?:ays?)?,?\s*)?"
_PATTERNS = [
    re.compile(rf"\s*{pattern}\s*", re.IGNORECASE)
    for pattern in (
        r"(?P<hours>00?)(?:[:.](?P<minutes>00)(?::(?P<seconds>00))?)?\s?(?P<half>[ap])\.?m\.?",
        rf"{_DAYS}(?P<hours>0{{1,5}}):(?P<minutes>00):(?P<seconds>00){_FRACTION}",
        rf"(?P<minutes>00?):(?P<seconds>00)(?=[.,]){_FRACTION}",
        r"(?P<first>0{1,4}):(?P<second>00)(?:\s?(?:h|uhr))?",
        r"(?P<hours>00?)h(?P<minutes>00)",
        # Two parts at least, as in 1h 30m: one alone is a number with a unit.
        rf"(?=P.*0|.*0\D+0)P?{_DAYS}T?(?:(?P<hours>0{{1,5}})\s?h(?:ou)?r?s?,?\s*)?"
        rf"(?:(?P<minutes>0{{1,5}})\s?m(?:in(?:ute)?s?)?,?\s*)?(?:(?P<seconds>0{{1,5}})\s?s(?:ec(?:ond)?s?)?)?",
    )
]


@lru_cache(maxsize=4096)
def time_form(shape: str) -> re.Match[str] | None:
    if len(shape) > LONGEST_FIGURE:
        return None
    return next(filter(None, (pattern.fullmatch(shape) for pattern in _PATTERNS)), None)


def time_unit(name: str, shapes: Shapes) -> str:
    """Hours for times of day, and minutes for lengths of time. In minutes, 1:30 is a minute and a half."""
    forms = [form for form in map(time_form, shapes.forms) if form]
    if all(form.re is _PATTERNS[0] or "first" in form.re.groupindex for form in forms):
        return "h"
    hours = parse_times(shapes, "h")
    is_length = names.names_a_duration(name) or not 1 <= np.fmax.reduce(hours) <= 24
    return "min" if is_length or any(form.re in (_PATTERNS[2], _PATTERNS[-1]) for form in forms) else "h"


def parse_times(shapes: Shapes, unit: str) -> Floats:
    """The value of each of the cells' texts, or NaN. A time of day is counted from midnight."""
    seconds = np.full(len(shapes.codes), np.nan)
    for group in shapes.groups(shapes.where(time_form)):
        seconds[group.places] = _seconds(group, unit)
    return seconds / SECONDS[unit]


def _seconds(group: Group, unit: str) -> Floats:
    form = time_form(group.form)
    assert form
    written = {name: text for name, text in form.groupdict().items() if text}
    field = {name: group.digits(*form.span(name)) for name, text in written.items() if text.isdigit()}
    if "first" in field:
        field = dict(zip(("hours", "minutes") if unit == "h" else ("minutes", "seconds"), field.values(), strict=True))
    if "half" in written:
        hours = field["hours"]
        field["hours"] = np.where(hours <= 12, hours % 12 + (12 if written["half"] in "pP" else 0), np.nan)
    sizes = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
    sizes["fraction"] = 10 ** -len(written.get("fraction", ""))
    seconds = sum(field[name] * sizes[name] for name in field)
    for name in {*list(field)[1:]} & {"minutes", "seconds"}:  # 1:80 is a ratio
        seconds = np.where(field[name] < 60, seconds, np.nan)
    return np.asarray(seconds)
