"""Splits, tuning, calibration, selection and the final test."""

lazy from workbench.core.study.blending import blend_weights, cross_fit_weights
lazy from workbench.core.study.by_decision import (
    BoardColumn,
    board_json,
    board_sentences,
    board_table,
    decision_board,
    is_selected_by_earlier_rule,
)
lazy from workbench.core.study.calibrating import calibrate, methods_to_try
lazy from workbench.core.study.classes import MIN_CLASS_ROWS, Target, define_target, target_counts
lazy from workbench.core.study.copies import find_copies, row_digests
lazy from workbench.core.study.cross_validation import encode
lazy from workbench.core.study.development import Development, Split, develop
lazy from workbench.core.study.estimate import exact_seconds
lazy from workbench.core.study.existing import ExistingScore
lazy from workbench.core.study.final import FinalTest, final_test
lazy from workbench.core.study.fingerprints import fingerprint
lazy from workbench.core.study.fitting import fit_models, train, training
lazy from workbench.core.study.giveaways import screen_features
lazy from workbench.core.study.listing import listed_rows
lazy from workbench.core.study.near_perfect import near_perfect_notices
lazy from workbench.core.study.nested import nested_estimate
lazy from workbench.core.study.plan import Calibration, Comparison, Plan, Splitting
lazy from workbench.core.study.plots import split_chart
lazy from workbench.core.study.preparation import Preparation, Recent
lazy from workbench.core.study.readability import Price, price_of_readability
lazy from workbench.core.study.relabelling import in_source_terms
lazy from workbench.core.study.returning import Cohort, cohort_grid, cohort_notices, find_cohorts
lazy from workbench.core.study.sealing import coverage, dates_of, entities_of, repeated_rows, seal, target_of, unscored
lazy from workbench.core.study.selection import STANDARD_ERRORS, select
lazy from workbench.core.study.splits import FOLDS, Fold, Splitter
lazy from workbench.core.study.study import BASELINE, Result, Study

__all__ = [
    "BASELINE",
    "FOLDS",
    "MIN_CLASS_ROWS",
    "STANDARD_ERRORS",
    "BoardColumn",
    "Calibration",
    "Cohort",
    "Comparison",
    "Development",
    "ExistingScore",
    "FinalTest",
    "Fold",
    "Plan",
    "Preparation",
    "Price",
    "Recent",
    "Result",
    "Split",
    "Splitter",
    "Splitting",
    "Study",
    "Target",
    "blend_weights",
    "board_json",
    "board_sentences",
    "board_table",
    "calibrate",
    "cohort_grid",
    "cohort_notices",
    "coverage",
    "cross_fit_weights",
    "dates_of",
    "decision_board",
    "define_target",
    "develop",
    "encode",
    "entities_of",
    "exact_seconds",
    "final_test",
    "find_cohorts",
    "find_copies",
    "fingerprint",
    "fit_models",
    "in_source_terms",
    "is_selected_by_earlier_rule",
    "listed_rows",
    "methods_to_try",
    "near_perfect_notices",
    "nested_estimate",
    "price_of_readability",
    "repeated_rows",
    "row_digests",
    "screen_features",
    "seal",
    "select",
    "split_chart",
    "target_counts",
    "target_of",
    "train",
    "training",
    "unscored",
]
