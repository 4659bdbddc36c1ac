"""Policies in projects that an earlier version saved. They keep their decisions until the analyst changes them."""

from typing import Any

from workbench.core.decision.policy import Goal

EARLIER_RULE = (
    "This rule was saved by an earlier version, and decides as it did then: tied cases can leave slots empty, a "
    "part-period or one person can take too many, and a supposed prevalence does not reach the probabilities. "
    "Set the capacity or the prevalence again to bring it up to date."
)


def as_saved(fields: dict[str, Any]) -> dict[str, Any]:
    """For each JSON object of a project file."""
    if fields.keys() >= {"goal", "floor", "capacity", "prevalence", "class_costs"} and "is_legacy" not in fields:
        fields["is_legacy"] = bool(fields["capacity"] or fields["prevalence"])
        if Goal(fields["goal"]).has_floor:
            fields["confidence"] = None
    return fields
