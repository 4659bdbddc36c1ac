"""Finding the column that says when each case happened."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.base import Floats
from workbench.core.table import names
from workbench.core.table.ordering import in_order
from workbench.core.table.spec import ColumnType
from workbench.core.table.table import Column

_MOST_UNDATED = 0.2
_LIFETIME = 25 * 365  # dates that span more days than these are births, unless their name says otherwise
_YEARS = 1900, 2100
_PERIOD = re.compile(r"((?:19|20)\d\d)[-_/ ]?[qmwh]?(\d\d?)|[qmwh](\d\d?)[-_/ ]?((?:19|20)\d\d)", re.IGNORECASE)
_MONTHS = (
    "jan|ene|gen", "feb|fév|fev", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|mai|mei|mag", "jun|juin|giu",
    "jul|juil|lug", "aug|aoû|aou|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|dez|déc|dic",
)  # fmt: skip


def find_event_time(columns: Sequence[Column], entity: Column | None) -> Column | None:
    """A date, a period such as 202401, or a year that has a month beside it."""
    found = [each for each in columns if not names.names_no_event(each.name) and _orders_cases(each, columns)]

    def rank(column: Column) -> tuple[bool, bool, bool]:
        return _is_fixed_for(entity, column), not names.names_an_event(column.name), column.type is not ColumnType.DATE

    chosen = min(found, key=rank, default=None)
    return chosen and (_in_order(chosen) if chosen.type.has_levels else chosen)


def could_date_cases(dates: Column) -> bool:
    """Whether the dates are neither births, nor such as follow from the outcome, nor mostly absent."""
    known = dates.values[~dates.missing]
    if names.names_no_event(dates.name) or 2 * len(known) <= len(dates.values):
        return False
    span = np.ptp(np.quantile(known[:: 1 + len(known) // 10_000], [0.01, 0.99]))
    return bool(span > 0 and (span < _LIFETIME or names.names_an_event(dates.name)))


def moments(time: Column, columns: Sequence[Column]) -> Floats:
    """What orders the rows, with NaN for none. A year is counted in months, if it has them."""
    order = np.where(time.missing, np.nan, time.values)
    month = month_of(time, columns)
    return order if month is None else 12 * order + np.nan_to_num(_month_numbers(month), nan=1)


def month_of(year: Column, columns: Sequence[Column]) -> Column | None:
    """The column that holds the months of this one's years, as order_month does for order_year."""
    subject = names.subject_of(year.name, "year")
    if subject is None or not year.type.is_numeric or not _all_within(year.values, *_YEARS):
        return None
    named = (each for each in columns if names.subject_of(each.name, "month") == subject)
    return next((each for each in named if _all_within(_month_numbers(each), 1, 12)), None)


def _orders_cases(column: Column, columns: Sequence[Column]) -> bool:
    if not (column.type is ColumnType.DATE or month_of(column, columns) or _holds_periods(column)):
        return False
    order = moments(column, columns)
    known = order[~np.isnan(order)]
    if len(known) < (1 - _MOST_UNDATED) * len(order) or not np.ptp(known):
        return False
    return column.type is not ColumnType.DATE or could_date_cases(column)


def _holds_periods(column: Column) -> bool:
    is_named = names.names_a_period(column.name)
    if column.type.is_categorical:
        levels = column.levels
        return len(levels) > 2 and all(_PERIOD.fullmatch(each) and (is_named or not each.isdigit()) for each in levels)
    limits = 100 * _YEARS[0], 100 * _YEARS[1]
    if not column.type.is_numeric or not all(
        _all_within(each, *limits) for each in (column.values[:1000], column.values)
    ):
        return False
    periods = np.unique(column.values[~column.missing])
    if is_named:  # which may be weeks
        return _all_within(periods % 100, 1, 53)
    return len(periods) >= 6 and _all_within(periods % 100, 1, 12) and np.ptp(periods // 100) < len(periods) / 3


def _all_within(values: Floats, low: int, high: int) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and low <= known.min() and known.max() <= high and (known == np.floor(known)).all())


def _month_numbers(column: Column) -> Floats:
    if not column.type.has_levels:
        return column.values

    def number(level: str) -> int:
        named = (place for place, starts in enumerate(_MONTHS, 1) if re.match(starts, level.casefold()))
        return int(level) if level.isdecimal() else next(named, 0)

    if not column.type.is_categorical:
        return np.zeros(1)
    return np.array([*map(number, column.levels), np.nan])[column.values]


def _in_order(column: Column) -> Column:
    """Periods such as Q3 2024, as an ordered column."""

    def when(level: str) -> tuple[int, int]:
        match = _PERIOD.fullmatch(level)
        assert match
        return int(match[1] or match[4]), int(match[2] or match[3])

    return in_order(column, sorted(column.levels, key=when))


def _is_fixed_for(entity: Column | None, column: Column) -> bool:
    """Whether it dates the entity, as a first visit does, rather than each of its rows."""
    if entity is None:
        return False
    known = ~entity.missing & ~column.missing
    codes, values, last = entity.values[known], column.values[known], np.zeros(len(entity.levels))
    last[codes] = values
    return bool((last[codes] == values).all())
