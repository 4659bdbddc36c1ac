"""A policy as the command-line options that reproduce it."""

from collections.abc import Sequence
from dataclasses import asdict

from workbench.core.decision.policy import CONFIDENCE, Costs, Goal, Policy

COST_OPTIONS = {
    "fp": "--cost-fp",
    "fn": "--cost-fn",
    "tp": "--cost-tp",
    "tn": "--cost-tn",
    "intervention": "--cost-intervention",
    "success": "--success-rate",
}


def policy_arguments(policy: Policy, classes: Sequence[str]) -> list[str]:
    arguments = _for_two_classes(policy) if len(classes) == 2 else _for_classes(policy, classes)
    return arguments + _option("--volume", policy.volume)


def _for_two_classes(policy: Policy) -> list[str]:
    arguments = []
    if policy.goal == Goal.THRESHOLD:
        arguments += _option("--threshold", policy.threshold)
    elif policy.goal.has_floor:
        arguments += _option(f"--min-{policy.goal}", policy.floor)
        if policy.confidence != CONFIDENCE:
            arguments += _option("--confidence", policy.confidence or 0)
    elif policy.goal in (Goal.F1, Goal.YOUDEN):
        arguments += ["--best", policy.goal.value]
    elif policy.goal == Goal.CAPACITY and policy.costs:
        arguments += ["--fill-capacity"]
    if policy.costs:
        for name, value in asdict(policy.costs).items():
            if name in ("fp", "fn") or value != getattr(Costs(), name):
                arguments += _option(COST_OPTIONS[name], value)
    if capacity := policy.capacity:
        per = str(capacity.cases) if capacity.per == "cases" else capacity.per
        arguments += ["--capacity", str(capacity.slots), "--per", per]
    return arguments + _option("--prevalence", policy.prevalence)


def _for_classes(policy: Policy, classes: Sequence[str]) -> list[str]:
    cells = [
        (classes[truth], classes[decision], cost, cost == (truth != decision))
        for truth, row in enumerate(policy.class_costs)
        for decision, cost in enumerate(row)
    ]
    # One cell is named even if all are as by default, since having a table is what prices the decision.
    named = [cell for cell in cells if not cell[3]] or cells[1:2]
    return [f"--class-cost={truth}:{decision}={_exact(cost)}" for truth, decision, cost, _ in named]


def _option(name: str, value: float | None) -> list[str]:
    if value is None:
        return []
    return [f"{name}={_exact(value)}"] if value < 0 else [name, _exact(value)]


def _exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
