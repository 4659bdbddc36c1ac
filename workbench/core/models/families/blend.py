"""A blend: a weighted sum of other models' log probabilities."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.base import Floats
from workbench.core.features import Design
from workbench.core.models.abilities import GivesMembers
from workbench.core.models.calibration import Calibrator
from workbench.core.models.model import CutRounder, Model, ParameterGrid, Training
from workbench.core.models.predictor import to_probabilities
from workbench.core.models.settings import Settings, Value

_DOUBT = 10.0  # a log probability below minus this is compressed, so that no one member has a veto


@dataclass(frozen=True, eq=False)
class Member:
    model: Model
    calibrator: Calibrator
    prior_shift: Floats
    settings: dict[str, Value]
    weight: float

    def vote(self, scores: Floats) -> Floats:
        return self.weight * votes(to_probabilities(self.calibrator(scores), self.prior_shift))


def votes(probabilities: Floats) -> Floats:
    logs = np.log(probabilities)
    return np.maximum(logs, -_DOUBT) - np.log1p(np.maximum(-_DOUBT - logs, 0))


@dataclass(frozen=True, eq=False)
class Blend(Model, GivesMembers):
    name = "blend"
    label = "Blend"
    help = "Combines the other models, each weighted by how much it adds. Usually the most accurate, and least simple."
    complexity = 11
    color, turn = 9, 1000
    settings = ()

    members: tuple[Member, ...]  # the heaviest first

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        raise TypeError("a blend is made from a study's held-out predictions, not from rows")

    def refit(self, training: Training, settings: Settings) -> Self:
        members = (replace(each, model=each.model.refit(training, each.settings)) for each in self.members)
        return replace(self, members=tuple(members))

    def scores(self, design: Design) -> Floats:
        return np.sum([each.vote(each.model.scores(design)) for each in self.members], axis=0)

    def quick_scores(self, design: Design) -> Floats:
        return np.sum([each.vote(each.model.quick_scores(design)) for each in self.members], axis=0)

    @property
    def member_weights(self) -> dict[str, float]:
        total = sum(each.weight for each in self.members)
        return {each.model.name: each.weight / total for each in self.members}

    def withholding(self, rounded: CutRounder) -> Self:
        members = (replace(each, model=each.model.withholding(rounded)) for each in self.members)
        return replace(self, members=tuple(members))
