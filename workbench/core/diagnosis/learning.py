"""A learning curve: the model fitted on ever fewer rows, and judged each time on the same unseen ones."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.base import InputError, Progress
from workbench.core.diagnosis.refitting import Gain, Trial, gain, has_every_class, latest, metric_of, shortfall
from workbench.core.evaluation import Interval, Metric
from workbench.core.study import Fold, Study

_MOST_ROWS, _MOST_CELLS = 100_000, 2_000_000
_HALVINGS, _LEAST_ROWS = 4, 20
_SMALL_SHARE, _SMALL_GAIN = 0.02, 0.001  # a gain under this share of the shortfall, or under this much, is small


@dataclass(frozen=True)
class CurvePoint:
    rows: int  # learned from, on average over the folds
    value: float
    interval: Interval | None


@dataclass(frozen=True)
class LearningCurve:
    metric: Metric
    points: tuple[CurvePoint, ...]  # the fewest rows first
    last_gain: Gain  # from the last doubling
    judged_rows: int
    development_rows: int
    is_sampled: bool  # the curve stops short of the rows that the model learned from
    by_time: bool

    @property
    def verdict(self) -> Literal["rising", "level", "unclear"]:
        low, high = self.last_gain.interval
        left = shortfall(self.points[-1].value, self.metric)
        small = max(_SMALL_SHARE * left, _SMALL_GAIN)
        if left < small:  # next to perfect already
            return "level"
        if low > 0 and self.last_gain.value > small / 2:
            return "rising"
        return "level" if high < small else "unclear"


def learning_curve(study: Study, name: str, progress: Progress | None = None) -> LearningCurve:
    progress, metric = progress or Progress(), metric_of(study.plan)
    progress.report(0, "Dividing the rows")
    trial = Trial.of(study, name, study.development.folds, _MOST_ROWS, _MOST_CELLS)
    development, fits, points = trial.development, [], list[CurvePoint]()
    for halvings in range(_HALVINGS + 1):
        share = 0.5**halvings
        parts = [latest(development, fold.training, share * len(fold.training)) for fold in development.folds]
        rows = round(np.mean([len(each) for each in parts]))
        is_smaller = not points or rows < 0.75 * points[-1].rows  # a few large entities cannot be halved
        if not is_smaller or rows < _LEAST_ROWS or not all(has_every_class(development, each) for each in parts):
            break
        progress.report(1 - share, f"Learning from {rows:,} rows")
        folds = [Fold(part, fold.held_out) for part, fold in zip(parts, development.folds, strict=True)]
        try:
            scored = trial.judged([trial.refit(fold, progress)[1] for fold in folds], progress)
        except InputError:  # in so few rows, it may be that no feature varies
            break
        value, interval = metric.measure(scored)
        if value is None:
            break
        fits.append(scored)
        points.append(CurvePoint(rows, value, interval))
    if len(points) < 2:
        raise InputError("The development rows are too few to halve for a learning curve. More would surely help.")
    return LearningCurve(
        metric,
        tuple(reversed(points)),
        gain(fits[0], fits[1], metric),
        len(development.held_out),
        len(study.development),
        trial.is_sampled,
        bool(development.split.time),
    )
