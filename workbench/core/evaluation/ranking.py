"""Cases in order of score: what every threshold would flag."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranking:
    """Cut k flags the cases with the k highest distinct scores, so tied cases always move together."""

    scores: Floats  # distinct, highest first
    tp: Ints  # positives flagged by each cut; cut 0 flags none
    fp: Ints
    places: Ints  # each case's index into `scores`

    @classmethod
    def of(cls, score: Floats, outcome: Bools) -> "Ranking":
        order = np.argsort(score)[::-1]
        ordered = score[order]
        opens = np.ones(len(score), bool)
        opens[1:] = ordered[1:] != ordered[:-1]
        places = np.empty(len(score), np.int32)
        places[order] = np.cumsum(opens, dtype=np.int32) - 1
        flagged = np.append(np.flatnonzero(opens), len(score))
        tp = running_total(outcome[order])[flagged]
        return cls(ordered[opens], tp, flagged - tp, places)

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
        cuts = np.arange(len(self.tp))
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
    def precision_ahead(self) -> Floats:
        """The best precision of each cut from 1 up and of all that flag more. It never rises, so it can be searched."""
        return np.maximum.accumulate(self.precision[::-1])[::-1]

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


def running_total(values: np.ndarray) -> np.ndarray:
    """Sums of the first 0, 1, … n values."""
    return np.concatenate(([0], np.cumsum(values)))
