"""Rows with their true class and one model's probabilities: what every figure is computed from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.evaluation.periods import Calendar, Per, Queue
from workbench.core.evaluation.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Scored:
    truth: Ints  # class indices; with two classes, 1 is the positive one
    probabilities: Floats  # rows × classes, all finite
    entities: Ints | None = None  # codes; a row with -1 is an entity of its own
    time: Floats | None = None  # days since 1970
    is_probability: bool = True  # false for an existing score on its own scale, held in column 1
    coverage: float = 1.0  # these rows' share of all cases in the periods that they span
    tie_keys: np.ndarray | None = None  # from which lots are drawn at a capacity
    units: Ints | None = None  # codes of rows that are not independent (an entity's, and copies); the entities if None

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def class_count(self) -> int:
        return self.probabilities.shape[1]

    @property
    def is_binary(self) -> bool:
        return self.class_count == 2

    @property
    def score(self) -> Floats:
        return self.probabilities[:, 1]

    @cached_property
    def outcome(self) -> Bools:
        return self.truth == 1

    @cached_property
    def ranking(self) -> Ranking:
        return self.class_ranking(1)

    def class_ranking(self, index: int) -> Ranking:
        return Ranking.of(np.ascontiguousarray(self.probabilities[:, index]), self.truth == index)

    @cached_property
    def clusters(self) -> Ints | None:
        """The units numbered from 0 with no gaps; None where no unit has two rows."""
        units = self.entities if self.units is None else self.units
        if units is None or not len(self):
            return None
        codes = np.where(units < 0, -1 - np.arange(len(self)), units)
        distinct, clusters = np.unique(codes, return_inverse=True)
        return clusters if len(distinct) < len(self) else None

    @cached_property
    def events(self) -> int:
        """The cases of the rarest class, which limit what the rows can tell. An entity's rows count once."""
        truth = self.truth.astype(int)
        if self.clusters is not None:
            truth = np.unique(self.clusters * self.class_count + truth) % self.class_count
        sizes = np.bincount(truth, minlength=2)
        return int(sizes.min() if self.is_binary else sizes[sizes > 0].min(initial=len(self)))

    @cached_property
    def _calendars(self) -> dict[Per, Calendar]:
        return {}

    def calendar(self, per: Per) -> Calendar:
        if per not in self._calendars:
            self._calendars[per] = Calendar() if per == "cases" or self.time is None else Calendar.of(self.time, per)
        return self._calendars[per]

    @cached_property
    def _queues(self) -> dict[tuple[Per, Calendar | None], Queue]:
        return {}

    def queue(self, per: Per, calendar: Calendar | None = None) -> Queue:
        """With a calendar, the line for a capacity's slots. Without, every row is in line and ties stay together."""
        if (per, calendar) not in self._queues:
            time = None if per == "cases" else self.time
            queue = Queue.of(self.ranking, self.outcome, time, per, self.coverage, calendar)
            self._queues[per, calendar] = queue.drawn(self.outcome, self.tie_keys, self.entities) if calendar else queue
        return self._queues[per, calendar]

    def warm(self, per: Per | None = None) -> None:
        """Do the sorting now, so that each later threshold, cost or capacity `per` period is only a search."""
        if self.is_binary:
            _ = self.ranking.hull, self.ranking.outline, self.ranking.precision
            if self.ranking.has_both_classes:
                _ = self.ranking.roc_auc, self.ranking.average_precision
            if per == "cases" or (per and self.time is not None):
                _ = self.queue(per, self.calendar(per)).by_score

    def take(self, rows: Ints) -> Scored:
        return replace(
            self,
            truth=self.truth[rows],
            probabilities=self.probabilities[rows],
            entities=None if self.entities is None else self.entities[rows],
            time=None if self.time is None else self.time[rows],
            tie_keys=None if self.tie_keys is None else self.tie_keys[rows],
            units=None if self.units is None else self.units[rows],
        )

    def versus_rest(self, index: int) -> Scored:
        """One class as the positive class, against all others."""
        return self._binary(self.truth == index, self.probabilities[:, index])

    def confidence(self) -> Scored:
        """The probability of the likeliest class, against whether that class is the true one."""
        return self._binary(self.probabilities.argmax(axis=1) == self.truth, self.probabilities.max(axis=1))

    def _binary(self, outcome: Bools, score: Floats) -> Scored:
        return replace(self, truth=outcome.astype(np.int8), probabilities=np.column_stack((1 - score, score)))
