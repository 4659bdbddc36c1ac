"""The steps that are worth a trial: gaps between dates, an entity's history, ratios of amounts, and codes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations

import numpy as np

from workbench.core.base import Ints
from workbench.core.recipe import AddColumn, LabelLevels, bracketed, forms
from workbench.core.study import Target
from workbench.core.table import Column, ColumnType, Role, Table

_MOST_DATES, _MOST_AMOUNTS, _MOST_RECALLED, _MOST_CLASSES = 6, 10, 6, 4
_FEW_CODES, _MOST_CODES, _LEAST_AMOUNTS = 12, 100, 20
_MOST_CODED_COLUMNS = 60
# A moment, a place or a label has no true zero, so its ratio to anything means nothing.
_NO_AMOUNT = re.compile(
    r"(?i)(^|[\W_])(time|hour|minute|day|week|month|year|lat(itude)?|lon(gitude)?|code|id)( \(.*\))?$"
)


@dataclass(frozen=True)
class Candidate:
    step: AddColumn | LabelLevels
    parts: tuple[str, ...] = ()  # the features that it is made from
    rivals: tuple[str, ...] = ()  # it is only a stand-in if a curve in one of these does as well
    recalls_outcomes: bool = False


def find_candidates(table: Table, features: Sequence[str], target: Target, truth: Ints) -> list[Candidate]:
    """Only features and the time are used, so nothing that the checks or the analyst set aside comes back."""
    columns, time = [table[name] for name in features], table.only(Role.TIME)
    numbers = sorted((each for each in columns if each.type.is_numeric), key=lambda each: -_strength(each, truth))
    dates = [each for each in dict.fromkeys([time, *columns]) if each and each.type is ColumnType.DATE]
    history = _history(table, numbers[:_MOST_RECALLED], target)
    return [*_gaps(dates[:_MOST_DATES]), *history, *_ratios(numbers), *islice(_codes(numbers), _MOST_CODED_COLUMNS)]


def _strength(column: Column, truth: Ints) -> float:
    """The share of its variance that lies between the classes, on a scale that tames long tails."""
    known = ~column.missing
    if not known.any():
        return 0.0
    values, classes = np.arcsinh(column.values[known]), truth[known]
    values -= values.mean()
    between = (np.bincount(classes, values) ** 2 / np.maximum(np.bincount(classes), 1)).sum()
    return float(between / (values @ values or 1.0))


def _gaps(dates: Sequence[Column]) -> Iterator[Candidate]:
    for start, end in combinations(dates, 2):
        if (end.values < start.values).sum() > (end.values > start.values).sum():
            start, end = end, start
        yield Candidate(forms.days_between(start.name, end.name))


def _history(table: Table, numbers: Sequence[Column], target: Target) -> Iterator[Candidate]:
    if not (table.only(Role.ENTITY) and table.only(Role.TIME)):
        return
    yield Candidate(forms.history("count"))
    yield Candidate(forms.history("days_since"))
    outcome = table[target.column]
    classes = list(zip(target.classes, target.members, strict=True))
    for name, members in classes[1:] if target.positive else classes[:_MOST_CLASSES]:
        tests = [forms.condition(outcome, "=", member) for member in members]
        test, said = tests[0] if len(tests) == 1 else f"OR({', '.join(tests)})", f"{outcome.name} was {name}"
        yield Candidate(AddColumn(f"times {said}", f"EARLIER_COUNT({test})"), recalls_outcomes=True)
        yield Candidate(AddColumn(f"share of times {said}", f"EARLIER_MEAN({test})"), recalls_outcomes=True)
    yield Candidate(forms.history("previous", outcome), recalls_outcomes=True)
    for column in numbers:
        name = bracketed(column.name)
        yield Candidate(forms.history("mean", column), (column.name,))
        yield Candidate(AddColumn(f"change in {column.name}", f"{name} - PREVIOUS({name})"), (column.name,))


def _ratios(numbers: Sequence[Column]) -> Iterator[Candidate]:
    def is_amount(column: Column) -> bool:
        known = column.values[~column.missing]
        return (
            not _NO_AMOUNT.search(column.name)
            and len(np.unique(known)) >= _LEAST_AMOUNTS
            and (known >= 0).mean() >= 0.95
        )

    for top, bottom in permutations(list(filter(is_amount, numbers))[:_MOST_AMOUNTS], 2):
        if (bottom.values[~bottom.missing] > 0).mean() >= 0.95:
            names = top.name, bottom.name
            yield Candidate(forms.ratio(*names), names, names)


def _codes(numbers: Sequence[Column]) -> Iterator[Candidate]:
    for column in numbers:
        distinct = np.unique(column.values[~column.missing])
        if not 3 <= len(distinct) <= min(_MOST_CODES, len(column.values) / 20) or (distinct % 1).any():
            continue
        if len(distinct) <= _FEW_CODES:
            yield Candidate(LabelLevels(column.name), (column.name,))
        elif distinct[0] != 0 or distinct[-1] < 3 * len(distinct):  # sparse values from zero up are amounts
            yield Candidate(LabelLevels(column.name), (column.name,), (column.name,))
