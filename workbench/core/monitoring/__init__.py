"""Whether a model still holds on later rows."""

lazy from workbench.core.monitoring.check import Monitoring, monitor, monitored_specs
lazy from workbench.core.monitoring.document import (
    DRIFT_HELP,
    decided_sentence,
    drift_grid,
    finding_tone,
    monitoring_document,
    monitoring_json,
    performance_grids,
)
lazy from workbench.core.monitoring.drift import drift_chart
lazy from workbench.core.monitoring.finding import judge_outcomes
lazy from workbench.core.monitoring.reference import Reference
lazy from workbench.core.monitoring.trend import check_of, checks_grid, checks_json, trend_charts, with_check

__all__ = [
    "DRIFT_HELP",
    "Monitoring",
    "Reference",
    "check_of",
    "checks_grid",
    "checks_json",
    "decided_sentence",
    "drift_chart",
    "drift_grid",
    "finding_tone",
    "judge_outcomes",
    "monitor",
    "monitored_specs",
    "monitoring_document",
    "monitoring_json",
    "performance_grids",
    "trend_charts",
    "with_check",
]
