"""Dates and times as people write them, with day and month settled for a whole column."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from itertools import pairwise

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.reading.values.numbers import is_number
from workbench.core.reading.values.shapes import LONGEST_FIGURE, Group, Shapes, shape_of
from workbench.core.table import SECONDS_A_DAY

_EXCEL_1970 = 25_569
_YEAR_9999 = int(np.datetime64("9998-12-31").astype(int))  # a day early, for the sake of zones
_NULL = re.compile(r"(?<!\d)(9999|0001)(?!\d)|^[0\W]+$")
CENTURY_TURNS, BIRTH_CENTURY_TURNS = 50, 30  # 49 is 2049 and 50 is 1950, but nobody is born in 2030
_OLDEST_OVER_100, _YEARS_IN_USE = 10, 3  # years; a model goes on to meet people who were born after its training
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari janner",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_ZONES: dict[str, float] = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"WET": 0, "WEST": 1, "MEZ": 1, "MESZ": 2, "SAST": 2, "MSK": 3, "IST": 5.5, "SGT": 8, "HKT": 8, "KST": 9}
_ZONES |= {"AWST": 8, "ACST": 9.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "AKST": -9, "AKDT": -8, "HST": -10}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_TIME = (
    r"(?:(?:T|:|,?\s+(?:at\s)?)(?P<hour>00?)[:.](?P<minute>00)(?:[:.](?P<second>00)(?:[.,](?P<fraction>0{1,9}))?)?"
    rf"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<zone>{'|'.join(_ZONES)})?"
    r"(?:(?P<side>[-+])(?P<zone_hour>00?):?(?P<zone_minute>00)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_DAY, _NAME, _YEAR = r"(?P<day>00?)(?:st|nd|rd|th|er)?", r"(?P<name>[^\W\d_]{3,})", r"(?P<year>0000|00)"
_GAP = r"(?:[-/.,\s]*|\sde\s)"
_PATTERNS = [
    re.compile(rf"\s*{_WEEKDAY}{day}{_TIME}\s*", re.IGNORECASE)
    for day in (
        r"(?P<year>0000)[-/.年]\s?(?P<month>00?)[-/.月]\s?(?P<day>00?)[.日]?",
        r"(?P<first>00?)(?P<mark>[-/.])\s?(?P<middle>00?)(?P=mark)\s?(?P<last>0000|00)\.?",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}[-/.\s]+{_DAY}[-/,\s]+{_YEAR}",
        rf"(?P<year>0000)[-/\s]{_NAME}[-/\s]{_DAY}",
        rf"{_NAME}[-/.\s]+(?P<year>0000)",
        rf"{_NAME}(?:-|\.-|\s?')(?P<year>00)",
        r"(?P<year>0000)-(?P<month>00)",
        r"(?P<month>00?)/(?P<year>0000)",
        r"(?P<year>0000)(?P<month>00)(?P<day>00)",
    )
]
_FIELDS = {"d": "day", "m": "month", "y": "year"}


@lru_cache(maxsize=4096)
def date_form(shape: str) -> re.Match[str] | None:
    if len(shape) > LONGEST_FIGURE:
        return None
    for pattern in _PATTERNS:
        if (match := pattern.fullmatch(shape)) and ("name" not in pattern.groupindex or _month(match["name"])):
            return match
    return None


def is_figure(text: str) -> bool:
    """Whether the text is a number or a date."""
    shape = shape_of(text)
    return is_number(shape) or ("0" in shape and bool(date_form(shape)))


def _month(name: str) -> int | None:
    plain = unicodedata.normalize("NFD", name.lower()).encode("ascii", "ignore").decode()
    months = [month for month, names in enumerate(_MONTH_NAMES, 1) if f" {plain}" in f" {names}"]
    return months[0] if len(months) == 1 and len(plain) >= 3 else None


def written_as_dates(shapes: Shapes) -> Bools:
    """For each form, whether it is a date that is no number too, as 20240131 is."""
    return shapes.where(lambda form: date_form(form) and not is_number(form))


def could_lack_years(shapes: Shapes, days: Floats) -> bool:
    """Whether Mar-23 may be the 23rd of March: the numbers could all be days, and vary more than the months."""
    fields = [form.groupdict() for form in map(date_form, shapes.forms) if form]
    if not all(each.get("year") == "00" and "day" not in each for each in fields):
        return False
    years = np.array([np.nanmin(days), np.nanmax(days)]).astype("datetime64[D]").astype("datetime64[Y]").astype(int)
    first, last = years + 1970 - 2000
    return bool(1 <= first <= last <= 31 and last - first > len({_month(each["name"]) for each in fields}))


def null_dates(shapes: Shapes, days: Floats) -> tuple[str, ...]:
    """The texts that databases write for "no date", such as 9999-12-31, 0001-01-01 and 0000-00-00."""
    strange = shapes.cells.texts.filter(~(days < _YEAR_9999) & written_as_dates(shapes)[shapes.codes])
    return tuple(sorted({text.strip() for text in strange.unique().to_pylist() if _NULL.search(text)}))


def birth_century_turn(shapes: Shapes, order: str) -> int:
    """The first two-digit year of birth that is in the 1900s, or 0 if every year is written in full.

    Nobody is born in the future. A year that could be a baby's goes with whichever years it lies closer to.
    """
    early, late = parse_dates(shapes, order, 0), parse_dates(shapes, order, 100)
    years = np.unique(early[early < late].astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 70)
    if not len(years):
        return 0
    now = date.today().year % 100
    if years[-1] <= now:
        return CENTURY_TURNS
    years = [-1, *years[: np.searchsorted(years, now, "right") + 1].tolist()]
    gaps = [(later - earlier, later) for earlier, later in pairwise(years) if later > now - _OLDEST_OVER_100]
    width, oldest = max(gaps)
    return max(now - _OLDEST_OVER_100, min(oldest - width // 2, now + _YEARS_IN_USE))


def possible_orders(shapes: Shapes, parse: Callable[[str], Floats]) -> tuple[str, ...]:
    """The orders that read the most cells and differ in their result; none if no cell needs an order."""
    open_forms = [form for shape in shapes.forms if (form := date_form(shape)) and "first" in form.re.groupindex]
    if not open_forms:
        return ()
    orders = ["dmy", "mdy"]
    if all(len(form["first"]) == len(form["last"]) == 2 for form in open_forms):
        orders.append("ymd")
    readings = {order: parse(order) for order in orders}
    read = {order: np.isfinite(days).sum() for order, days in readings.items()}
    best = [order for order in orders if read[order] == max(read.values())]
    if best[0] == "dmy" and all(form["mark"] == "." for form in open_forms):
        return ("dmy",)  # nobody writes the month first with full stops
    if len(best) == 2 and "ymd" in best and open_forms[0]["mark"] == "/":
        usual, year_first = (np.fmax.reduce(readings[order]) - np.fmin.reduce(readings[order]) for order in best)
        if not usual > 2 * year_first:  # 25/03/21 is hardly ever in 2025, unless the dates then lie much closer
            best.remove("ymd")
    first = readings[best[0]]
    return (best[0], *(order for order in best[1:] if not np.array_equal(readings[order], first, equal_nan=True)))


def parse_dates(shapes: Shapes, order: str, turn: int = CENTURY_TURNS) -> Floats:
    """Days since 1970 for each of the cells' texts, or NaN. Times are put in the column's usual zone."""
    seconds, ahead = np.full(len(shapes.codes), np.nan), np.zeros(len(shapes.codes))
    for group in shapes.groups(shapes.where(date_form)):
        seconds[group.places], ahead[group.places] = _parse_group(group, order or "dmy", turn)
    if ahead.any() and len(zones := ahead[~np.isnan(seconds)]):
        seconds += 60 * (np.quantile(zones, 0.5, method="lower") - ahead)
    seconds /= SECONDS_A_DAY
    return seconds


def from_excel(serials: Floats) -> Floats:
    """A spreadsheet counts days from 1900; dates from 1910 to 2199 are believed."""
    return np.where((serials >= 3654) & (serials < 109_575), serials - _EXCEL_1970, np.nan)


def _parse_group(group: Group, order: str, turn: int) -> tuple[Floats, Ints | int]:
    """Seconds since 1970 as written, and the minutes that their zone is ahead of UTC."""
    form = date_form(group.form)
    assert form
    written = {name: text for name, text in form.groupdict().items() if text}
    spans = {name: form.span(name) for name, text in written.items() if text.isdigit()}
    if "first" in spans:
        spans |= {_FIELDS[key]: spans.pop(name) for key, name in zip(order, ("first", "middle", "last"), strict=True)}
    field = {name: group.digits(*span) for name, span in spans.items()}
    year, day = field["year"], field.get("day", 1)
    month = np.asarray(_month(written["name"]) if "name" in written else field["month"])
    if spans["year"][1] - spans["year"][0] <= 2:
        year = year + np.where(year < turn, 2000, 1900)
    months = 12 * (year - 1970) + month - 1
    days = _first_day(months) + day - 1
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (days < _first_day(months + 1))
    if "hour" not in field:
        return np.where(valid, days * SECONDS_A_DAY, np.nan), 0
    hour, minute, second = field["hour"], field["minute"], field.get("second", 0)
    valid &= (hour <= 24) & (minute < 60) & (second <= 60)
    if "half" in written:
        hour = hour % 12 + 12 * (written["half"].lower() == "p")
    ahead = (60 * field.get("zone_hour", 0) + field.get("zone_minute", 0)) * (-1 if written.get("side") == "-" else 1)
    ahead += round(60 * _ZONES[written.get("zone", "Z").upper()])
    fraction = field.get("fraction", 0) / 10 ** len(written.get("fraction", ""))
    return np.where(valid, days * SECONDS_A_DAY + 3600 * hour + 60 * minute + second + fraction, np.nan), ahead


def _first_day(months: Ints) -> Ints:
    first = months.min()
    starts = np.arange(first, months.max() + 1).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return starts.take(months - first)
