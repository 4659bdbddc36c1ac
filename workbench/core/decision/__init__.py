"""Costs, capacity and the policies that turn probabilities into decisions."""

lazy from workbench.core.decision.actions import actions_of
lazy from workbench.core.decision.assign import Assignment, apply_rule, cost_table, decisions, rows_in_cell
lazy from workbench.core.decision.capacity import lined_up, require_dates
lazy from workbench.core.decision.curves import cost_marks
lazy from workbench.core.decision.decision import Decision, decide, judge
lazy from workbench.core.decision.editing import (
    tidied,
    with_capacity,
    with_costs,
    with_goal,
    with_prevalence,
    with_threshold,
    without_aim,
)
lazy from workbench.core.decision.figures import headline, mean_label
lazy from workbench.core.decision.intervals import Uncertainty, uncertainty
lazy from workbench.core.decision.json_figures import decision_json
lazy from workbench.core.decision.legacy import EARLIER_RULE
lazy from workbench.core.decision.plots import (
    OUTCOMES,
    confusion_chart,
    pr_marks,
    roc_marks,
    score_chart,
    score_marks,
    score_range,
)
lazy from workbench.core.decision.policy import (
    CONFIDENCE,
    EVEN_ODDS,
    LARGEST,
    Capacity,
    Costs,
    Goal,
    Policy,
    Rule,
    Scenario,
)
lazy from workbench.core.decision.ranking import CAUGHT, COST, DECISION_METRICS, decision_metrics, terms_of
lazy from workbench.core.decision.scenarios import is_from_earlier_run, pin, with_figures
lazy from workbench.core.decision.tables import class_grid, scenario_grid
lazy from workbench.core.decision.wording import findings, goal_sentence

__all__ = [
    "CAUGHT",
    "CONFIDENCE",
    "COST",
    "DECISION_METRICS",
    "EARLIER_RULE",
    "EVEN_ODDS",
    "LARGEST",
    "OUTCOMES",
    "Assignment",
    "Capacity",
    "Costs",
    "Decision",
    "Goal",
    "Policy",
    "Rule",
    "Scenario",
    "Uncertainty",
    "actions_of",
    "apply_rule",
    "class_grid",
    "confusion_chart",
    "cost_marks",
    "cost_table",
    "decide",
    "decision_json",
    "decision_metrics",
    "decisions",
    "findings",
    "goal_sentence",
    "headline",
    "is_from_earlier_run",
    "judge",
    "lined_up",
    "mean_label",
    "pin",
    "pr_marks",
    "require_dates",
    "roc_marks",
    "rows_in_cell",
    "scenario_grid",
    "score_chart",
    "score_marks",
    "score_range",
    "terms_of",
    "tidied",
    "uncertainty",
    "with_capacity",
    "with_costs",
    "with_figures",
    "with_goal",
    "with_prevalence",
    "with_threshold",
    "without_aim",
]
