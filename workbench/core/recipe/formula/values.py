"""What a part of a formula is worth in every row, and the way to and from a table's columns."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
lazy import pandas as pd

from workbench.core.base import Bools, Floats, Ints
from workbench.core.recipe.formula.tree import Kind, written
from workbench.core.table import Column, ColumnSpec, ColumnType, level_key, natural_key, write_dates

TRUTHS = ("FALSE", "TRUE")
YES_AND_NO = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_MOST_LEVELS = 1000  # beyond these, text that is mostly distinct names rows


@dataclass(frozen=True, eq=False)
class Values:
    """Text is codes into `levels`, with -1; all else is floats, with NaN. A constant has one row, which broadcasts."""

    kind: Kind
    data: np.ndarray
    levels: Sequence[str] = ()

    @classmethod
    def of(cls, column: Column) -> Values:
        return cls(kind_of(column.type), column.values, column.levels)

    @classmethod
    def texts(cls, texts: Sequence[str], codes: Ints) -> Values:
        """The texts may repeat, and an empty one is missing."""
        places, levels = pd.factorize(np.array([text or None for text in texts], object))
        return cls(Kind.TEXT, np.append(places, [-1]).astype(np.int32)[codes], tuple(levels))

    @property
    def missing(self) -> Bools:
        return self.data < 0 if self.kind is Kind.TEXT else np.isnan(self.data)

    @property
    def gap(self) -> float:
        """What stands in `data` for a missing value."""
        return -1 if self.kind is Kind.TEXT else np.nan

    def take(self, rows: Ints) -> Values:
        """Row -1 is missing."""
        return replace(self, data=np.pad(self.data, (0, 1), constant_values=self.gap)[rows])

    def by_level(self, measure: Callable[[str], float]) -> Floats:
        return np.array([*map(measure, self.levels), np.nan], float)[self.data]

    def as_numbers(self) -> Floats:
        return self.by_level(read_number) if self.kind is Kind.TEXT else self.data

    def as_text(self) -> Values:
        if self.kind is Kind.TEXT:
            return self
        codes, distinct = pd.factorize(self.data, sort=True)
        if self.kind is Kind.DATE:
            return Values.texts([text.removesuffix("T00:00:00") for text in write_dates(distinct).tolist()], codes)
        if self.kind is Kind.TRUTH:
            return Values.texts([TRUTHS[bool(each)] for each in distinct], codes)
        return Values.texts([str(int(each)) if is_whole(each) else written(each) for each in distinct.tolist()], codes)

    def compacted(self) -> Values:
        """Without the levels that no row holds."""
        if self.kind is not Kind.TEXT:
            return self
        used = np.flatnonzero(np.bincount(self.data + 1, minlength=1)[1:])
        return self if len(used) == len(self.levels) else self.reordered(used.tolist())

    def reordered(self, order: Sequence[int]) -> Values:
        codes = np.full(len(self.levels) + 1, -1, np.int32)
        codes[list(order)] = np.arange(len(order))
        return Values(Kind.TEXT, codes[self.data], tuple(self.levels[place] for place in order))


def kind_of(type: ColumnType) -> Kind:
    if type.has_levels:
        return Kind.TEXT
    return Kind.DATE if type is ColumnType.DATE else Kind.NUMBER


def is_whole(number: float) -> bool:
    """And small enough for a float to hold every digit."""
    return abs(number) <= 2**53 and number == int(number)


def read_number(text: str) -> float:
    """A level as a number, with yes as 1 and no as 0."""
    with suppress(ValueError):
        number = float(text)
        return number if math.isfinite(number) and "_" not in text else np.nan
    return YES_AND_NO.get(level_key(text), np.nan)


def pairs(one: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
    """A code for each pair of codes, or -1 where either is; and the two codes that each stands for."""
    width = int(other.max(initial=0)) + 1
    joint = np.where((one < 0) | (other < 0), np.nan, one.astype(float) * width + other)
    codes, distinct = pd.factorize(joint)
    return codes, *np.divmod(distinct.astype(np.int64), width)


def to_column(name: str, values: Values, rows: int, type: ColumnType | None = None) -> Column:
    values = replace(values, data=np.broadcast_to(values.data, rows).copy())
    if values.kind is Kind.TRUTH:
        codes = np.nan_to_num(values.data, nan=-1).astype(np.int32)
        return Column(ColumnSpec(name, ColumnType.BINARY, levels=TRUTHS), codes, TRUTHS)
    if values.kind is not Kind.TEXT:
        type = type or (ColumnType.DATE if values.kind is Kind.DATE else ColumnType.NUMBER)
        return Column(ColumnSpec(name, type), values.data)
    if type is None:
        values = Values.texts(values.levels, values.data).compacted()
        if len(values.levels) > max(_MOST_LEVELS, rows / 20):
            return Column(ColumnSpec(name, ColumnType.IDENTIFIER), values.data, values.levels)
        values = values.reordered(sorted(range(len(values.levels)), key=lambda at: natural_key(values.levels[at])))
        type = ColumnType.BINARY if len(values.levels) == 2 else ColumnType.CATEGORY
    return Column(ColumnSpec(name, type, levels=tuple(values.levels)), values.data, values.levels)
