"""How good are these probabilities, for whom, and how sure are we?"""

lazy from workbench.core.evaluation.calibration import CALIBRATION_FIGURES, calibration_figures
lazy from workbench.core.evaluation.counts import RATES, Counts, cell_covariance
lazy from workbench.core.evaluation.intervals import (
    LEAST_EVENTS,
    Estimate,
    Interval,
    Z,
    difference,
    log_normal,
    mean_of,
    normal,
    wilson,
)
lazy from workbench.core.evaluation.metrics import METRICS, Metric
lazy from workbench.core.evaluation.periods import Calendar, Per, Queue, date_text, period_bounds
lazy from workbench.core.evaluation.plots import (
    Series,
    before_and_after_chart,
    calibration_chart,
    class_series,
    drawable,
    pr_chart,
    roc_chart,
    share_axis,
)
lazy from workbench.core.evaluation.ranking import Cuts, Ranking
lazy from workbench.core.evaluation.scored import Scored
lazy from workbench.core.evaluation.summary import FIGURES, Comparison, Summary, compare, summarise, with_intervals
lazy from workbench.core.evaluation.ties import Keys, cell_keys, entity_keys, tie_keys

__all__ = [
    "CALIBRATION_FIGURES",
    "FIGURES",
    "LEAST_EVENTS",
    "METRICS",
    "RATES",
    "Calendar",
    "Comparison",
    "Counts",
    "Cuts",
    "Estimate",
    "Interval",
    "Keys",
    "Metric",
    "Per",
    "Queue",
    "Ranking",
    "Scored",
    "Series",
    "Summary",
    "Z",
    "before_and_after_chart",
    "calibration_chart",
    "calibration_figures",
    "cell_covariance",
    "cell_keys",
    "class_series",
    "compare",
    "date_text",
    "difference",
    "drawable",
    "entity_keys",
    "log_normal",
    "mean_of",
    "normal",
    "period_bounds",
    "pr_chart",
    "roc_chart",
    "share_axis",
    "summarise",
    "tie_keys",
    "wilson",
    "with_intervals",
]
