"""One model's figures with their intervals, and its paired comparison with the leader."""

from dataclasses import dataclass

from workbench.core.evaluation.calibration import CALIBRATION_FIGURES, calibration_figures
from workbench.core.evaluation.intervals import Estimate, normal
from workbench.core.evaluation.metrics import METRICS, Metric
from workbench.core.evaluation.scored import Scored

# The label and the help text of each key of a Summary.
FIGURES = {key: (metric.label, metric.help) for key, metric in METRICS.items()} | CALIBRATION_FIGURES


@dataclass(frozen=True)
class Summary:
    values: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]

    def as_json(self) -> dict[str, object]:
        return with_intervals(self.values, self.intervals)


@dataclass(frozen=True)
class Comparison:
    difference: float | None  # this model's figure minus the leader's
    interval: tuple[float, float] | None
    clearly_worse: bool


def summarise(scored: Scored) -> Summary:
    figures = {key: metric.measure(scored) for key, metric in METRICS.items()} | calibration_figures(scored)
    return Summary({key: pair[0] for key, pair in figures.items()}, {key: pair[1] for key, pair in figures.items()})


def compare(scored: Scored, leader: Scored, metric: Metric) -> Comparison:
    """Both must hold the same rows. For ROC AUC this is DeLong's paired test."""
    own, leading = metric.estimate(scored), metric.estimate(leader)
    if own is None or leading is None:
        return Comparison(None, None, False)
    gap = Estimate(own.value - leading.value, own.influence - leading.influence)
    if not metric.has_interval(leader):
        return Comparison(gap.value, None, False)
    low, high = normal(gap.value, gap.variance(leader.clusters))
    return Comparison(gap.value, (low, high), high < 0 if metric.higher_is_better else low > 0)


def with_intervals(
    values: dict[str, float | None], intervals: dict[str, tuple[float, float] | None]
) -> dict[str, object]:
    """Figures for JSON, each followed by KEY_interval."""
    result: dict[str, object] = {}
    for key, value in values.items():
        bounds = intervals.get(key)
        result |= {key: value, f"{key}_interval": list(bounds) if bounds else None}
    return result
