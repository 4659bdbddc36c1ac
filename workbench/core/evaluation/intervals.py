"""95% intervals in closed form.

An estimate's error is, to first order, a sum of one term per row: that row's influence. Summing the terms within each
entity before squaring them gives the variance that resampling entities would, at the price of one pass.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints

type Interval = tuple[float, float]
Z = 1.959963984540054
LEAST_EVENTS = 5  # with fewer cases of a class, a variance cannot be estimated, and its interval is withheld


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    influence: Floats

    def variance(self, clusters: Ints | None) -> float:
        if clusters is None:
            return float(self.influence @ self.influence)
        totals = np.bincount(clusters, self.influence)
        return float(totals @ totals) * few_entities_factor(len(totals))


def mean_of(values: Floats) -> Estimate:
    mean = float(values.mean())
    return Estimate(mean, (values - mean) / len(values))


def few_events_factor(events: int) -> float:
    """Widens a variance that rests on few cases of a class: Student's t in place of the normal."""
    freedom = max(events - 1, 1)
    t = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    return (t / Z) ** 2


def few_entities_factor(count: int) -> float:
    """Widens a variance taken from few entities: Bessel's correction, and Student's t in place of the normal."""
    freedom = max(count - 1, 1)
    return (freedom + 1) / freedom * few_events_factor(count)


def normal(value: float, variance: float) -> Interval:
    margin = Z * math.sqrt(max(variance, 0))
    return value - margin, value + margin


def log_normal(value: float, variance: float) -> Interval:
    """For a mean of losses, which a few large ones skew upward."""
    factor = math.exp(Z * math.sqrt(variance) / value) if value > 0 else 1
    return value / factor, value * factor


def logit_normal(share: float, variance: float) -> Interval:
    """For a figure strictly between 0 and 1, whose error is skewed away from the nearer end."""
    odds, factor = share / (1 - share), math.exp(min(Z * math.sqrt(variance) / (share * (1 - share)), 100))
    return odds / (odds + factor), odds * factor / (odds * factor + 1)


def wilson(share: float, size: float, variance: float = 0) -> Interval:
    """For a share of `size` cases. A known variance sets the effective size in its place (the design effect)."""
    if variance > 1e-18 and 0 < share < 1:
        size = share * (1 - share) / variance
    weight = Z * Z / size
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return (0.0 if share == 0 else centre - margin), (1.0 if share == 1 else centre + margin)


def difference(first: float, first_bounds: Interval, second: float, second_bounds: Interval) -> Interval:
    """Newcombe's interval for first − second, from the intervals of two independent estimates."""
    below = math.hypot(first - first_bounds[0], second_bounds[1] - second)
    above = math.hypot(first_bounds[1] - first, second - second_bounds[0])
    return first - second - below, first - second + above
