"""Calendar periods, and the cases of each in order of score."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.evaluation.ranking import Cuts, Ranking, running_total
from workbench.core.evaluation.ties import Keys, draw_lots

type Per = Literal["day", "week", "month", "cases"]
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_ROUNDING = 1e-9  # 0.29 × 100 is 29 slots, though in floating point it falls just short
_IDLE = 0.05  # a weekday with less than this share of the busiest one's cases is a day off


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


@dataclass(frozen=True)
class Calendar:
    """The days on which cases come. Monday to Friday is a whole week only where weekends have none."""

    weekdays: str = "1111111"  # from Monday
    stamps: int = 0  # the dates in a period, where cases are dated only now and then, as on the first of the month

    @classmethod
    def of(cls, time: Floats, per: Per) -> Calendar:
        days, cases = np.unique(np.floor(time[~np.isnan(time)]), return_counts=True)
        if len(days) < 2 or np.median(np.diff(days)) >= 7:
            dates = np.unique(period_bounds(days, per)[0], return_counts=True)[1]
            return cls(stamps=int(np.median(dates)) if len(days) else 1)
        passed = (int(days[-1] - days[0]) - (np.arange(7) - _weekday(days[:1])) % 7) // 7 + 1
        load = np.bincount(_weekday(days), cases, 7) / np.maximum(passed, 1)
        is_idle = (passed > 0) & (load < _IDLE * load.max())
        return cls("".join("0" if idle else "1" for idle in is_idle))

    def completeness(self, days: Floats, first_days: Floats, per: Per) -> Floats:
        """How much of each period these distinct days span; only the first and the last can be cut short."""
        following = period_bounds(first_days, per)[1]
        start, end = np.maximum(first_days, days[0]), np.minimum(following, days[-1] + 1)
        if self.stamps:
            shares = (np.searchsorted(days, end) - np.searchsorted(days, start)) / self.stamps
            shares[1:-1] = 1
        else:
            shares = self._working_days(start, end) / self._working_days(first_days, following)
        return np.minimum(shares, 1)

    def _working_days(self, start: Floats, end: Floats) -> Ints:
        count = np.busday_count(start.astype("datetime64[D]"), end.astype("datetime64[D]"), self.weekdays)
        return np.maximum(count, 1)


def _weekday(days: Floats) -> Ints:
    return (days.astype(int) + 3) % 7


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
    is_drawn: bool = False  # tied cases stand in the order of their lots, so the slots may run out among them
    repeats: int = 0  # rows that are not in line, because another row of their entity is

    @classmethod
    def of(
        cls,
        ranking: Ranking,
        outcome: Bools,
        time: Floats | None,
        per: Per,
        coverage: float | None,
        calendar: Calendar | None = None,
    ) -> Queue:
        """With no `coverage`, every period has its whole capacity. With no `time`, all cases are one period."""
        days = np.zeros(len(outcome)) if time is None else np.floor(time)
        dated = np.flatnonzero(~np.isnan(days))
        distinct, day_of = np.unique(days[dated], return_inverse=True)
        first_days, period_of = np.unique(period_bounds(distinct, per)[0], return_inverse=True)
        keys = period_of[day_of] * len(ranking.tp) + ranking.places[dated]
        order = np.argsort(keys, kind="stable")
        rows, keys = dated[order], keys[order]
        edges = np.searchsorted(keys, np.arange(len(first_days) + 1) * len(ranking.tp))
        shares = np.ones(len(first_days))
        if coverage is not None and time is not None and len(dated):
            shares = coverage * (calendar.completeness if calendar else _legacy_completeness)(distinct, first_days, per)
        return cls(ranking, rows, keys, running_total(outcome[rows]), edges, first_days, shares)

    def drawn(self, outcome: Bools, tie_keys: Keys | None, entities: Ints | None) -> Queue:
        """With ties in the order of their lots, and only each entity's first row of a period."""
        rows, keys, width = self.rows.copy(), self.keys, len(self.ranking.tp)
        is_tied = keys[1:] == keys[:-1]
        tied = np.flatnonzero(np.append(is_tied, False) | np.append(False, is_tied)) if len(rows) else rows
        own = np.zeros(len(tied), np.uint64) if tie_keys is None else tie_keys[rows[tied]]
        lots = draw_lots(own + self.first_days[keys[tied] // width].astype(int).view(np.uint64), outcome[rows[tied]])
        rows[tied] = rows[tied[np.lexsort((lots, keys[tied]))]]
        if entities is not None:
            people = np.unique(np.where(entities[rows] < 0, -1 - rows, entities[rows]), return_inverse=True)[1]
            firsts = np.sort(np.unique(keys // width * len(rows) + people, return_index=True)[1])
            rows, keys = rows[firsts], keys[firsts]
        edges, repeats = np.searchsorted(keys, np.arange(len(self.edges)) * width), len(self.rows) - len(rows)
        hits = running_total(outcome[rows])
        return replace(self, rows=rows, keys=keys, hits=hits, edges=edges, is_drawn=True, repeats=repeats)

    @property
    def starts(self) -> Ints:
        return self.edges[:-1]

    @cached_property
    def _remainders(self) -> Floats:
        # A share of 2.4 slots is 2 in some periods and 3 in others, evenly spread; rounding down would understate it.
        return np.arange(len(self.shares)) * _GOLDEN_RATIO % 1 * (self.shares < 1) + _ROUNDING

    def slots(self, capacity: float) -> Ints:
        slots = np.floor(capacity * self.shares + self._remainders).astype(int)
        if self.is_drawn and len(slots) and not slots.any():  # few cases never round down to no slot at all
            slots[self.shares.argmax()] = 1
        return slots

    def reach(self, capacity: float) -> Ints:
        """Where each period's slots run out. Without lots, tied cases that do not all fit are all left out."""
        limit = self.starts + self.slots(capacity)
        if not self.is_drawn:
            limit = np.where(limit >= self.edges[1:], limit, self._tie_at(limit)[0])
        return np.minimum(limit, self.edges[1:])

    def split_ties(self, ends: Ints) -> tuple[int, int]:
        """How many cases are in a tie within which their period ends, and how many of them stand before the end."""
        first, after = self._tie_at(ends)
        is_split = (ends < self.edges[1:]) & (first < ends)
        return int((after - first)[is_split].sum()), int((ends - first)[is_split].sum())

    def _tie_at(self, positions: Ints) -> tuple[Ints, Ints]:
        keys = self.keys[np.minimum(positions, len(self.keys) - 1)]
        return np.searchsorted(self.keys, keys), np.searchsorted(self.keys, keys, side="right")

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
        positions = np.arange(len(self.keys))
        rank = (positions + 1 if self.is_drawn else self._tie_at(positions)[1]) - np.repeat(self.starts, sizes)
        return (rank - np.repeat(self._remainders, sizes)) / np.repeat(self.shares, sizes)

    @cached_property
    def by_capacity(self) -> Ranking:
        """What each capacity would flag: its scores are capacities, negated so that the smallest comes first."""
        return Ranking.of(-self.needs, np.diff(self.hits) > 0)


def _legacy_completeness(days: Floats, first_days: Floats, per: Per) -> Floats:
    """For a rule saved without a calendar: the period that the dates span most of is taken to be whole."""
    following = period_bounds(first_days, per)[1]
    inside = np.minimum(following, days[-1] + 1) - np.maximum(first_days, days[0])
    spans = days[np.searchsorted(days, following) - 1] - days[np.searchsorted(days, first_days)] + 1
    return np.maximum(inside / (following - first_days), spans / spans.max())
