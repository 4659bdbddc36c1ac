"""The arithmetic of the functions that are more than one NumPy call."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

import numpy as np
lazy import pandas as pd

from workbench.core.base import Bools, Floats, InputError, Ints
from workbench.core.recipe.formula.tree import Kind, written
from workbench.core.recipe.formula.values import Values, pairs
from workbench.core.table import level_key

MAX_TEXT = 2000
FIRST_DAY, LAST_DAY = -719_162, 2_932_896  # of the years 1 and 9999
_SECONDS_A_DAY = 86_400


def _truth(holds: Bools, missing: Bools) -> Floats:
    return np.where(missing, np.nan, holds)


def comparing(test: Callable[[np.ndarray, np.ndarray], Bools]) -> Callable[[Values, Values], Floats]:
    def compare(one: Values, other: Values) -> Floats:
        left, right = one.data, other.data
        if one.kind is Kind.TEXT:
            keys = pd.factorize(np.array([*map(level_key, (*one.levels, *other.levels)), ""], object))[0]
            left, right = keys[left], keys[len(one.levels) :][right]
        return _truth(test(left, right), one.missing | other.missing)

    return compare


def settled_by(answer: bool) -> Callable[..., Floats]:
    """AND and OR. One condition with this answer settles the whole, whatever else is missing."""

    def combine(*conditions: Values) -> Floats:
        settled = reduce(np.logical_or, (each.data == answer for each in conditions))
        missing = reduce(np.logical_or, (each.missing for each in conditions))
        return _truth(settled == answer, missing & ~settled)

    return combine


def choose(condition: Values, then: Values, otherwise: Values) -> Values:
    second = otherwise.data
    if then.kind is Kind.TEXT:
        second = np.where(second < 0, -1, second + len(then.levels))
    data = np.where(condition.missing, then.gap, np.where(condition.data == 1, then.data, second))
    return Values.texts((*then.levels, *otherwise.levels), data) if then.kind is Kind.TEXT else Values(then.kind, data)


def power(base: Floats, exponent: Floats) -> Floats:
    return np.where(np.isnan(base + exponent), np.nan, base**exponent)


def round_half_up(values: Floats, digits: Floats | float = 0.0) -> Floats:
    """Away from zero, and 2.675 counts as a half although a float holds it as a little less."""
    scale = 10.0 ** np.trunc(np.clip(digits, -300, 300))
    scaled = np.abs(values) * scale
    rounded = np.sign(values) * np.floor(scaled * (1 + 4e-16) + 0.5) / scale
    return np.where(scaled >= 1e15, values, rounded)


def _seconds(days: Floats) -> Floats:
    return np.round(days * _SECONDS_A_DAY)


def whole_days(days: Floats) -> Floats:
    return np.floor(_seconds(days) / _SECONDS_A_DAY)


def hour(days: Floats) -> Floats:
    return np.floor(_seconds(days) / 3600) - 24 * whole_days(days)


def weekday(days: Floats, start: Floats | float = 1.0) -> Floats:
    return (whole_days(days) + 5 - start) % 7 + 1


def _months(days: Floats) -> Floats:
    """Since January 1970."""
    months = np.nan_to_num(whole_days(days)).astype("datetime64[D]").astype("datetime64[M]")
    return np.where(np.isnan(days), np.nan, months.astype(float))


def _first_day(months: Floats) -> Floats:
    days = np.clip(np.nan_to_num(months), -1e6, 1e6).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(np.isnan(months), np.nan, days.astype(float))


def year(days: Floats) -> Floats:
    return np.floor(_months(days) / 12) + 1970


def month(days: Floats) -> Floats:
    return _months(days) % 12 + 1


def day(days: Floats) -> Floats:
    return whole_days(days) - _first_day(_months(days)) + 1


def date(years: Floats, months: Floats, days: Floats) -> Floats:
    return _first_day(12 * (np.trunc(years) - 1970) + np.trunc(months) - 1) + np.trunc(days) - 1


def _by_pair(one: Values, other: Values) -> tuple[Ints, list[tuple[str, str]]]:
    codes, firsts, seconds = pairs(one.data, other.data)
    return codes, [(one.levels[a], other.levels[b]) for a, b in zip(firsts.tolist(), seconds.tolist(), strict=True)]


def join(one: Values, other: Values) -> Values:
    codes, texts = _by_pair(one, other)
    if any(len(first) + len(second) > MAX_TEXT for first, second in texts):
        raise InputError(f"Joined text can have at most {MAX_TEXT:,} characters. Shorten it with LEFT.")
    return Values.texts([first + second for first, second in texts], codes)


def contains(text: Values, part: Values) -> Floats:
    codes, texts = _by_pair(text, part)
    return np.array([*(sought.casefold() in whole.casefold() for whole, sought in texts), np.nan], float)[codes]


def _cut(text: Values, count: Values, cut: Callable[[str, int], str]) -> Values:
    lengths = np.where(count.data >= 0, np.minimum(count.data, 1e6), -1).astype(np.int64)
    codes, texts, counts = pairs(text.data, lengths)
    return Values.texts([cut(text.levels[at], n) for at, n in zip(texts.tolist(), counts.tolist(), strict=True)], codes)


_ONE = Values(Kind.NUMBER, np.ones(1))


def left(text: Values, count: Values = _ONE) -> Values:
    return _cut(text, count, lambda whole, n: whole[:n])


def right(text: Values, count: Values = _ONE) -> Values:
    return _cut(text, count, lambda whole, n: whole[max(len(whole) - n, 0) :])


def middle(text: Values, start: Values, count: Values) -> Values:
    return left(_cut(text, Values(Kind.NUMBER, start.data - 1), lambda whole, n: whole[n:]), count)


def bin_names(edges: list[float]) -> tuple[str, ...]:
    cuts = list(map(written, edges))
    return f"under {cuts[0]}", *(f"{low} to under {high}" for low, high in pairwise(cuts)), f"{cuts[-1]} and over"


def bins(number: Values, *edges: Values) -> Values:
    cuts = [float(edge.data[0]) for edge in edges]
    codes = np.where(number.missing, -1, np.searchsorted(cuts, number.data, "right"))
    return Values(Kind.TEXT, codes.astype(np.int32), bin_names(cuts))


def rank(text: Values, *levels: Values) -> Floats:
    places = {level_key(each.levels[0]): place for place, each in enumerate(levels, 1) if each.levels}
    return text.by_level(lambda level: places.get(level_key(level), np.nan))
