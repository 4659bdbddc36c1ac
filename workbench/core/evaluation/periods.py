"""Calendar periods, and the cases of each in order of score."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.evaluation.ranking import Cuts, Ranking, running_total

type Per = Literal["day", "week", "month", "cases"]
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_ROUNDING = 1e-9  # 0.29 × 100 is 29 slots, though in floating point it falls just short


def period_bounds(time: Floats, per: Per) -> tuple[Floats, Floats]:
    """The first day of each date's period and of the next, as days since 1970. Weeks start on Monday."""
    day = np.floor(time)
    if per == "month":
        month = day.astype("datetime64[D]").astype("datetime64[M]")
        first, following = ((month + np.timedelta64(ahead, "M")).astype("datetime64[D]") for ahead in (0, 1))
        return np.where(np.isnan(day), np.nan, first.astype(float)), following.astype(float)
    return (day, day + 1) if per == "day" else (monday := day - (day + 3) % 7, monday + 7)


def date_text(day: float) -> str:
    return str(np.datetime64(int(day), "D"))


@dataclass(frozen=True, eq=False)
class Queue:
    """Cases lined up by period, highest score first. A case with no date is in no period, and not in line."""

    ranking: Ranking
    rows: Ints  # in line
    keys: Ints  # rising along the line, and equal only for tied scores in one period
    hits: Ints  # positives before each position
    edges: Ints  # period p holds positions edges[p] to edges[p + 1]
    first_days: Floats
    shares: Floats  # the share of each period's capacity that falls to these cases

    @classmethod
    def of(cls, ranking: Ranking, outcome: Bools, time: Floats | None, per: Per, coverage: float | None) -> Queue:
        """With no `coverage`, every period has its whole capacity. With no `time`, all cases are one period."""
        days = np.zeros(len(outcome)) if time is None else np.floor(time)
        dated = np.flatnonzero(~np.isnan(days))
        calendar, day_of = np.unique(days[dated], return_inverse=True)
        first_days, period_of = np.unique(period_bounds(calendar, per)[0], return_inverse=True)
        keys = period_of[day_of] * len(ranking.tp) + ranking.places[dated]
        order = np.argsort(keys, kind="stable")
        rows, keys = dated[order], keys[order]
        edges = np.searchsorted(keys, np.arange(len(first_days) + 1) * len(ranking.tp))
        shares = np.ones(len(first_days))
        if coverage is not None and time is not None and len(dated):
            shares = coverage * _completeness(calendar, first_days, per)
        return cls(ranking, rows, keys, running_total(outcome[rows]), edges, first_days, shares)

    @property
    def starts(self) -> Ints:
        return self.edges[:-1]

    @cached_property
    def _remainders(self) -> Floats:
        # A share of 2.4 slots is 2 in some periods and 3 in others, evenly spread; rounding down would understate it.
        return np.arange(len(self.shares)) * _GOLDEN_RATIO % 1 * (self.shares < 1) + _ROUNDING

    def slots(self, capacity: float) -> Ints:
        return np.floor(capacity * self.shares + self._remainders).astype(int)

    def reach(self, capacity: float) -> Ints:
        """Where each period's slots run out. Tied cases that do not all fit are all left out."""
        limit = self.starts + self.slots(capacity)
        first_left_out = self.keys[np.minimum(limit, len(self.keys) - 1)]
        return np.where(limit >= self.edges[1:], self.edges[1:], np.searchsorted(self.keys, first_left_out))

    def above(self, threshold: float | None) -> Ints:
        """Where each period's scores fall below the threshold."""
        periods = np.arange(len(self.shares))
        return np.searchsorted(self.keys, periods * len(self.ranking.tp) + self.ranking.cut(threshold))

    def scores_at(self, positions: Ints) -> Floats:
        return self.ranking.scores[self.keys[positions] % len(self.ranking.tp)]

    def flags(self, ends: Ints) -> Bools:
        """Which cases stand before their period's end."""
        flags = np.zeros(len(self.ranking.places), bool)
        flags[self.rows] = self._before(ends)
        return flags

    def cuts_before(self, ends: Ints) -> Cuts:
        """What each threshold would flag among the cases that stand before their period's end."""
        positions, scores, outcomes = self.by_score
        kept = self._before(ends).take(positions)
        return Cuts.along(scores[kept], outcomes[kept])

    def _before(self, ends: Ints) -> Bools:
        stretches = np.column_stack((ends - self.starts, self.edges[1:] - ends)).ravel()
        return np.repeat(np.tile((True, False), len(ends)), stretches)

    @cached_property
    def by_score(self) -> tuple[Ints, Floats, Bools]:
        """The positions in order of score, whatever their period, with their scores and outcomes."""
        positions = np.argsort(self.keys % len(self.ranking.tp))
        return positions, self.scores_at(positions), np.diff(self.hits)[positions] > 0

    @cached_property
    def needs(self) -> Floats:
        """For each position in line, the least capacity that reaches it."""
        sizes = np.diff(self.edges)
        rank = np.searchsorted(self.keys, self.keys, side="right") - np.repeat(self.starts, sizes)
        return (rank - np.repeat(self._remainders, sizes)) / np.repeat(self.shares, sizes)

    @cached_property
    def by_capacity(self) -> Ranking:
        """What each capacity would flag: its scores are capacities, negated so that the smallest comes first."""
        return Ranking.of(-self.needs, np.diff(self.hits) > 0)


def _completeness(calendar: Floats, first_days: Floats, per: Per) -> Floats:
    """How much of each period the dates span; only the first and the last can be cut short."""
    following = period_bounds(first_days, per)[1]
    inside = np.minimum(following, calendar[-1] + 1) - np.maximum(first_days, calendar[0])
    # Data stamped on working days, or once a period, spans less than the calendar does even in a whole period.
    spans = calendar[np.searchsorted(calendar, following) - 1] - calendar[np.searchsorted(calendar, first_days)] + 1
    return np.maximum(inside / (following - first_days), spans / spans.max())
