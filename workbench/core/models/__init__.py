"""What a model is, its calibration, and the catalogue of families."""

lazy from workbench.core.models.abilities import (
    GivesContributions,
    GivesCurves,
    GivesEvidence,
    GivesMargin,
    GivesMembers,
    GivesNeighbours,
    GivesOdds,
    GivesTree,
    GivesWords,
    LogOdds,
    against_others,
)
lazy from workbench.core.models.calibration import Calibrator, Method, scaling_method
lazy from workbench.core.models.catalogue import (
    CATALOGUE,
    USUAL_MEMBERS,
    checked_settings,
    default_models,
    family,
    family_with,
    label_of,
)
lazy from workbench.core.models.constraints import FeatureList
lazy from workbench.core.models.model import Model, Training
lazy from workbench.core.models.moments import pooled_covariance
lazy from workbench.core.models.numerics.arithmetic import against_zero, log_softmax
lazy from workbench.core.models.numerics.solvers import linear, logistic_loss, newton
lazy from workbench.core.models.predictor import CalibratedModel, Predictor, score_blocks, to_probabilities
lazy from workbench.core.models.rounds import GrowsInRounds
lazy from workbench.core.models.settings import Setting, Settings, Value, describe

__all__ = [
    "CATALOGUE",
    "USUAL_MEMBERS",
    "CalibratedModel",
    "Calibrator",
    "FeatureList",
    "GivesContributions",
    "GivesCurves",
    "GivesEvidence",
    "GivesMargin",
    "GivesMembers",
    "GivesNeighbours",
    "GivesOdds",
    "GivesTree",
    "GivesWords",
    "GrowsInRounds",
    "LogOdds",
    "Method",
    "Model",
    "Predictor",
    "Setting",
    "Settings",
    "Training",
    "Value",
    "against_others",
    "against_zero",
    "checked_settings",
    "default_models",
    "describe",
    "family",
    "family_with",
    "label_of",
    "linear",
    "log_softmax",
    "logistic_loss",
    "newton",
    "pooled_covariance",
    "scaling_method",
    "score_blocks",
    "to_probabilities",
]
