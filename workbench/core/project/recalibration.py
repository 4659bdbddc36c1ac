"""A model's calibrator fitted afresh on later outcomes. The model and its ranking of cases stay as they are."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.decision import Goal, Rule, decide
from workbench.core.evaluation import Scored
from workbench.core.models import Calibrator, Predictor


@dataclass(frozen=True, eq=False)
class Recalibration:
    model: str
    calibrator: Calibrator
    unseen: Scored  # the later rows, each scored by a calibrator that did not see it
    scale: Floats  # two rising rows: probabilities as first calibrated, and as they are now
    keys: Ints  # of the later rows, which the model has now learned from

    def predictor(self, trained: Predictor) -> Predictor:
        return trained.recalibrated(self.calibrator)

    def rule(self, trained: Rule) -> Rule:
        """A threshold that was typed, or that costs imply, keeps its value. One that was tuned keeps its cases."""
        policy, cut = trained.policy, trained.model_threshold
        rule = replace(decide(self.unseen, policy).rule, calendar=trained.calendar)
        is_tuned = policy.goal.has_floor or policy.goal in (Goal.F1, Goal.YOUDEN)
        if not is_tuned or cut is None:
            return rule
        return replace(rule, threshold=cut if cut > 1 else rule.restated(float(np.interp(cut, *self.scale))))
