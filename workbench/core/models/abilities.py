"""What a family can do beyond scoring. It declares an ability by inheriting it, and pages ask for abilities.

Inputs are numbered as a design holds them: its numbers, then its categories.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.features import Design, Sparse
from workbench.core.models.settings import Settings, Value


def against_others(index: int, classes: int) -> Floats:
    """The mix of scores that sets one class against the mean of the rest. Of two classes, it is the log odds."""
    return np.where(np.arange(classes) == index, 1, -1 / (classes - 1))


@dataclass(frozen=True, eq=False)
class LogOdds:
    """A score that is linear in the design matrix and in any further columns made from it."""

    weights: Floats  # (terms, then the further columns, then the intercept) x classes
    covariance: Floats | None  # of the weights against the first class, class after class
    one_versus_rest: bool
    tangled: frozenset[int]  # the terms that further columns are made from
    notes: tuple[str, ...]


class GivesOdds(ABC):
    plain: ClassVar[Settings]  # the settings under which the odds have valid intervals
    flexible: ClassVar[Mapping[str, Value]]  # those that let effects bend and interact

    @abstractmethod
    def log_odds(self) -> LogOdds: ...

    @abstractmethod
    def regressors(self, design: Design) -> Floats:
        """The columns that the weights multiply, but for the intercept's."""


class Nodes(NamedTuple):
    """Rows of parallel arrays. A case goes left when its term is at most the threshold."""

    term: Ints
    threshold: Floats
    children: Ints  # nodes x (left, right); -1 at leaves
    counts: Floats  # nodes x classes
    impurity: Floats

    @property
    def splits(self) -> Bools:
        return self.children[:, 0] >= 0


class GivesTree(ABC):
    @property
    @abstractmethod
    def nodes(self) -> Nodes: ...

    @abstractmethod
    def leaves(self, design: Design) -> Ints: ...

    @abstractmethod
    def impurity_name(self, settings: Settings) -> str: ...


class GivesEvidence(ABC):
    log_priors: Floats

    @abstractmethod
    def evidence(self, design: Design) -> Iterator[Floats]:
        """Each input's log likelihoods, rows x classes."""


class Neighbours(NamedTuple):
    """Nearest first."""

    points: Floats  # as rows of the design matrix
    truth: Ints
    distances: Floats


class GivesNeighbours(ABC):
    @abstractmethod
    def nearest(self, case: Design) -> Neighbours: ...


class GivesMargin(ABC):
    """Its two-class scores are margins, which end at -1 and 1."""

    @abstractmethod
    def is_support(self, design: Design) -> Bools | None:
        """Which of these rows are support vectors; None if the fit has none."""


class GivesContributions(ABC):
    @abstractmethod
    def contributions(self, design: Design) -> tuple[Floats, Floats]:
        """The base score of each class, and rows x inputs x classes of parts. Together they sum to `scores`."""


class GivesWords(ABC):
    """It may weigh a text's words itself, rather than through their lean."""

    @abstractmethod
    def word_parts(self, design: Design, text: int, contrast: Floats) -> Sparse | None:
        """Rows x the bag's tokens: what each adds to this mix of the classes' scores. None if the fit uses the lean."""


class GivesCurves(ABC):
    """Its score is a sum of curves, each over one input or a pair."""

    @property
    @abstractmethod
    def curves(self) -> tuple[tuple[int, ...], ...]:
        """The inputs of each curve."""

    @abstractmethod
    def curve_scores(self, curve: int, design: Design) -> Floats:
        """What one curve adds to the scores, rows x classes."""


class GivesMembers(ABC):
    @property
    @abstractmethod
    def member_weights(self) -> dict[str, float]:
        """By the family's name."""
