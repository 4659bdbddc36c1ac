"""A fitted model with its preparation and calibration: all that scoring needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, Self, cast

import numpy as np

from workbench.core.base import Bools, Floats, Progress
from workbench.core.features import Design, Encoder
from workbench.core.models.calibration import Calibrator, Method
from workbench.core.models.model import CutRounder, Model, Training
from workbench.core.models.numerics.arithmetic import log_softmax
from workbench.core.models.settings import Settings
from workbench.core.table import Table

_CERTAINTY = 35.0  # log odds beyond this would round a probability to 1


class Predictor(Protocol):
    """What scoring, explaining and the card may ask of a fitted model, be it one model or a blend."""

    @property
    def classes(self) -> tuple[str, ...]: ...

    @property
    def encoder(self) -> Encoder:
        """How it reads a table."""

    @property
    def columns(self) -> tuple[str, ...]: ...

    @property
    def calibration(self) -> Method: ...

    @property
    def holds_rows(self) -> bool:
        """Whether training rows can be read back from it."""

    @property
    def probabilistic(self) -> bool:
        """Whether its scores are log probabilities, up to a constant in each row."""

    @property
    def fault(self) -> str:
        """Why a model that an earlier release saved should not be trusted."""

    def able[T](self, ability: Callable[..., T]) -> T | None:
        """What has this one of the `abilities`, if anything does."""

    def probabilities(self, table: Table, progress: Progress | None = None) -> Floats:
        """Rows x classes. The table needs only its columns."""

    def scores(self, table: Table, progress: Progress | None = None) -> Floats:
        """Before calibration."""

    def design_scores(self, design: Design, progress: Progress, quick: bool = False) -> Floats:
        """With `quick`, the last digits may depend on the rest of the batch."""

    def from_scores(self, scores: Floats) -> Floats: ...

    def unfamiliar(self, table: Table) -> dict[str, Bools]:
        """By column, the rows with an unseen level or a number far outside the training range."""

    def refitted(self, training: Training, settings: Settings) -> Self:
        """From other rows, with the calibration that it has."""

    def recalibrated(self, calibrator: Calibrator) -> Self:
        """With a calibrator that was fitted to its scores on later rows, in place of its own and of any priors."""

    def with_classes(self, classes: tuple[str, ...]) -> Self: ...

    def withholding(self, encoder: Encoder, rounded: CutRounder) -> Self:
        """As it may be handed on: with this encoder, and no number that only a few rows hold."""


@dataclass(frozen=True, eq=False)
class CalibratedModel:
    """The predictor that training makes and the project file holds."""

    classes: tuple[str, ...]
    encoder: Encoder
    model: Model
    calibrator: Calibrator
    prior_shift: Floats
    fault: str = ""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.encoder.columns

    @property
    def calibration(self) -> Method:
        return self.calibrator.method

    @property
    def holds_rows(self) -> bool:
        return self.model.holds_rows

    @property
    def probabilistic(self) -> bool:
        return self.model.probabilistic

    def able[T](self, ability: Callable[..., T]) -> T | None:
        assert isinstance(ability, type)
        return cast(T, self.model) if isinstance(self.model, ability) else None

    def probabilities(self, table: Table, progress: Progress | None = None) -> Floats:
        return self.from_scores(self.scores(table, progress))

    def scores(self, table: Table, progress: Progress | None = None) -> Floats:
        if not len(table):
            return np.empty((0, len(self.classes)))
        return self.design_scores(self.encoder.encode(table, progress), progress or Progress())

    def design_scores(self, design: Design, progress: Progress, quick: bool = False) -> Floats:
        return score_blocks(self.model.quick_scores if quick else self.model.scores, design, progress)

    def from_scores(self, scores: Floats) -> Floats:
        return to_probabilities(self.calibrator(scores), self.prior_shift)

    def unfamiliar(self, table: Table) -> dict[str, Bools]:
        found: dict[str, Bools] = {}
        for each in self.encoder.inputs:
            found[each.column] = each.unfamiliar(table[each.column]) | found.get(each.column, False)
        return {name: rows for name, rows in found.items() if rows.any()}

    def refitted(self, training: Training, settings: Settings) -> Self:
        return replace(self, encoder=training.design.encoder, model=self.model.refit(training, settings))

    def recalibrated(self, calibrator: Calibrator) -> Self:
        return replace(self, calibrator=calibrator, prior_shift=np.zeros(len(self.classes)), fault="")

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        return replace(self, classes=classes)

    def withholding(self, encoder: Encoder, rounded: CutRounder) -> Self:
        return replace(self, encoder=encoder, model=self.model.withholding(rounded))


def score_blocks(score: Callable[[Design], Floats], design: Design, progress: Progress) -> Floats:
    scores = []
    for block in design.blocks():
        progress.check()
        scores.append(score(block))
    return np.vstack(scores)


def to_probabilities(logs: Floats, prior_shift: Floats | float = 0.0) -> Floats:
    """Rounded a little, so that equal cases get equal probabilities wherever they stand in a batch."""
    return np.exp(log_softmax(np.maximum(log_softmax(logs + prior_shift), -_CERTAINTY).round(10)))
