"""Do the probabilities mean what they say?"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.evaluation.intervals import (
    LEAST_EVENTS,
    Estimate,
    Interval,
    Z,
    few_entities_factor,
    few_events_factor,
    normal,
    wilson,
)
from workbench.core.evaluation.scored import Scored

CALIBRATION_FIGURES = {  # key: label, help
    "calibration_slope": (
        "Calibration slope",
        "1 is ideal. Below 1 the probabilities are too extreme; above 1 they are too cautious.",
    ),
    "calibration_intercept": (
        "Calibration intercept",
        "0 is ideal. Below 0 the probabilities are too high on the whole; above 0 they are too low.",
    ),
    "calibration_error": (
        "Calibration error",
        "The mean gap between predicted and observed rates, over up to ten equal groups of cases. 0 is ideal.",
    ),
}
_BINS = 10
_LEAST_BIN = 20
_SUREST = 1e-12


@dataclass(frozen=True, eq=False)
class Reliability:
    """Cases in bins of equal size by probability; tied cases share a bin."""

    sizes: Ints
    predicted: Floats
    observed: Floats
    variances: Floats  # of `observed`

    @classmethod
    def of(cls, scored: Scored) -> Reliability:
        ranking = scored.ranking
        count = int(np.clip(len(scored) // _LEAST_BIN, 2, _BINS))
        above = ranking.tp + ranking.fp
        middles = (above[:-1] + above[1:]) * count // (2 * len(scored))
        from_top = np.cumsum(np.diff(middles, prepend=middles[0]) > 0)
        bins = (from_top[-1] - from_top)[ranking.places]
        sizes = np.bincount(bins)
        observed = np.bincount(bins, scored.outcome) / sizes
        variances = observed * (1 - observed) / sizes
        if scored.clusters is not None:
            entities = int(scored.clusters.max()) + 1
            totals = np.bincount(
                bins * entities + scored.clusters, scored.outcome - observed[bins], len(sizes) * entities
            )
            squares = (totals.reshape(len(sizes), entities) ** 2).sum(axis=1)
            variances = np.maximum(variances, squares / sizes**2 * few_entities_factor(entities))
        return cls(sizes, np.bincount(bins, scored.score) / sizes, observed, variances)

    def bounds(self) -> list[Interval]:
        return [wilson(*each) for each in zip(self.observed, self.sizes, self.variances, strict=True)]

    def error(self) -> tuple[float, Interval]:
        weights = self.sizes / self.sizes.sum()
        error = float(weights @ np.abs(self.observed - self.predicted))
        spreads = weights * np.sqrt(np.maximum(self.variances, self.predicted * (1 - self.predicted) / self.sizes))
        margin = Z * float(np.linalg.norm(spreads))
        # Noise alone opens gaps, even for true probabilities, so the lower end allows for what noise would give.
        noise = math.sqrt(2 / math.pi) * float(spreads.sum()) + math.sqrt(1 - 2 / math.pi) * margin
        return error, (max(error - max(noise, margin), 0.0), min(error + margin, 1.0))


def calibration_figures(scored: Scored) -> dict[str, tuple[float | None, Interval | None]]:
    """Slope, intercept and error with their intervals. With several classes, those of the likeliest class."""
    if not scored.is_probability or not len(scored):
        return dict.fromkeys(CALIBRATION_FIGURES, (None, None))
    binary = scored if scored.is_binary else scored.confidence()
    figures = _figures(binary)
    return figures if binary.events >= LEAST_EVENTS else {key: (value, None) for key, (value, _) in figures.items()}


def _figures(binary: Scored) -> dict[str, tuple[float | None, Interval | None]]:
    figures: dict[str, tuple[float | None, Interval | None]] = dict.fromkeys(CALIBRATION_FIGURES, (None, None))
    figures["calibration_error"] = Reliability.of(binary).error()
    if not binary.ranking.has_both_classes:
        return figures
    probability = np.clip(binary.score, _SUREST, 1 - _SUREST)
    log_odds = np.log(probability / (1 - probability))
    ones, widening = np.ones_like(log_odds), few_events_factor(binary.events)
    if shift := _last_coefficient(ones[None], log_odds, binary.outcome):
        figures["calibration_intercept"] = shift.value, normal(shift.value, shift.variance(binary.clusters) * widening)
    if np.ptp(log_odds) > 1e-6 and (tilt := _last_coefficient(np.stack((ones, log_odds)), log_odds, binary.outcome)):
        figures["calibration_slope"] = 1 + tilt.value, normal(1 + tilt.value, tilt.variance(binary.clusters) * widening)
    return figures


def _last_coefficient(terms: Floats, offset: Floats, outcome: Floats) -> Estimate | None:
    """Of a logistic regression, by Newton's method. None where the classes separate, and it has no finite value."""
    sign = 2.0 * outcome - 1

    def evaluate(coefficients: Floats) -> tuple[float, Floats]:
        odds_against = np.exp(np.minimum(-sign * (offset + np.dot(coefficients, terms)), 300))
        return float(np.log1p(odds_against).sum()), odds_against / (1 + odds_against)

    coefficients = np.zeros(len(terms))
    loss, surprise = evaluate(coefficients)
    for _ in range(40):
        curvature = (terms * (surprise * (1 - surprise))) @ terms.T
        if np.linalg.eigvalsh(curvature)[0] < 1e-10:
            return None
        inverse, residuals = np.linalg.inv(curvature), sign * surprise
        step = inverse @ (terms @ residuals)
        if np.abs(step).max() < 1e-4:
            return Estimate(float(coefficients[-1] + step[-1]), np.dot(inverse[-1], terms) * residuals)
        step /= max(np.abs(step).max() / 5, 1)
        while (trial := evaluate(coefficients + step))[0] > loss + 1e-9:
            step /= 2
        coefficients, (loss, surprise) = coefficients + step, trial
    return None
