"""Every function and operator: what it takes and gives, how it reads in words, and how it is worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from workbench.core.base import Floats
from workbench.core.recipe.formula import operations as op
from workbench.core.recipe.formula.tree import Kind
from workbench.core.recipe.formula.values import Values

NUMBER, TRUTH, DATE, TEXT = Kind.NUMBER, Kind.TRUTH, Kind.DATE, Kind.TEXT


@dataclass(frozen=True)
class Function:
    """Its usage names the arguments: one that ends in ? is optional, and … repeats the last."""

    usage: str
    words: str  # with {0} and so on for the arguments, and {rest} for all but the first
    takes: tuple[Kind | None, ...]  # None takes any kind
    gives: Kind | None  # None gives the kind of its arguments
    compute: Callable[..., Values | Floats] | None = None  # history is worked out from other rows
    note: str = ""

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    @property
    def least(self) -> int:
        return len(self.takes) - self.usage.count("?")

    @property
    def repeats(self) -> bool:
        return "…" in self.usage

    @property
    def help(self) -> str:
        names = self.usage.partition("(")[2].removesuffix(")").replace("?", "").split(", ")
        words = self.words.format(*names, rest=", ".join(names[1:]))
        return f"{words[0].upper()}{words[1:]}. {self.note}".strip()


def _plain(compute: Callable[..., Floats]) -> Callable[..., Floats]:
    return lambda *arguments: compute(*(each.data for each in arguments))


def _operator(sign: str, words: str, compute: Callable[..., Floats]) -> Function:
    return Function(sign, f"{{0}} {words} {{1}}", (NUMBER, NUMBER), NUMBER, _plain(compute))


def _comparison(sign: str, words: str, test: Callable[..., np.ndarray]) -> Function:
    return Function(sign, f"{{0}} {words} {{1}}", (None, None), TRUTH, op.comparing(test))


def _of(usage: str, words: str, takes: Kind, compute: Callable[..., Floats], note: str = "") -> Function:
    return Function(usage, words, (takes,), NUMBER, _plain(compute), note)


COMPARISONS = {
    each.name: each
    for each in (
        _comparison("=", "is", np.equal),
        _comparison("<>", "is not", np.not_equal),
        _comparison("<", "is under", np.less),
        _comparison("<=", "is at most", np.less_equal),
        _comparison(">", "is over", np.greater),
        _comparison(">=", "is at least", np.greater_equal),
    )
}
_OPERATORS = (
    _operator("+", "plus", np.add),
    _operator("-", "minus", np.subtract),
    _operator("*", "times", np.multiply),
    _operator("/", "divided by", np.divide),
    _operator("^", "to the power", op.power),
    Function("&", "{0} followed by {1}", (TEXT, TEXT), TEXT, op.join),
)
_NAMED = (
    Function("IF(condition, then, otherwise)", "{1} if {0}, or else {2}", (TRUTH, None, None), None, op.choose),
    Function("AND(condition, …)", "all of these hold: {0}, {rest}", (TRUTH,), TRUTH, op.settled_by(False)),
    Function("OR(condition, …)", "any of these holds: {0}, {rest}", (TRUTH,), TRUTH, op.settled_by(True)),
    Function("NOT(condition)", "it is not so that {0}", (TRUTH,), TRUTH, lambda condition: 1 - condition.data),
    Function("ISBLANK(value)", "{0} is missing", (None,), TRUTH, lambda value: value.missing.astype(float)),
    Function(
        "MIN(one, other, …)",
        "the least of {0}, {rest}",
        (None, None),
        None,
        _plain(lambda *all: reduce(np.minimum, all)),
    ),
    Function(
        "MAX(one, other, …)",
        "the greatest of {0}, {rest}",
        (None, None),
        None,
        _plain(lambda *all: reduce(np.maximum, all)),
    ),
    _of("ABS(number)", "{0} without its sign", NUMBER, np.abs),
    _of("INT(number)", "{0} rounded down", NUMBER, np.floor),
    _of("LN(number)", "the natural logarithm of {0}", NUMBER, np.log),
    _of("EXP(number)", "e to the power {0}", NUMBER, np.exp),
    _of("SQRT(number)", "the square root of {0}", NUMBER, np.sqrt),
    Function(
        "ROUND(number, digits?)", "{0} rounded to {1} decimals", (NUMBER, NUMBER), NUMBER, _plain(op.round_half_up)
    ),
    Function("MOD(number, divisor)", "the remainder of {0} divided by {1}", (NUMBER, NUMBER), NUMBER, _plain(np.mod)),
    Function("BINS(number, edge, …)", "{0} in bins that start at {rest}", (NUMBER, NUMBER), TEXT, op.bins),
    Function("LEN(text)", "the length of {0}", (TEXT,), NUMBER, lambda text: text.by_level(len)),
    Function("LEFT(text, count?)", "the first {1} characters of {0}", (TEXT, NUMBER), TEXT, op.left),
    Function("RIGHT(text, count?)", "the last {1} characters of {0}", (TEXT, NUMBER), TEXT, op.right),
    Function(
        "MID(text, start, count)", "{2} characters of {0} from place {1}", (TEXT, NUMBER, NUMBER), TEXT, op.middle
    ),
    Function("CONTAINS(text, part)", "{0} contains {1}", (TEXT, TEXT), TRUTH, op.contains, "Letter case is ignored."),
    Function("VALUE(text)", "{0} as a number", (None,), NUMBER, Values.as_numbers, "Yes is 1, and no is 0."),
    Function("TEXT(value)", "{0} as text", (None,), TEXT, Values.as_text),
    Function("PLACE(text, level, …)", "the place of {0} among {rest}", (TEXT, TEXT), NUMBER, op.rank),
    _of("YEAR(date)", "the year of {0}", DATE, op.year),
    _of("MONTH(date)", "the month of {0}", DATE, op.month, "January is 1."),
    _of("DAY(date)", "the day of the month of {0}", DATE, op.day),
    _of("HOUR(date)", "the hour of {0}", DATE, op.hour),
    Function(
        "WEEKDAY(date, start?)",
        "the weekday of {0}",
        (DATE, NUMBER),
        NUMBER,
        _plain(op.weekday),
        "Sunday is 1, or Monday if start is 2.",
    ),
    Function("DATE(year, month, day)", "the date of {0}, {1}, {2}", (NUMBER, NUMBER, NUMBER), DATE, _plain(op.date)),
    Function(
        "DAYS(end, start)",
        "the days from {1} to {0}",
        (DATE, DATE),
        NUMBER,
        _plain(lambda end, start: op.whole_days(end) - op.whole_days(start)),
    ),
    Function("EARLIER_COUNT(condition?)", "the number of earlier rows where {0}", (TRUTH,), NUMBER),
    Function("EARLIER_SUM(number)", "the sum of {0} in earlier rows", (NUMBER,), NUMBER),
    Function("EARLIER_MEAN(number)", "the mean of {0} in earlier rows", (NUMBER,), NUMBER),
    Function("PREVIOUS(value)", "{0} in the previous row", (None,), None),
    Function("DAYS_SINCE_LAST()", "the days since the previous row", (), NUMBER),
)
NAMED = {each.name: each for each in _NAMED}
FUNCTIONS = NAMED | COMPARISONS | {each.name: each for each in _OPERATORS}
