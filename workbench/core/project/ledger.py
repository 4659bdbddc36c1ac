"""What a project remembers beyond its present models: every run, every version and every check of later rows."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from workbench.core.base import Bools, Floats, InputError, Ints
from workbench.core.decision import Policy
from workbench.core.evaluation import Scored, Summary
from workbench.core.recipe import Recipe
from workbench.core.study import Plan
from workbench.core.table import ColumnSpec, ReadOptions


@dataclass(frozen=True)
class Setup:
    """All that a training depends on, but for the cells."""

    file: str
    data: str  # the same for two tables whose row numbers mean the same
    options: ReadOptions
    specs: tuple[ColumnSpec, ...]
    recipe: Recipe
    plan: Plan
    policy: Policy


@dataclass(frozen=True, eq=False)
class KeptRun:
    """A training without its fitted models, which are most of its size. The set-up gives them again."""

    key: str  # tells it from the runs of any other project
    number: int
    when: str
    setup: Setup
    classes: tuple[str, ...]
    model: str  # the chosen one, which the rest describes
    summary: Summary
    rows: Ints  # where the held-out rows stand in the table
    truth: Ints
    units: Ints | None
    probabilities: Floats  # in single precision
    is_probability: bool
    test: Summary | None = None
    name: str = ""
    starred: bool = False

    @property
    def title(self) -> str:
        return f"Run {self.number} ({self.name})" if self.name else f"Run {self.number}"

    @cached_property
    def scored(self) -> Scored:
        return Scored(self.truth, self.probabilities.astype(float), self.units, is_probability=self.is_probability)


@dataclass(frozen=True, eq=False)
class Exposure:
    """What has been done with one table's rows. Deleting a run takes nothing away from it."""

    runs: tuple[str, ...]  # the key of each that was tried
    developed: Bools  # by any of them
    sealed: Bools

    def __or__(self, other: Exposure) -> Exposure:
        runs = tuple(dict.fromkeys(self.runs + other.runs))
        return Exposure(runs, self.developed | other.developed, self.sealed | other.sealed)


@dataclass(frozen=True, eq=False)
class Version[P]:
    number: int
    when: str
    reason: str  # this and the notes go on the card, so they hold counts and figures, and no cell
    project: P  # a whole project, with no ledger and no log of its own
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Check:
    """What monitoring found in one file. It holds no cell."""

    when: str
    file: str
    key: str  # of its rows
    version: str
    rows: int
    until: str  # the latest date among them, if they have dates
    verdict: str
    figures: Summary | None  # None without outcomes
    score_psi: float
    drifted: int  # columns


@dataclass(frozen=True, eq=False)
class Ledger[P]:
    runs: tuple[KeptRun, ...] = ()
    current: str = ""  # the key of the run whose models the project holds
    exposures: dict[str, Exposure] = field(default_factory=dict)  # by `Setup.data`
    versions: tuple[Version[P], ...] = ()  # none until the first retraining or recalibration
    version: int = 1
    checks: tuple[Check, ...] = ()

    @property
    def keys(self) -> frozenset[str]:
        """Of every run that was ever tried."""
        return frozenset(key for each in self.exposures.values() for key in each.runs)

    @property
    def current_run(self) -> KeptRun | None:
        return next((run for run in self.runs if run.key == self.current), None)

    def run(self, which: int | str) -> KeptRun:
        """By its number or its name."""
        found = [run for run in self.runs if str(run.number) == str(which)]
        if not (found := found or [run for run in self.runs if run.name == which != ""]):
            numbers = ", ".join(str(run.number) for run in self.runs) or "none"
            raise InputError(f"There is no run “{which}”. The project’s runs are: {numbers}.")
        return found[-1]

    def replacing(self, new: KeptRun) -> Ledger[P]:
        return replace(self, runs=tuple(new if run.key == new.key else run for run in self.runs))

    def exposing(self, more: dict[str, Exposure]) -> Ledger[P]:
        known = self.exposures
        return replace(self, exposures=known | {k: known[k] | new if k in known else new for k, new in more.items()})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
