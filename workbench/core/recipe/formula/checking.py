"""Settles a formula's names and kinds, and spells out each conversion, so that nothing later has to guess."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, pairwise

from workbench.core.recipe.formula.functions import COMPARISONS, FUNCTIONS, NAMED
from workbench.core.recipe.formula.names import did_you_mean, find_name, nearest, no_column
from workbench.core.recipe.formula.parsing import parse
from workbench.core.recipe.formula.tree import Call, Constant, Expression, FormulaError, Kind, Name, bracketed, quoted
from workbench.core.recipe.formula.values import kind_of, read_number
from workbench.core.table import ColumnType, Role, Table, level_key

type Renamed = Mapping[tuple[str, str], str]  # new names, by column and the old name's key
_SAMPLED_LEVELS = 1000
_EMPTY = Constant("", Kind.TEXT)


@dataclass(frozen=True)
class Checked:
    tree: Expression
    doubts: tuple[FormulaError, ...]  # what is allowed but probably not meant


def check(
    formula: str, table: Table, as_condition: bool = False, is_replay: bool = False, renamed: Renamed | None = None
) -> Checked:
    """The tree depends only on the columns' specs. In a replay, what new rows happen to hold is no fault."""
    checker = _Checker(table, is_replay, renamed or {})
    tree = checker.settle(parse(formula))
    if as_condition:
        if tree.kind is Kind.NUMBER and not is_replay:
            raise FormulaError("This is a number, and a condition is needed. Compare it, as in > 0.", tree.span)
        tree = checker.convert(tree, Kind.TRUTH)
    return Checked(tree, tuple(checker.doubts))


@dataclass
class _Checker:
    table: Table
    is_replay: bool
    renamed: Renamed
    doubts: list[FormulaError] = field(default_factory=list)

    def settle(self, node: Expression) -> Expression:
        if isinstance(node, Constant):
            return node
        if isinstance(node, Name):
            return self._name(node)
        _check_call(node)
        name, given = node.function, [self.settle(each) for each in node.arguments]
        if name in COMPARISONS:
            return self._comparison(node, *given)
        if name in ("+", "-") and (dated := self._date_arithmetic(node, *given)):
            return dated
        function = FUNCTIONS[name]
        if name == "IF":
            given[1:] = self._branches(*given[1:])
        elif name in ("MIN", "MAX"):
            given = self._alike(given)
        wanted = [function.takes[min(place, len(function.takes) - 1)] for place in range(len(given))]
        arguments = [self.convert(each, kind or each.kind) for each, kind in zip(given, wanted, strict=True)]
        _check_constants(name, arguments)
        return Call(name, tuple(arguments), function.gives or arguments[-1].kind, node.span)

    def _name(self, node: Name) -> Name:
        names = [column.name for column in self.table.columns]
        if found := find_name(node.column, names):
            return Name(found, kind_of(self.table[found].type), node.span)
        if node.column.upper() in NAMED:
            raise FormulaError(f"This function needs brackets: {NAMED[node.column.upper()].usage}.", node.span)
        guess = nearest(node.column, names)
        raise FormulaError(no_column(node.column, names), node.span, bracketed(guess) if guess else "")

    def convert(self, node: Expression, kind: Kind) -> Expression:
        if node.kind is kind or (node.kind, kind) == (Kind.TRUTH, Kind.NUMBER):
            return node
        if kind is Kind.TEXT:
            return Call("TEXT", (node,), kind, node.span)
        if node == _EMPTY:
            return Constant(None, kind, node.span)
        if kind is Kind.DATE and isinstance(node, Constant) and isinstance(node.value, str):
            return Constant(_read_date(node), kind, node.span)
        if Kind.DATE in (kind, node.kind) or not self._reads_as_numbers(node):
            subject = f"“{node.column}”" if isinstance(node, Name) else "This"
            raise FormulaError(f"{subject} is {node.kind}, and {kind} is needed here.{_hint(node, kind)}", node.span)
        if node.kind is Kind.TEXT:
            node = Call("VALUE", (node,), Kind.NUMBER, node.span)
        return node if kind is Kind.NUMBER else Call("<>", (node, Constant(0.0, Kind.NUMBER)), kind, node.span)

    def _reads_as_numbers(self, node: Expression) -> bool:
        if node.kind is not Kind.TEXT or self.is_replay:
            return True
        if isinstance(node, Call):
            if node.function in ("PREVIOUS", "IF"):
                return self._reads_as_numbers(node.arguments[-1])
            return node.function != "BINS"
        levels = self.table[node.column].levels if isinstance(node, Name) else [str(node.value)]
        unread = [math.isnan(read_number(level)) for level in islice(levels, _SAMPLED_LEVELS)]
        return not unread or sum(unread) < len(unread) / 2

    def _alike(self, nodes: Sequence[Expression]) -> list[Expression]:
        kind = Kind.DATE if any(each.kind is Kind.DATE for each in nodes) else Kind.NUMBER
        return [self.convert(each, kind) for each in nodes]

    def _branches(self, then: Expression, otherwise: Expression) -> list[Expression]:
        both = then, otherwise
        kinds = {each.kind for each in both if each != _EMPTY}
        if len(kinds) < 2:
            kind = next(iter(kinds), Kind.TEXT)
        elif Kind.TEXT in kinds and not all(map(self._could_be_numbers, both)):
            kind = Kind.TEXT
        else:
            kind = Kind.DATE if Kind.DATE in kinds else Kind.NUMBER
        converted = [self.convert(each, kind) for each in both]
        return [each if each.kind is kind else Call("VALUE", (each,), kind, each.span) for each in converted]

    def _could_be_numbers(self, node: Expression) -> bool:
        """Beside a number, a column of two levels such as 0 and 1 is one. Any other text stays text."""
        if isinstance(node, Name) and node.kind is Kind.TEXT:
            spec = self.table[node.column].spec
            return spec.type is ColumnType.BINARY and not any(math.isnan(read_number(each)) for each in spec.levels)
        return node.kind in (Kind.NUMBER, Kind.TRUTH)

    def _date_arithmetic(self, node: Call, one: Expression, other: Expression) -> Call | None:
        match node.function, one.kind is Kind.DATE, other.kind is Kind.DATE:
            case "-", True, True:
                return Call("-", (one, other), Kind.NUMBER, node.span)
            case _, True, _:
                return Call(node.function, (one, self.convert(other, Kind.NUMBER)), Kind.DATE, node.span)
            case "+", False, True:
                return Call("+", (self.convert(one, Kind.NUMBER), other), Kind.DATE, node.span)
        return None

    def _comparison(self, node: Call, one: Expression, other: Expression) -> Call:
        sides, is_equality = [one, other], node.function in ("=", "<>")
        if is_equality and _EMPTY in sides:
            blank = Call("ISBLANK", (other if one == _EMPTY else one,), Kind.TRUTH, node.span)
            return blank if node.function == "=" else Call("NOT", (blank,), Kind.TRUTH, node.span)
        if not one.kind is other.kind is Kind.TEXT:
            sides = self._alike(sides)
        elif is_equality:
            self._doubt_level(one, other)
            self._doubt_level(other, one)
        elif order := self._order(one) or self._order(other):
            sides = [_placed(each, order) for each in sides]
        else:
            sides = self._alike(sides)
        return Call(node.function, tuple(sides), Kind.TRUTH, node.span)

    def _order(self, node: Expression) -> tuple[str, ...]:
        if isinstance(node, Call) and node.function == "PREVIOUS":
            return self._order(node.arguments[0])
        spec = self.table[node.column].spec if isinstance(node, Name) else None
        return spec.levels if spec and spec.type is ColumnType.ORDERED else ()

    def _doubt_level(self, name: Expression, text: Expression) -> None:
        if self.is_replay or not (isinstance(name, Name) and isinstance(text, Constant)):
            return
        column, typed = self.table[name.column], str(text.value)
        if not column.type.is_categorical or level_key(typed) in map(level_key, column.levels):
            return
        if new := self.renamed.get((column.name, level_key(typed))):
            raise FormulaError(f"An earlier step has renamed “{typed}” to “{new}”.", text.span, quoted(new))
        doubt = _no_level(f"No row has “{typed}” in “{column.name}”.", text, column.levels)
        if column.role is Role.TARGET:  # any other column may yet get such a level
            raise doubt
        self.doubts.append(doubt)


def _no_level(message: str, text: Constant, levels: Sequence[str]) -> FormulaError:
    guess = nearest(str(text.value), levels)
    return FormulaError(message + did_you_mean(guess), text.span, quoted(guess) if guess else "")


def _placed(node: Expression, order: tuple[str, ...]) -> Expression:
    if isinstance(node, Constant) and not find_name(str(node.value), order):
        raise _no_level(f"“{node.value}” has no place in this column’s order.", node, order)
    return Call("PLACE", (node, *(Constant(level, Kind.TEXT) for level in order)), Kind.NUMBER, node.span)


def _check_call(node: Call) -> None:
    if node.function not in FUNCTIONS:
        guess, start = nearest(node.function, NAMED), node.span[0]
        message = f"There is no function named {node.function}.{did_you_mean(guess)}"
        raise FormulaError(message, (start, start + len(node.function)), guess or "")
    function, count = FUNCTIONS[node.function], len(node.arguments)
    if count < function.least or (count > len(function.takes) and not function.repeats):
        amount = "few" if count < function.least else "many"
        raise FormulaError(f"{function.name} has too {amount} values. Write {function.usage}.", node.span)


def _check_constants(name: str, arguments: list[Expression]) -> None:
    if name not in ("BINS", "PLACE", "WEEKDAY"):
        return
    values = []
    for each in arguments[1:]:
        if not isinstance(each, Constant) or each.value is None:
            raise FormulaError(f"{name} needs a fixed value here.", each.span)
        values.append(each.value)
    if name == "BINS" and any(float(low) >= float(high) for low, high in pairwise(values)):
        raise FormulaError("Each edge must be greater than the one before.", (arguments[1].span[0], each.span[1]))
    if name == "WEEKDAY" and values and values[0] not in (1, 2):
        raise FormulaError("The week starts with 1 for Sunday, or 2 for Monday.", arguments[1].span)


def _read_date(node: Constant) -> float:
    try:
        moment = datetime.fromisoformat(str(node.value).strip()).replace(tzinfo=None)
    except ValueError:
        raise FormulaError('Write a date with its year first, as in "2025-01-31".', node.span) from None
    return (moment - datetime(1970, 1, 1)) / timedelta(days=1)


def _hint(node: Expression, wanted: Kind) -> str:
    if node.kind is Kind.DATE:
        return " Use DAYS, YEAR or MONTH to get a number from a date."
    if wanted is Kind.DATE:
        return ' Write a date in quotes, as in "2025-01-31", or make the column a date.'
    return ' Compare it with one of its levels, as in = "text".' if isinstance(node, Name) else ""
