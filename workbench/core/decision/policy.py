"""What the analyst wants of a decision, and the fixed rule that this becomes."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from workbench.core.base import Floats, InputError
from workbench.core.evaluation import Calendar, Per

EVEN_ODDS = 0.5
CONFIDENCE = 0.9  # with which a floor is met, unless another is asked for
NEVER = math.nextafter(1, 2)  # a threshold that no probability reaches
LARGEST = 10**12  # of any cost or count; keeps sums finite and whole numbers exact


class Goal(StrEnum):
    THRESHOLD = "threshold"
    COST = "cost"
    CAPACITY = "capacity"  # use every slot
    RECALL = "recall"
    PRECISION = "precision"
    SPECIFICITY = "specificity"
    F1 = "f1"
    YOUDEN = "youden"

    @property
    def has_floor(self) -> bool:
        return self in (Goal.RECALL, Goal.PRECISION, Goal.SPECIFICITY)


@dataclass(frozen=True)
class Costs:
    """What one case costs in each outcome. A benefit is a negative cost."""

    fp: float = 1.0
    fn: float = 1.0
    tp: float = 0.0
    tn: float = 0.0
    intervention: float = 0.0  # paid for every flagged case
    success: float = 1.0  # the share of interventions that work; a positive on whom it fails costs as a miss does

    def __post_init__(self) -> None:
        _check_costs((self.fp, self.fn, self.tp, self.tn, self.intervention))
        _require(0 <= self.success <= 1, "The share of interventions that work must be from 0 to 1.")
        _require(
            self.loss >= 0,
            "A false alarm cannot cost less than rightly leaving a case alone. Write costs as positive numbers "
            "and benefits as negative ones.",
        )

    @property
    def cells(self) -> tuple[float, float, float, float]:
        """The whole cost of a true negative, a false alarm, a miss and a true positive."""
        caught = self.intervention + self.success * self.tp + (1 - self.success) * self.fn
        return self.tn, self.fp + self.intervention, self.fn, caught

    @property
    def gain(self) -> float:
        """Saved by flagging a positive case."""
        return self.success * (self.fn - self.tp) - self.intervention

    @property
    def loss(self) -> float:
        """Lost by flagging a negative case."""
        return self.fp + self.intervention - self.tn

    @property
    def threshold(self) -> float:
        """The probability from which flagging is expected to pay."""
        return self.loss / (self.loss + self.gain) if self.gain > 0 else NEVER


@dataclass(frozen=True)
class Capacity:
    """At most `slots` flags per day, week or month, or in every `cases` cases."""

    slots: int
    per: Per = "week"
    cases: int = 1000

    def __post_init__(self) -> None:
        _require(1 <= self.slots <= LARGEST, "The capacity must be a whole number of cases, 1 or more.")
        _require(1 <= self.cases <= LARGEST, "A capacity must be per day, week, month, or 1 or more cases.")

    @property
    def period(self) -> str:
        return f"in every {self.cases:,} cases" if self.per == "cases" else f"a {self.per}"

    def __str__(self) -> str:
        return f"{self.slots:,} {self.period}"

    def scale(self, rows: int) -> float:
        """Slots in a period for each slot of capacity. A capacity per cases has all rows as its one period."""
        return rows / self.cases if self.per == "cases" else 1.0


@dataclass(frozen=True)
class Policy:
    """With several classes only `class_costs` and `volume` apply, and the decision is the least costly class."""

    goal: Goal = Goal.THRESHOLD
    threshold: float | None = (
        None  # for Goal.THRESHOLD, on the restated scale; None is no aim, and the rows suggest one
    )
    floor: float = 0.8  # for a recall, precision or specificity goal
    costs: Costs | None = None  # any goal is priced by them
    capacity: Capacity | None = None  # any goal is held to it
    prevalence: float | None = None  # suppose that this share of cases were positive
    volume: int | None = None  # restate counts and costs for this many cases
    class_costs: tuple[tuple[float, ...], ...] = ()  # [true class][decision]; empty prices every error at 1
    confidence: float | None = CONFIDENCE  # that a floor holds on new cases; None meets it only on the rows at hand
    is_legacy: bool = False  # saved by a version that left tied cases out, and did not restate probabilities

    def __post_init__(self) -> None:
        _require(self.threshold is None or math.isfinite(self.threshold), "The threshold must be a number.")
        _require(0 <= self.floor <= 1, "A least recall, precision or specificity must be from 0 to 1, such as 0.8.")
        _require(
            self.confidence is None or 0.5 <= self.confidence < 1,
            "The confidence in a floor must be at least 0.5 and under 1, such as 0.9.",
        )
        _require(self.goal != Goal.COST or self.costs is not None, "The lowest cost needs the costs of the errors.")
        _require(self.goal != Goal.CAPACITY or self.capacity is not None, "Filling the capacity needs a capacity.")
        _require(
            self.prevalence is None or 0 < self.prevalence < 1,
            "The supposed prevalence must be between 0 and 1, such as 0.03.",
        )
        _require(
            self.prevalence is None or self.capacity is None,
            "A capacity is filled from the cases at hand, so it cannot be restated for another prevalence. "
            "Drop one of the two.",
        )
        _require(self.volume is None or 1 <= self.volume <= LARGEST, "The volume must be 1 or more cases.")
        for row in self.class_costs:
            _require(len(row) == len(self.class_costs), "The cost table needs a row and a column for each class.")
            _check_costs(row)

    @property
    def has_aim(self) -> bool:
        return self.goal != Goal.THRESHOLD or self.threshold is not None


@dataclass(frozen=True)
class Rule:
    """A policy once it is fixed on the development rows: flag when score ≥ threshold, within the capacity."""

    policy: Policy
    threshold: float | None  # on the restated scale; None where only the capacity limits, or for several classes
    odds_factor: float = 1.0  # takes the model's odds to those at the supposed prevalence
    calendar: Calendar = field(default_factory=Calendar)  # of the development rows, for a part-period's slots

    def restated[T: (float, Floats)](self, probability: T) -> T:
        """What the model's probability of the positive class stands for at the supposed prevalence."""
        return shift_odds(probability, self.odds_factor)

    def restate(self, probabilities: Floats) -> Floats:
        """The same, for rows × classes."""
        if self.odds_factor == 1:
            return probabilities
        positive = self.restated(probabilities[:, 1])
        return np.column_stack((1 - positive, positive))

    def for_restated(self) -> Rule:
        """The same rule, for probabilities that are restated already."""
        return replace(self, odds_factor=1.0)

    @cached_property
    def model_threshold(self) -> float | None:
        """The least of the model's own probabilities that reaches the threshold once it is restated."""
        if self.threshold is None or self.odds_factor == 1 or not 0 < self.threshold <= 1:
            return self.threshold
        # Undoing the shift could round past a case that lies on the threshold. Floats sort as their bits do.
        bits = range(np.float64(1).view(np.int64).item())
        least = bisect_left(bits, self.threshold, key=lambda each: self.restated(_float_of(each)))
        return _float_of(least)


@dataclass(frozen=True)
class Pinned:
    """What a scenario showed when it was pinned."""

    label: str  # of its model
    figures: dict[str, str]
    terms: str
    run: str  # a digest of the rows and scores behind the figures


@dataclass(frozen=True)
class Scenario:
    name: str
    policy: Policy
    model: str = ""  # the leaderboard row that it was pinned with; empty follows the chosen one
    pinned: Pinned | None = None


def shift_odds[T: (float, Floats)](probability: T, factor: float) -> T:
    """In a form that rounding cannot put out of order. What is not strictly between 0 and 1 stays as it is."""
    if factor == 1:
        return probability
    if isinstance(probability, np.ndarray):
        with np.errstate(all="ignore"):
            shifted = 1 / (1 + (1 / probability - 1) / factor)
        return np.where((probability > 0) & (probability < 1), shifted, probability)
    return 1 / (1 + (1 / float(probability) - 1) / float(factor)) if 0 < probability < 1 else probability


def _float_of(bits: int) -> float:
    return np.int64(bits).view(np.float64).item()


def _check_costs(costs: tuple[float, ...]) -> None:
    _require(all(abs(cost) <= LARGEST for cost in costs), f"A cost must be a number no larger than {LARGEST:,}.")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)
