"""What the analyst declares before training. Which column plays which role is in the table's schema."""

from dataclasses import dataclass, field, replace
from typing import Literal

from workbench.core.base import InputError
from workbench.core.decision import DECISION_METRICS, Policy, decision_metrics
from workbench.core.evaluation import METRICS, Metric
from workbench.core.models import Value, checked_settings, default_models, family

type Calibration = Literal["auto", "none", "sigmoid", "isotonic"]
type Comparison = Literal["auto", "folds", "validation"]
type Splitting = Literal["auto", "random"]

_MAX_FOLDED_ROWS = 200_000  # beyond these, one validation split judges as finely as anyone needs


@dataclass(frozen=True)
class Plan:
    positive: tuple[str, ...] = ()  # target levels that together are the positive class; empty proposes one
    merged_classes: tuple[tuple[str, ...], ...] = ()
    dropped_classes: tuple[str, ...] = ()
    drop_duplicates: bool = False
    test_size: float = 0.2
    comparison: Comparison = "auto"
    seed: int = 0
    models: tuple[str, ...] = field(default_factory=default_models)
    settings: dict[str, dict[str, Value]] = field(default_factory=dict)  # fixed by hand, by model
    metric: str = "log_loss"
    calibration: Calibration = "auto"
    exact: bool = False  # take no shortcut, however long it takes
    split: Splitting = "auto"  # random: even though there is a time column
    spare: tuple[str, ...] = ()  # features that are not learned from, and still count for the split
    terms: Policy | None = None  # in a study's plan, the policy by which a cost or a number caught picked the winner

    def __post_init__(self) -> None:
        if not 0 <= self.test_size <= 0.9:
            raise InputError("The test size is a share of the rows from 0 to 0.9, such as 0.2.")
        if not 0 <= self.seed < 2**31:
            raise InputError("The seed must be a whole number from 0 to 2,147,483,647.")
        if self.metric not in (known := (*METRICS, *DECISION_METRICS)):
            raise InputError(f"There is no metric named “{self.metric}”. The metrics are: {', '.join(known)}.")
        object.__setattr__(self, "models", tuple(dict.fromkeys(family(name).name for name in self.models)))
        checked = {name: checked_settings(name, given) for name, given in self.settings.items() if given}
        object.__setattr__(self, "settings", checked)

    @property
    def tuning_metric(self) -> str:
        """Good probabilities serve every cost and capacity, and are a steadier guide than either."""
        return self.metric if self.metric in METRICS else Plan.metric

    @property
    def criterion(self) -> Metric:
        """What picks the winner. With no costs or capacity to judge a decision by, it is what tunes the models."""
        return decision_metrics(self.terms or Policy()).get(self.metric) or METRICS[self.tuning_metric]

    def validates_once(self, rows: int) -> bool:
        """Whether so many development rows are compared on one validation split, and not in folds."""
        if self.comparison == "auto":
            return not self.exact and rows > _MAX_FOLDED_ROWS
        return self.comparison == "validation"

    @property
    def for_splitting(self) -> Plan:
        """Only what decides the classes and the split."""
        return replace(self, models=(), settings={}, terms=None, metric=Plan.metric, calibration=Plan.calibration)
