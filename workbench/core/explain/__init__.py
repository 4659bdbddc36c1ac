"""What separates the classes, and why a model says what it says."""

lazy from workbench.core.explain.boundaries import (
    boundary_chart,
    case_marks,
    class_keys,
    legend_chart,
    threshold_contour,
)
lazy from workbench.core.explain.canonical import Canonical, canonical_chart
lazy from workbench.core.explain.cases import case_at, find_row, typical_case, value_text, with_text, with_value
lazy from workbench.core.explain.curves import CurveStory, members_chart
lazy from workbench.core.explain.cuts import revealing, round_cuts
lazy from workbench.core.explain.distributions import distribution_chart
lazy from workbench.core.explain.effects import effect_chart
lazy from workbench.core.explain.odds import Odds, odds_chart, odds_ratios
lazy from workbench.core.explain.permutation import ASSOCIATIONS, importance, importance_chart
lazy from workbench.core.explain.reasons import Reasons, case_reasons, contributions, main_reasons
lazy from workbench.core.explain.scorecard import Scorecard
lazy from workbench.core.explain.separation import SEPARATION_HELP, best_pair, separations
lazy from workbench.core.explain.surfaces import COARSE, FINE, Plane, Section, planes
lazy from workbench.core.explain.trees import DEPTH, PublicTreeStory, TreeStory
lazy from workbench.core.explain.words import MarkedText, words_chart

__all__ = [
    "ASSOCIATIONS",
    "COARSE",
    "DEPTH",
    "FINE",
    "SEPARATION_HELP",
    "Canonical",
    "CurveStory",
    "MarkedText",
    "Odds",
    "Plane",
    "PublicTreeStory",
    "Reasons",
    "Scorecard",
    "Section",
    "TreeStory",
    "best_pair",
    "boundary_chart",
    "canonical_chart",
    "case_at",
    "case_marks",
    "case_reasons",
    "class_keys",
    "contributions",
    "distribution_chart",
    "effect_chart",
    "find_row",
    "importance",
    "importance_chart",
    "legend_chart",
    "main_reasons",
    "members_chart",
    "odds_chart",
    "odds_ratios",
    "planes",
    "revealing",
    "round_cuts",
    "separations",
    "threshold_contour",
    "typical_case",
    "value_text",
    "with_text",
    "with_value",
    "words_chart",
]
