"""Cases in order of score: what every threshold would flag."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Cuts:
    """Cut k flags the cases with the k highest distinct scores, so tied cases always move together."""

    scores: Floats  # distinct, highest first
    tp: Ints  # positives flagged by each cut; cut 0 flags none
    fp: Ints

    @staticmethod
    def along(score: Floats, outcome: Bools) -> Cuts:
        """Of cases that are already in order, highest score first."""
        edges = np.ones(len(score) + 1, bool)
        edges[1:-1] = score[1:] != score[:-1]
        flagged, caught = np.flatnonzero(edges), running_total(outcome)
        if len(flagged) < len(edges):
            score, caught = score[flagged[:-1]], caught[flagged]
        return Cuts(score, caught, flagged - caught)

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    def cuts(self, thresholds: Floats) -> Ints:
        """The cuts that flag the cases with score ≥ threshold."""
        return len(self.scores) - np.searchsorted(self.scores[::-1], thresholds)

    def cut(self, threshold: float | None) -> int:
        return len(self.scores) if threshold is None else int(self.cuts(np.array([threshold], float))[0])

    def threshold(self, cut: int) -> float:
        """The highest threshold that makes this cut, or for cut 0 the lowest."""
        return float(self.scores[cut - 1] if cut else np.nextafter(self.scores[0], np.inf))

    @cached_property
    def hull(self) -> Ints:
        """The corners of the ROC curve's convex hull. The best cost, F1 and Youden index always lie on one."""
        turns = np.ones(len(self.tp), bool)
        turns[1:-1] = (self.tp[1:-1] > self.tp[:-2]) & (self.fp[2:] > self.fp[1:-1])
        cuts = np.flatnonzero(turns)
        while len(cuts) > 2:
            rise, run = np.diff(self.tp[cuts]), np.diff(self.fp[cuts])
            corner = rise[:-1] * run[1:] > rise[1:] * run[:-1]
            if corner.all():
                break
            cuts = cuts[np.concatenate(([True], corner, [True]))]
        return cuts

    @cached_property
    def precision(self) -> Floats:
        """Of cuts 1 and up."""
        return self.tp[1:] / (self.tp[1:] + self.fp[1:])

    @cached_property
    def roc_auc(self) -> float:
        return float(np.diff(self.fp) @ (self.tp[:-1] + self.tp[1:]) / (2 * self.positives * self.negatives))

    @cached_property
    def average_precision(self) -> float:
        return min(float(np.diff(self.tp) @ self.precision / self.positives), 1.0)

    @cached_property
    def outline(self) -> Ints:
        """Enough cuts to draw any curve: between two of them, neither rate moves by more than a pixel or so."""
        if len(self.tp) <= 600:
            return np.arange(len(self.tp))
        steps = np.linspace(0, 1, 250)
        marks = [np.searchsorted(counts, np.ceil(steps * counts[-1]).astype(int)) for counts in (self.tp, self.fp)]
        after = np.concatenate([*marks, np.geomspace(1, len(self.scores), 40).astype(int), [len(self.scores)]])
        # A large tie is one long step; keeping its start keeps its slope.
        before = np.maximum(after - 1, 0)
        long = self.tp[after] - self.tp[before] + self.fp[after] - self.fp[before] > 1
        return np.union1d(after, before[long])


@dataclass(frozen=True, eq=False)
class Ranking(Cuts):
    places: Ints  # each case's index into `scores`

    @classmethod
    def of(cls, score: Floats, outcome: Bools) -> Ranking:
        order = np.argsort(score)[::-1]
        cuts = Cuts.along(score[order], outcome[order])
        places = np.empty(len(score), np.int32)
        places[order] = np.repeat(np.arange(len(cuts.scores), dtype=np.int32), np.diff(cuts.tp + cuts.fp))
        return cls(cuts.scores, cuts.tp, cuts.fp, places)


def running_total(flags: Bools) -> Ints:
    """How many are true among the first 0, 1, … n."""
    totals = np.zeros(len(flags) + 1, int)
    totals[1:] = flags
    return np.cumsum(totals, out=totals)
