"""A formula as plain data. An operator is a call like any other, so a printer needs only three cases."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from workbench.core.base import InputError

type Span = tuple[int, int]  # where a part starts and stops in the formula's text


class Kind(StrEnum):
    NUMBER = "a number"
    TRUTH = "a condition"  # 1 or 0
    DATE = "a date"  # days since 1970
    TEXT = "text"


@dataclass(frozen=True)
class Constant:
    value: float | str | None  # None is a missing value
    kind: Kind
    span: Span = field(default=(0, 0), compare=False)


@dataclass(frozen=True)
class Name:
    column: str
    kind: Kind = Kind.NUMBER  # settled by the check
    span: Span = field(default=(0, 0), compare=False)


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Expression, ...]
    kind: Kind = Kind.NUMBER  # settled by the check
    span: Span = field(default=(0, 0), compare=False)


type Expression = Constant | Name | Call

HISTORY_FUNCTIONS = frozenset({"EARLIER_COUNT", "EARLIER_SUM", "EARLIER_MEAN", "PREVIOUS", "DAYS_SINCE_LAST"})


class FormulaError(InputError):
    """`replacement` is a guess at what was meant at `span`."""

    def __init__(self, message: str, span: Span, replacement: str = "") -> None:
        super().__init__(message)
        self.span, self.replacement = span, replacement

    def mended(self, formula: str) -> str:
        return formula[: self.span[0]] + self.replacement + formula[self.span[1] :]

    def pointer(self, formula: str) -> str:
        """The formula around the fault, over a line that marks it."""
        start, stop = self.span
        first = max(start - 50, 0)
        shown = "".join(" " if each.isspace() else each for each in formula[first : start + 50])
        return f"{shown}\n{' ' * (start - first)}{'^' * min(max(stop - start, 1), 50)}"


def walk(expression: Expression, into_history: bool = True) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call) and (into_history or expression.function not in HISTORY_FUNCTIONS):
        for argument in expression.arguments:
            yield from walk(argument, into_history)


def names_in(expression: Expression, into_history: bool = True) -> list[Name]:
    return [each for each in walk(expression, into_history) if isinstance(each, Name)]


def history_in(expression: Expression) -> list[Call]:
    return [each for each in walk(expression) if isinstance(each, Call) and each.function in HISTORY_FUNCTIONS]


def bracketed(column: str) -> str:
    return f"[{column.replace(']', ']]')}]"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def written(number: float) -> str:
    return f"{number:z.15g}"
