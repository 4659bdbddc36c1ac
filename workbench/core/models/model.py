"""What every model family provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import ClassVar, Protocol, Self

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.features import Design
from workbench.core.models.settings import Setting, Settings, Value

type ParameterGrid = Mapping[str, Sequence[Value]]
_MAX_CELLS = 60_000_000  # a design matrix of 240 MB


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that a model may learn from."""

    design: Design
    truth: Ints
    classes: tuple[str, ...]
    seed: int = 0
    exact: bool = False
    progress: Progress = field(default_factory=Progress)

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def matrix(self) -> Floats:
        return self.design.matrix

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.truth, minlength=len(self.classes))

    @property
    def shares(self) -> Floats:
        return self.counts / len(self)

    def sample(self, size: int) -> Training:
        """About `size` rows with the classes in proportion, or all rows where no shortcut is allowed."""
        if self.exact or len(self) <= size:
            return self
        rows = self.pick(np.maximum(np.round(self.shares * size), 10))
        return replace(self, design=self.design.take(rows), truth=self.truth[rows])

    def pick(self, wanted: Floats) -> Ints:
        """Seeded random rows, at most `wanted` of each class."""
        order = np.random.default_rng(self.seed).permutation(len(self))
        shuffled = self.truth[order]
        return np.sort(np.concatenate([order[shuffled == k][: int(count)] for k, count in enumerate(wanted)]))


@dataclass(frozen=True)
class Cost:
    """Processor seconds for a million steps of a family's slowest part, with its tuning and every fold."""

    per_cell: float = 0.2  # work that grows with the table
    per_pair: float = 0.0  # work that compares each row with each other


class CutRounder(Protocol):
    def __call__(self, number: int, cuts: Floats, share: float = 0.5, precision: type = np.float32) -> Floats:
        """Standardised cuts of a number input that part its rows as these do, and give no one's value away.

        The family placed each cut `share` of the way between two values, and compares at that `precision`.
        """


class Model(ABC):
    """A family is a frozen dataclass of plain arrays: the class fits, an instance scores.

    What else it can do, it declares by inheriting from `abilities`.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    help: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]]
    color: ClassVar[int]  # its place in the palette's series
    turn: ClassVar[int] = 100  # families are trained in this order, so that the first results come soon
    cost: ClassVar[Cost] = Cost()
    by_default: ClassVar[bool] = True
    readable: ClassVar[bool] = False  # a person can read the whole of how it scores
    probabilistic: ClassVar[bool] = True  # its scores are log probabilities, up to a constant in each row
    complexity: ClassVar[int]  # a family with more is selected only if it is clearly better
    tuned_as_calibrated: ClassVar[bool] = True  # False where its own probabilities are worth tuning for
    fitting_rows: ClassVar[int] = 1_000_000  # beyond these it learns from a sample
    tuning_rows: ClassVar[int] = 60_000

    @classmethod
    @abstractmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        """The values to try for each setting that is tuned. Of equals, the earliest wins."""

    @classmethod
    def shortcuts(cls, training: Training, fixed: Settings) -> Settings:
        """Approximations for a fit on these rows, which `fit` finds among its settings.

        They are chosen once for the folds and the refit, so that the calibrator is on the final model's scale.
        """
        return {}

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, settings: Settings) -> Self: ...

    def refit(self, training: Training, settings: Settings) -> Self:
        """A model like this one, from other rows."""
        return self.fit(training.sample(self.row_limit(training)), settings)

    @abstractmethod
    def scores(self, design: Design) -> Floats:
        """Rows x classes; higher is likelier."""

    def quick_scores(self, design: Design) -> Floats:
        """For judging a fit, where the last digits may depend on the rest of the batch."""
        return self.scores(design)

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        """The held-out scores of each candidate. Families override this to share one fit among many."""
        return (cls.fit(training, settings).scores(held_out) for settings in candidates)

    @classmethod
    def prior_shift(cls, training: Training, settings: Settings) -> Floats:
        """Log weights for the classes, applied after calibration, which would otherwise undo them."""
        return np.zeros(len(training.classes))

    @property
    def notes(self) -> tuple[str, ...]:
        """Shortcuts and surprises in this fit, for the screen and the card."""
        return ()

    @property
    def holds_rows(self) -> bool:
        """Whether training rows can be read back from this fit."""
        return False

    def withholding(self, rounded: CutRounder) -> Self:
        """The fit as it may be handed on, with no number in it that only a few rows hold."""
        return self

    @classmethod
    def candidates(cls, training: Training, fixed: Settings) -> list[Settings]:
        given = {each.name: each.default for each in cls.settings if each.default is not None} | dict(fixed)
        grid = {name: values for name, values in cls.grid(training, given).items() if name not in fixed}
        return [given | dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    @classmethod
    def row_limit(cls, training: Training) -> int:
        return min(cls.fitting_rows, _MAX_CELLS // training.design.encoder.width)
