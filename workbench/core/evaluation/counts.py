"""The four outcomes of a yes-or-no decision, the rates made of them, and the rates' intervals."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.evaluation.intervals import Interval, few_entities_factor, wilson


@dataclass(frozen=True)
class Rate:
    label: str
    help: str
    undefined: str  # why, when the denominator is zero
    part: tuple[int, ...]  # the numerator's weight of each cell: TN, FP, FN, TP, which is 2 × outcome + flag
    whole: tuple[int, ...]


_NO_POSITIVES, _NO_NEGATIVES = "there are no positive cases", "there are no negative cases"
RATES = {
    "recall": Rate(
        "Recall", "The share of positive cases that are flagged.", _NO_POSITIVES, (0, 0, 0, 1), (0, 0, 1, 1)
    ),
    "precision": Rate(
        "Precision", "The share of flagged cases that are positive.", "nothing is flagged", (0, 0, 0, 1), (0, 1, 0, 1)
    ),
    "specificity": Rate(
        "Specificity", "The share of negative cases that are left alone.", _NO_NEGATIVES, (1, 0, 0, 0), (1, 1, 0, 0)
    ),
    "false_positive_rate": Rate(
        "False-alarm rate",
        "The share of negative cases that are flagged (the false-positive rate).",
        _NO_NEGATIVES,
        (0, 1, 0, 0),
        (1, 1, 0, 0),
    ),
    "f1": Rate(
        "F1",
        "The harmonic mean of precision and recall: high only when both are.",
        "there are no positive cases and nothing is flagged",
        (0, 0, 0, 2),
        (0, 1, 1, 2),
    ),
    "accuracy": Rate(
        "Accuracy", "The share of decisions that are right.", "there are no cases", (1, 0, 0, 1), (1, 1, 1, 1)
    ),
    "selection_rate": Rate(
        "Flagged",
        "The share of all cases that are flagged (the selection rate).",
        "there are no cases",
        (0, 1, 0, 1),
        (1, 1, 1, 1),
    ),
    "prevalence": Rate(
        "Prevalence", "The share of all cases that are positive.", "there are no cases", (0, 0, 1, 1), (1, 1, 1, 1)
    ),
}


@dataclass(frozen=True)
class Counts:
    """Whole numbers as observed; fractions once restated for another prevalence or volume."""

    tn: float
    fp: float
    fn: float
    tp: float

    @property
    def cells(self) -> tuple[float, float, float, float]:
        return self.tn, self.fp, self.fn, self.tp

    @property
    def total(self) -> float:
        return sum(self.cells)

    @property
    def positives(self) -> float:
        return self.fn + self.tp

    @property
    def negatives(self) -> float:
        return self.tn + self.fp

    @property
    def flagged(self) -> float:
        return self.fp + self.tp

    def weigh(self, weights: tuple[float, ...]) -> float:
        return sum(count * weight for count, weight in zip(self.cells, weights, strict=True))

    def rate(self, key: str) -> float | None:
        whole = self.weigh(RATES[key].whole)
        return self.weigh(RATES[key].part) / whole if whole else None

    def interval(self, key: str, covariance: Floats | None = None, scale: float = 1) -> Interval | None:
        """Wilson's, for counts that are `scale` times those observed. Without a covariance, cases are independent."""
        rate, share = RATES[key], self.rate(key)
        if share is None:
            return None
        whole, variance = self.weigh(rate.whole), 0.0
        gradient = (np.array(rate.part) - share * np.array(rate.whole)) / whole
        if covariance is not None:
            variance = float(gradient @ covariance @ gradient)
        elif key == "f1":
            variance = float(gradient**2 @ self.cells)
        return wilson(share, whole / scale, variance)


def cell_covariance(cells: Ints, clusters: Ints | None) -> Floats:
    """How the four counts would vary between samples of as many cases, or of as many entities."""
    counts = np.bincount(cells, minlength=4)
    shares = counts / len(cells)
    if clusters is None:
        return np.diag(counts) - np.outer(counts, shares)
    by_entity = np.bincount(clusters * 4 + cells, minlength=4 * (int(clusters.max()) + 1)).reshape(-1, 4)
    residuals = by_entity - np.outer(by_entity.sum(axis=1), shares)
    return residuals.T @ residuals * few_entities_factor(len(by_entity))
