"""What a rule can do with a case. A decision is a place among these, and only the truth is a class."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    name: str  # in a scored file
    label: str  # in a chart or a table
    suits: int  # the class for which it is right, and whose evidence gives its reasons


def actions_of(classes: Sequence[str]) -> tuple[Action, ...]:
    """With two classes a rule leaves a case or flags it. With more, it treats a case as one of them."""
    labels = ("Not flagged", "Flagged") if len(classes) == 2 else classes
    return tuple(Action(name, label, place) for place, (name, label) in enumerate(zip(classes, labels, strict=True)))
