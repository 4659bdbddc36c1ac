"""The recipe as outsiders may see it: on the card, in its command, and in a project without data."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.core.recipe import (
    COMPARISONS,
    AddColumn,
    Call,
    Constant,
    KeepRows,
    LabelLevels,
    Prepared,
    Recipe,
    Span,
    Step,
    Values,
    column_named,
    names_in,
    parse,
    quoted,
    read_number,
    walk,
    written,
)
from workbench.core.study import entities_of
from workbench.core.subgroups import LEAST_NAMED, Holdings, holders, round_between
from workbench.core.table import Column, Role, Table, level_key

_NO_NUMBER = "1e+300"  # no row equals it, so the formula still works
_MOST_ROUND_DIGITS = 2


def without_rare_values(stages: list[Prepared], stand_in: str) -> Recipe:
    """The steps that are in use. Each does what it did, except to the rows that hold a rare value."""
    steps = [
        _Redaction(before.table, after.table, stand_in).step(after.reports[-1].step)
        for before, after in pairwise(stages)
        if after.reports[-1].step.enabled
    ]
    return replace(stages[-1].lineage.recipe, steps=tuple(steps))


@dataclass(frozen=True)
class _Redaction:
    before: Table
    after: Table
    stand_in: str

    def step(self, step: Step) -> Step:
        if isinstance(step, LabelLevels):
            old, new = (self._rare(column_named(table, step.column)) for table in (self.before, self.after))
            labels = [pair for pair in step.labels if level_key(pair[0]) not in old]
            return replace(step, labels=tuple(labels), order=tuple(n for n in step.order if level_key(n) not in new))
        if not isinstance(step, AddColumn | KeepRows):
            return step
        formula = step.formula
        for (start, stop), text in sorted(dict(self._changes(step)).items(), reverse=True):
            formula = formula[:start] + text + formula[stop:]
        return replace(step, formula=formula)

    def _changes(self, step: AddColumn | KeepRows) -> Iterator[tuple[Span, str]]:
        for call in walk(parse(step.formula)):
            if isinstance(call, Call) and call.function in (*COMPARISONS, "CONTAINS", "BINS"):
                columns = [column_named(self.before, name.column) for name in names_in(call)]
                for constant in (each for each in call.arguments if isinstance(each, Constant)):
                    texts = (self._instead(call, constant, column) for column in columns)
                    if text := next(filter(None, texts), None):
                        yield constant.span, text

    def _instead(self, call: Call, constant: Constant, column: Column) -> str | None:
        value, is_equality = constant.value, call.function in ("=", "<>")
        if _is_yes_or_no(column):
            return None
        if isinstance(value, str) and column.type.has_levels and (is_equality or call.function == "CONTAINS"):
            key, test = level_key(value), operator.eq if is_equality else operator.contains
            fits = Values.of(column).by_level(lambda level: test(level_key(level), key))
            count = holders((fits == 1).astype(int), entities_of(self.before), 2)[1]
            return quoted(self.stand_in) if 0 < count < LEAST_NAMED else None
        number = read_number(value) if isinstance(value, str) else value or 0.0
        if not is_equality and number == float(f"{number:.{_MOST_ROUND_DIGITS}g}"):
            return None
        held = Holdings.of(Values.of(column).as_numbers(), entities_of(self.before))
        if not held.is_rare(number):
            return None
        if is_equality:
            return _NO_NUMBER
        # A round cut beside the value parts the rows as the value did.
        goes_up = call.function in (("<", ">=") if constant is call.arguments[0] else (">", "<="))
        reach = abs(number) / 10 or 1.0
        others = held.values[held.values > number] if goes_up else held.values[held.values < number][::-1]
        nearest = others[0] if len(others) else number + (reach if goes_up else -reach)
        return written(float(round_between(min(number, nearest), max(number, nearest))))

    def _rare(self, column: Column) -> set[str]:
        if _is_yes_or_no(column):
            return set()
        text = Values.of(column).as_text()
        sizes = holders(text.data.astype(int) + 1, entities_of(self.before), len(text.levels) + 1)[1:]
        return {level_key(text.levels[code]) for code in np.flatnonzero(sizes < LEAST_NAMED)}


def _is_yes_or_no(column: Column) -> bool:
    """The two sides of the question are named, however rare one is."""
    return column.role is Role.TARGET and len(column.levels) == 2
