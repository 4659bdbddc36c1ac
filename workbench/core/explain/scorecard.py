"""A probability as points, in the manner of a credit score."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.presentation.charts import Axis, Bars, Chart, Mark, Points, Rule, Text, class_color

LOWEST, HIGHEST = 300, 850


@dataclass(frozen=True)
class Scorecard:
    """Odds are against the outcome, so that more points mean less risk."""

    base_points: float = 600
    base_odds: float = 20
    points_to_double: float = 40

    def points(self, probability: float) -> float:
        risk = min(max(probability, 1e-12), 1 - 1e-12)
        points = self.base_points + self.points_to_double * math.log2((1 - risk) / risk / self.base_odds)
        return min(max(points, LOWEST), HIGHEST)

    def gauge(self, probability: float, threshold: float | None) -> Chart:
        points, middle = self.points(probability), np.zeros(1)
        cut = HIGHEST if threshold is None else self.points(threshold)
        marks: list[Mark] = [
            Bars(middle, np.array([end]), start, 0.5, True, 0.35, color="muted" if threshold is None else color)
            for start, end, color in ((LOWEST, cut, class_color(1)), (cut, HIGHEST, class_color(0)))
        ]
        marks += [] if threshold is None else [Rule(x=cut, color="muted"), Text(cut, -0.6, "threshold", color="muted")]
        marks += [
            Points(np.array([points]), middle, "diamond", 15, color="ink"),
            Text(points, 0.65, f"{points:.0f} points"),
        ]
        return Chart("", Axis(limits=(LOWEST, HIGHEST)), Axis(limits=(-0.9, 0.9), visible=False), tuple(marks))
