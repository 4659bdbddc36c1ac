"""What the analyst declares before training. Which column plays which role is in the table's schema."""

from dataclasses import dataclass, field
from typing import Literal

Calibration = Literal["auto", "none", "sigmoid", "isotonic"]
Comparison = Literal["auto", "folds", "validation"]
Value = str | int | float

DEFAULT_MODELS = ("logistic", "knn", "naive_bayes", "tree", "svm", "lda", "qda")


@dataclass(frozen=True)
class Plan:
    positive: tuple[str, ...] = ()  # target levels that together are the positive class; empty proposes one
    merged_classes: tuple[tuple[str, ...], ...] = ()
    dropped_classes: tuple[str, ...] = ()
    drop_duplicates: bool = False
    test_size: float = 0.2
    comparison: Comparison = "auto"
    seed: int = 0
    models: tuple[str, ...] = DEFAULT_MODELS
    settings: dict[str, dict[str, Value]] = field(default_factory=dict)  # fixed by hand, by model
    metric: str = "log_loss"
    calibration: Calibration = "auto"
    exact: bool = False  # take no shortcut, however long it takes
