"""Rows with their true class and one model's probabilities: what every figure is computed from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.evaluation.periods import Per, Queue
from workbench.core.evaluation.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Scored:
    truth: Ints  # class indices; with two classes, 1 is the positive one
    probabilities: Floats  # rows × classes, all finite
    entities: Ints | None = None  # codes; a row with -1 is an entity of its own
    time: Floats | None = None  # days since 1970
    is_probability: bool = True  # false for an existing score on its own scale, held in column 1
    coverage: float = 1.0  # these rows' share of all cases in the periods that they span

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
        """The entities numbered from 0 with no gaps; None where no entity has two rows."""
        if self.entities is None or not len(self):
            return None
        codes = np.where(self.entities < 0, -1 - np.arange(len(self)), self.entities)
        distinct, clusters = np.unique(codes, return_inverse=True)
        return clusters if len(distinct) < len(self) else None

    @cached_property
    def _queues(self) -> dict[Per, Queue]:
        return {}

    def queue(self, per: Per) -> Queue:
        if per not in self._queues:
            time = None if per == "cases" else self.time
            self._queues[per] = Queue.of(self.ranking, self.outcome, time, per, self.coverage)
        return self._queues[per]

    def warm(self, per: Per | None = None) -> None:
        """Do the sorting now, so that each later threshold, cost or capacity `per` period is only a search."""
        if self.is_binary:
            _ = self.ranking.hull, self.ranking.outline, self.ranking.precision
            if self.ranking.has_both_classes:
                _ = self.ranking.roc_auc, self.ranking.average_precision
            if per == "cases" or (per and self.time is not None):
                _ = self.queue(per).by_score

    def take(self, rows: Ints) -> Scored:
        return replace(
            self,
            truth=self.truth[rows],
            probabilities=self.probabilities[rows],
            entities=None if self.entities is None else self.entities[rows],
            time=None if self.time is None else self.time[rows],
        )

    def versus_rest(self, index: int) -> Scored:
        """One class as the positive class, against all others."""
        return self._binary(self.truth == index, self.probabilities[:, index])

    def confidence(self) -> Scored:
        """The probability of the likeliest class, against whether that class is the true one."""
        return self._binary(self.probabilities.argmax(axis=1) == self.truth, self.probabilities.max(axis=1))

    def _binary(self, outcome: Bools, score: Floats) -> Scored:
        return replace(self, truth=outcome.astype(np.int8), probabilities=np.column_stack((1 - score, score)))
