"""What one column becomes for the models: a scaled number, or one of a few levels."""

import calendar
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints
from workbench.core.features.extremes import usual_range
from workbench.core.table import Column, ColumnType, choices_in, level_key

MAX_LEVELS = 100
_NAMED_OF_MANY = 30  # levels with an indicator, in a category of more than MAX_LEVELS: its lean speaks for the rest
OTHER, MISSING, RARE = "(other)", "(missing)", "(a rare level)"
_FEW_ROWS = 10
_MOST_IN_ONE_TURN = 0.7  # as in evenly spread dates that cover a cycle one and a half times
_LARGEST = 1e150  # whose square a float still holds

type Reading = Literal["level", "nearer", "gap", "weekday", "month", "choice"]


@dataclass(frozen=True, eq=False)
class Derived:
    """How a column of levels or of text gives a number: a level's rank, or its or the words' lean toward a class."""

    kind: Literal["rank", "rate", "words"]
    values: Floats  # for each level, or for each term of the column's vocabulary
    levels: tuple[str, ...] = ()
    of: int = 0  # the class that a lean is toward

    @cached_property
    def _by_level(self) -> dict[str, float]:
        return dict(zip(self.levels, self.values.tolist(), strict=True))

    def read(self, column: Column) -> Floats:
        """An unknown level, like a gap, has no rank and leans neither way."""
        assert self.kind != "words"
        unknown = np.nan if self.kind == "rank" else 0.0
        return np.array([self._by_level.get(level, unknown) for level in column.levels] + [unknown])[column.values]

    def level_at(self, rank: float) -> str:
        """The last level whose rank is at most this."""
        return self.levels[max(0, int(np.searchsorted(self.values, rank + 1e-4)) - 1)]


@dataclass(frozen=True)
class NumberInput:
    column: str
    is_count: bool
    median: float
    centre: float
    scale: float
    low: float  # of the usual values, and rounded outward so that they are no one's own
    high: float
    margin: float = 1.0  # how far beyond them a value may lie, as a share of their range
    derived: Derived | None = None  # None where the column holds the numbers itself

    @property
    def kind(self) -> Literal["number", "rank", "rate", "words"]:
        return self.derived.kind if self.derived else "number"

    @property
    def is_lean(self) -> bool:
        return self.kind in ("rate", "words")

    @property
    def label(self) -> str:
        return f"{self.column} (lean)" if self.is_lean else self.column

    def label_among(self, classes: Sequence[str]) -> str:
        return f"{self.column} (lean to {classes[self.derived.of]})" if self.derived and self.is_lean else self.column

    @property
    def limits(self) -> tuple[float, float]:
        """Values further out are held here, so no model extrapolates wildly, or learns from a wild cell."""
        span = self.margin * (self.high - self.low)
        return self.low - span, self.high + span

    def standardise(self, values: Floats | float) -> Floats:
        return (np.asarray(values) - self.centre) / self.scale

    def restore(self, standardised: Floats | float) -> Floats:
        return np.asarray(standardised) * self.scale + self.centre

    def encode(self, column: Column) -> Floats:
        return self.held(self.derived.read(column) if self.derived else column.values)

    def held(self, values: Floats) -> Floats:
        """Within the limits, and standardised."""
        return self.standardise(np.clip(values, *self.limits))

    def unfamiliar(self, column: Column) -> Bools:
        if self.is_lean:
            return np.zeros(len(column.values), bool)
        if self.derived:
            return np.isnan(self.derived.read(column)) & ~column.missing
        low, high = self.limits
        return (column.values < low) | (column.values > high)


@dataclass(frozen=True)
class CategoryInput:
    column: str
    reading: Reading
    levels: tuple[str, ...] = ()  # those with an indicator of their own; the first is the reference
    pooled: tuple[str, ...] = ()  # rare levels that share one
    has_missing: bool = False
    commonest: int = 0
    pair: tuple[float, ...] = ()  # the two values of a number that is read as the nearer of them
    choice: str = ""  # the one that is looked for in a cell's list
    separator: str = ""  # of that list

    @property
    def label(self) -> str:
        if self.reading == "choice":
            return f"{self.column}: {self.choice}"
        return self.column if self.reading in ("level", "nearer") else f"{self.column} ({self.reading})"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.levels + ((OTHER,) if self.pooled else ()) + ((MISSING,) if self.has_missing else ())

    @property
    def indicated(self) -> range:
        """The levels that get a column in the design matrix; of two, the second says it all."""
        return range(len(self.labels) == 2, len(self.labels))

    def encode(self, column: Column) -> Ints:
        """An unseen level joins the pooled ones; failing those, it and an unforeseen gap count as the commonest."""
        codes, names = self.read(column)
        own = {level: code for code, level in enumerate(self.levels)}
        other = len(self.levels) if self.pooled else own.get(RARE, self.commonest)
        missing = len(self.labels) - 1 if self.has_missing else self.commonest
        return np.array([own.get(name, other) for name in names] + [missing], np.uint8)[codes]

    def unfamiliar(self, column: Column) -> Bools:
        if self.reading == "nearer":
            return ~np.isin(column.values, self.pair) & ~column.missing
        codes, names = self.read(column)
        known = {*self.levels, *self.pooled}
        return np.array([self.reading == "level" and name not in known for name in names] + [False])[codes]

    def read(self, column: Column) -> tuple[Ints, Sequence[str]]:
        """The column as codes, with -1 for missing, and the names of the codes."""
        if self.reading == "level":
            return column.values, column.levels
        if self.reading == "gap":
            return column.missing.astype(int), ("known", "missing")
        if self.reading == "choice":
            key = level_key(self.choice)
            is_listed = [key in _choices(level, self.separator) for level in column.levels]
            return np.array([*is_listed, False], int)[column.values], ("no", "yes")
        values = np.nan_to_num(column.values)
        if self.reading == "nearer":
            codes, names = values > np.mean(self.pair), tuple(f"{value:.15g}" for value in self.pair)
        elif self.reading == "weekday":
            codes, names = (np.floor(values).astype(int) + calendar.THURSDAY) % 7, _WEEKDAYS
        else:
            months = np.floor(values).astype("datetime64[D]").astype("datetime64[M]")
            codes, names = months.astype(int) % 12, _MONTHS
        return np.where(column.missing, -1, codes), names


# Spelled out, because the calendar module's names follow the computer's locale.
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def learn_inputs(column: Column) -> list[NumberInput | CategoryInput]:
    """The inputs that a column gives, judged on these rows alone. One that does not vary gives none."""
    inputs: list[NumberInput | CategoryInput]
    if column.type is ColumnType.DATE:
        cycles = CategoryInput(column.name, "weekday"), CategoryInput(column.name, "month")
        inputs = [cycle for cycle in cycles if _recurs(cycle, column)]
    elif column.type is ColumnType.TEXT:  # its words are learned along with the outcomes
        inputs = [CategoryInput(column.name, "gap")]
    elif column.type is ColumnType.CHOICES:
        inputs = [*_choice_inputs(column), CategoryInput(column.name, "gap")]
    elif column.type is ColumnType.ORDERED and np.count_nonzero(_level_counts(column)) > 2:
        inputs = [_rank_input(column), CategoryInput(column.name, "gap")]
    elif column.type.has_levels:
        inputs = [CategoryInput(column.name, "level")]
    else:
        inputs = _number_inputs(column)
    inputs = [_with_levels(each, column) if isinstance(each, CategoryInput) else each for each in inputs]
    return [each for each in inputs if isinstance(each, NumberInput) or len(each.labels) > 1]


def _level_counts(column: Column) -> Ints:
    return np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]


def _enough(rows: int) -> int:
    """How many of so many rows a level needs for an indicator of its own."""
    return int(np.clip(rows // 1000, min(_FEW_ROWS, rows // 20), 50))


def _rank_input(column: Column) -> NumberInput:
    """A level that these rows lack stands between its neighbours, and does not move them."""
    seen = np.flatnonzero(_level_counts(column))
    ranks = np.interp(np.arange(len(column.levels)), seen, np.arange(len(seen)))
    values = ranks[column.values[~column.missing]]
    median, derived = float(np.quantile(values, 0.5, method="lower")), Derived("rank", ranks, tuple(column.levels))
    centre, scale = float(values.mean()), float(values.std())
    return NumberInput(column.name, False, median, centre, scale, 0.0, len(seen) - 1.0, derived=derived)


@lru_cache(100_000)
def _choices(level: str, separator: str) -> dict[str, str]:
    """By key."""
    return {level_key(choice): choice for choice in choices_in(level, separator)}


def _choice_inputs(column: Column) -> list[CategoryInput]:
    counts, spellings, separator = Counter[str](), dict[str, str](), column.spec.list_separator
    sizes = _level_counts(column)
    for code in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        for key, choice in _choices(column.levels[code], separator).items():
            counts[key] += sizes[code]
            spellings.setdefault(key, choice)
    kept = (key for key, size in counts.most_common(MAX_LEVELS) if size >= _enough(len(column.values)))
    return [CategoryInput(column.name, "choice", choice=spellings[key], separator=separator) for key in sorted(kept)]


def _recurs(cycle: CategoryInput, column: Column) -> bool:
    """Whether the dates go round the cycle again. In a single turn, a month only stands for a stretch of time."""
    known = ~column.missing
    places, days = cycle.read(column)[0][known], np.floor(column.values[known]).astype(int)
    if not len(days):
        return False
    turns = (
        days // 7 if cycle.reading == "weekday" else days.astype("datetime64[D]").astype("datetime64[Y]").astype(int)
    )
    in_one_turn = sum(np.bincount(turns[places == place] - turns.min()).max() for place in np.unique(places))
    return bool(in_one_turn <= _MOST_IN_ONE_TURN * len(days))


def _number_inputs(column: Column) -> list[NumberInput | CategoryInput]:
    known = np.sort(column.values[~column.missing])
    gap = [CategoryInput(column.name, "gap")] if len(known) < len(column.values) else []
    few = min(_FEW_ROWS, len(column.values) // 20)
    if len(known) < max(few, 2) or known[0] == known[-1]:
        return [*gap]
    if max(-known[0], known[-1]) > _LARGEST:
        raise InputError(
            f"“{column.name}” has numbers beyond {_LARGEST:g}. Make them missing, or set the column aside."
        )
    if _count(known, known[0]) + _count(known, known[-1]) == len(known):
        # Treated like a binary column, so that a third value among the test rows cannot change the models.
        step = _round_step(known[-1] - known[0])
        pair = _unless_rare(known, known[0], step, math.floor), _unless_rare(known, known[-1], step, math.ceil)
        return [CategoryInput(column.name, "nearer", pair=pair)]
    first, median, third = known[len(known) // 4], known[len(known) // 2], known[3 * len(known) // 4]
    if len(known) - _count(known, median) < few:  # too few to learn a slope from, and its mean would give them away
        return [*gap]
    low, high = usual_range(known)
    margin = 1.0 if (low, high) == (known[0], known[-1]) else 0.1
    step = _round_step((high - low) / 8)
    low = _unless_rare(known, low, step, lambda steps: math.ceil(steps) - 1)
    high = _unless_rare(known, high, step, lambda steps: math.floor(steps) + 1)
    median = _unless_rare(known, median, _round_step((third - first or step) / 10), round)
    is_count = column.type is ColumnType.COUNT
    number = NumberInput(column.name, is_count, median, 0.0, 1.0, max(low, 0.0) if is_count else low, high, margin)
    held = np.clip(known, *number.limits)
    return [replace(number, centre=float(held.mean()), scale=float(held.std()) or 1.0), *gap]


def _count(ordered: Floats, value: float) -> int:
    return int(ordered.searchsorted(value, "right") - ordered.searchsorted(value))


def _round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20… that is at most this."""
    power = 10.0 ** max(math.floor(math.log10(most)), -300)
    return power * (5 if most >= 5 * power else 2 if most >= 2 * power else 1)


def _unless_rare(ordered: Floats, value: float, step: float, rounding: Callable[[float], int]) -> float:
    """A model is handed on, so it keeps only a round number in place of a value that few rows hold."""
    return float(value) if _count(ordered, value) >= _FEW_ROWS else float(f"{rounding(value / step) * step:.15g}")


def _with_levels(category: CategoryInput, column: Column) -> CategoryInput:
    codes, names = category.read(column)
    tally = np.bincount(codes + 1, minlength=len(names) + 1)
    missing, counts = tally[0], tally[1:]
    seen = np.flatnonzero(counts)
    by_count = seen[np.argsort(-counts[seen], kind="stable")]
    kept = int((counts[seen] >= _enough(len(codes))).sum())
    if len(seen) > MAX_LEVELS:
        kept = min(kept, _NAMED_OF_MANY)
    if kept == len(seen) - 1 and counts[by_count[-1]] >= _FEW_ROWS:  # a pool of one would only lose its name
        kept = len(seen)
    own = sorted(by_count[:kept])
    if kept > 2 and column.type is not ColumnType.ORDERED:
        own.sort(key=lambda code: code != by_count[0])
    return replace(
        category,
        levels=tuple(names[code] for code in own),
        pooled=tuple(names[code] for code in by_count[kept:]),
        has_missing=bool(missing),
        commonest=own.index(by_count[0]) if own else 0,
    )
