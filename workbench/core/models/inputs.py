"""What one column becomes for the models: a scaled number, or one of a few levels."""

import calendar
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.table import Column, ColumnType
from workbench.core.errors import InputError

MAX_LEVELS = 100
OTHER, MISSING, RARE = "(other)", "(missing)", "(a rare level)"
_MEDIAN_ROWS = 100_000
_LARGEST = 1e150  # whose square a float still holds

type Reading = Literal["level", "nearer", "gap", "weekday", "month"]


@dataclass(frozen=True)
class NumberInput:
    column: str
    is_count: bool
    median: float
    centre: float
    scale: float
    low: float  # rounded outward, so that they are no one's own values
    high: float

    @property
    def label(self) -> str:
        return self.column

    @property
    def limits(self) -> tuple[float, float]:
        """Values further out than the training range is wide are held here, so no model extrapolates wildly."""
        span = self.high - self.low
        return self.low - span, self.high + span

    def standardise(self, values: Floats | float) -> Floats:
        return (np.asarray(values) - self.centre) / self.scale

    def restore(self, standardised: Floats | float) -> Floats:
        return np.asarray(standardised) * self.scale + self.centre

    def encode(self, column: Column) -> Floats:
        return self.standardise(np.clip(column.values, *self.limits))

    def unfamiliar(self, column: Column) -> Bools:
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

    @property
    def label(self) -> str:
        return self.column if self.reading in ("level", "nearer") else f"{self.column} ({self.reading})"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.levels + (OTHER,) * bool(self.pooled) + (MISSING,) * self.has_missing

    @property
    def indicated(self) -> range:
        """The levels that get a column in the design matrix; of two, the second says it all."""
        return range(len(self.labels) == 2, len(self.labels))

    def encode(self, column: Column) -> Ints:
        """An unseen level joins the pooled ones; failing those, it and an unforeseen gap count as the commonest."""
        codes, names = self.read(column)
        own = {level: code for code, level in enumerate(self.levels)}
        other = len(self.levels) if self.pooled else self.commonest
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
        inputs = [CategoryInput(column.name, "weekday"), CategoryInput(column.name, "month")]
    elif column.type.has_levels:
        inputs = [CategoryInput(column.name, "level")]
    else:
        inputs = _number_inputs(column)
    inputs = [_with_levels(each, column) if isinstance(each, CategoryInput) else each for each in inputs]
    return [each for each in inputs if isinstance(each, NumberInput) or len(each.labels) > 1]


def _number_inputs(column: Column) -> list[NumberInput | CategoryInput]:
    known = column.values[~column.missing]
    gap = [CategoryInput(column.name, "gap")] if len(known) < len(column.values) else []
    if not len(known) or (low := float(known.min())) == (high := float(known.max())):
        return [*gap]
    if ((known == low) | (known == high)).all():
        # Treated like a binary column, so that a third value among the test rows cannot change the models.
        return [CategoryInput(column.name, "nearer", pair=(low, high))]
    if max(-low, high) > _LARGEST:
        raise InputError(
            f"“{column.name}” has numbers beyond {_LARGEST:g}. Make them missing, or set the column aside."
        )
    step = 10.0 ** max(math.floor(math.log10(high - low)) - 1, -300)
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    median = float(np.median(known[:: 1 + len(known) // _MEDIAN_ROWS]))
    is_count = column.type is ColumnType.COUNT
    return [NumberInput(column.name, is_count, median, float(known.mean()), float(known.std()) or 1.0, low, high), *gap]


def _with_levels(category: CategoryInput, column: Column) -> CategoryInput:
    codes, names = category.read(column)
    tally = np.bincount(codes + 1, minlength=len(names) + 1)
    missing, counts = tally[0], tally[1:]
    seen = np.flatnonzero(counts)
    by_count = seen[np.argsort(-counts[seen], kind="stable")]
    enough = np.clip(len(codes) // 1000, min(5, len(codes) // 20), 50)
    kept = min(MAX_LEVELS, int((counts[seen] >= enough).sum()))
    if kept >= len(seen) - 1:  # a pool of one would only lose its name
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
