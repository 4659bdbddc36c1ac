"""Things the analyst should know, each with a remedy where there is one."""

from dataclasses import dataclass
from typing import Literal

type Severity = Literal["info", "warning"]
type Action = Literal[
    "set_role",  # the role, then any further columns
    "add_missing_mark",
    "remove_missing_mark",
    "keep_missing_codes",  # in every column
    "drop_duplicates",
    "drop_class",
    "merge_classes",
    "set_test_size",
    "set_split",
    "flex_logistic",
]


@dataclass(frozen=True)
class Remedy:
    """A one-click change, carried out by `project.remedies.remedied`."""

    label: str
    action: Action
    column: str | None = None
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
    column: str | None = None
    severity: Severity = "info"
    remedies: tuple[Remedy, ...] = ()
    parts: tuple[Notice, ...] = ()  # each column's own, where this one stands for several
