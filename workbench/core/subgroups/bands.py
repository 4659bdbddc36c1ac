"""A number or a date in named stretches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.evaluation import date_text
from workbench.core.subgroups.rarity import LEAST_NAMED, Holdings
from workbench.core.table import Column, ColumnType

BANDS = 4
_MOST_UNBANDED = 8  # a number with so few values has a band for each


@dataclass(frozen=True)
class Bands:
    """Stretches of about equal size. Each edge is the start of a band."""

    edges: tuple[float, ...]
    names: tuple[str, ...]

    @classmethod
    def of(cls, column: Column, count: int = BANDS, least: int = LEAST_NAMED, entities: Ints | None = None) -> Bands:
        """No edge or name is a value that fewer than `least` rows or entities hold, or sets so few apart at an end."""
        is_date = column.type is ColumnType.DATE
        held = Holdings.of(np.floor(column.values) if is_date else column.values, entities, least)
        if len(held.values) <= _MOST_UNBANDED and len(held.common):
            edges = held.common[1:].tolist()
        else:
            edges = _edges(held, count, is_date)
        bounds = pairwise([-math.inf, *edges, math.inf])
        return cls(tuple(edges), tuple(_name(held, low, high, is_date) for low, high in bounds))

    def __call__(self, column: Column) -> Column:
        """The column with the bands as its levels."""
        codes = np.where(column.missing, -1, np.searchsorted(self.edges, column.values, side="right"))
        return Column(replace(column.spec, type=ColumnType.ORDERED), codes, self.names)


def _edges(held: Holdings, count: int, is_date: bool) -> list[float]:
    """The roundest numbers near the quantiles. A value that most rows share gets a band of its own."""
    if held.inner is None:
        return []
    values, edges = held.values, set[float]()
    totals = np.cumsum(held.rows)
    first, last = np.searchsorted(values, held.inner)
    shares = (np.arange(1, count)[:, None] + (-0.12, 0, 0.12)) / count
    places = np.searchsorted(totals, np.floor(shares * (totals[-1] - 1)), "right")
    places[1:][places[1:, 1] == places[:-1, 1]] += 1
    for lowest, middle, highest in places.clip(first + 1, last):
        above, near, at_most = values[[lowest - 1, middle, highest]].tolist()
        tried = _round_days(near) if is_date else _round_numbers(near, at_most - above)
        fitting = [edge for edge in tried if above < edge <= at_most]
        # Where every day near by has a few cases, none stands out, and the calendar's own edge will do.
        edges.update([edge for edge in fitting if not held.is_rare(edge)][:1] or (fitting[:1] if is_date else []))
    # Of two edges with no value between them, one is enough.
    return sorted({int(np.searchsorted(values, edge)): edge for edge in sorted(edges)}.values())


def _round_numbers(near: float, width: float) -> Iterator[float]:
    """Ever finer, and on each side of `near`."""
    coarsest = math.floor(math.log10(width)) + 1
    for power in range(coarsest, max(coarsest - 8, -300), -1):
        for step in (10.0**power, 10.0**power / 2):
            multiples = (round((round(near / step) + offset) * step, 1 - power) for offset in (0, -1, 1))
            yield from sorted(multiples, key=lambda each: abs(each - near))


def _round_days(near: float) -> Iterator[float]:
    """The starts of years, of months and of weeks, then days."""
    day = np.datetime64(int(near), "D")
    starts = [np.array([0, 1], f"m8[{unit}]") + day.astype(f"M8[{unit}]") for unit in "YM"]
    monday = near - (near + 3) % 7
    for days in (*(each.astype("M8[D]") for each in starts), monday + np.array([0, 7]), near + np.arange(-7, 8)):
        yield from sorted(days.astype(float).tolist(), key=lambda each: abs(each - near))


def _name(held: Holdings, low: float, high: float, is_date: bool) -> str:
    write = date_text if is_date else _exact
    inside: Floats = held.values[slice(*np.searchsorted(held.values, (low, high)))]
    if len(inside) == 1 and not held.is_rare(inside[0]):
        return write(inside[0])
    if low == -math.inf:
        return "any" if high == math.inf else f"{'before' if is_date else 'under'} {write(high)}"
    if high == math.inf:
        return f"from {write(low)}" if is_date else f"{write(low)} or more"
    is_whole = not (low % 1 or high % 1 or (inside % 1).any())
    if is_whole and not held.is_rare(high - 1):
        return f"{write(low)} to {write(high - 1)}"
    return f"{write(low)} to {'before' if is_date else 'under'} {write(high)}"


def _exact(value: float) -> str:
    return f"{value:z.12g}"
