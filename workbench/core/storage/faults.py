"""A fault in models that the first release saved, found on opening.

It chose between the exact SVM and landmarks anew for each fit. Where a fold was small enough to be exact and the refit
was not, the calibrator is on the wrong scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.core.models.families.svm import Svm
from workbench.core.models.predictor import Predictor
from workbench.core.storage.handover import Handover
from workbench.core.study.study import Result, Study

WRONG_SCALE = (
    "This project’s SVM was calibrated on another scale than it scores on, a fault of the version that saved it. "
    "Its probabilities, and how many cases it flags, cannot be trusted. Train it again."
)
_PAIR_ROWS, _CLASSES, _CELLS = 2_000, 30, 4_000_000  # the most that the release solved exactly


def suspected(fields: dict[str, Any]) -> dict[str, Any]:
    """For each JSON object of a project file. The release's approximate SVMs are at fault until they are cleared."""
    if "calibrator" in fields and "prior_shift" in fields and "fault" not in fields:
        model = fields["model"]
        if model["family"] == Svm.name and not model["fit"]["is_exact"]:
            return fields | {"fault": WRONG_SCALE}
    return fields


def study_with_faults(study: Study) -> Study:
    development = study.development

    def marked(result: Result) -> Result:
        if not (result.predictor and result.predictor.fault == WRONG_SCALE):
            return result
        counts = [np.bincount(development.truth[fold.training]).tolist() for fold in development.folds]
        return replace(result, predictor=_marked(result.predictor, result.settings, counts))

    return replace(study, results=tuple(map(marked, study.results)))


def handover_with_faults(handover: Handover) -> Handover:
    """The smallest fold is worked out from the card's figures."""
    scorer, figures = handover.scorer, handover.card.figures
    if not (scorer.predictor and scorer.predictor.fault == WRONG_SCALE):
        return handover
    split = figures["split"]
    unjudged = 1 - split["judged_rows"] / sum(split["development"])
    share = 1 - 1 / split["folds"] if split["comparison"] == "folds" else unjudged
    counts = [share * count for count in split["development"]]
    predictor = _marked(scorer.predictor, figures["models"][Svm.name]["settings"], [counts])
    return replace(handover, scorer=replace(scorer, predictor=predictor))


def _marked(predictor: Predictor, settings: Mapping[str, object], folds: Sequence[Sequence[float]]) -> Predictor:
    """`folds` has each one's training rows by class."""
    could_be_exact, width = "landmarks" not in settings and len(predictor.classes) <= _CLASSES, predictor.encoder.width
    was_small = any(sum(sorted(counts)[-2:]) <= _PAIR_ROWS and sum(counts) * width <= _CELLS for counts in folds)
    return predictor if could_be_exact and was_small else replace(predictor, fault="")
