"""How probabilities are to become decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from workbench.core.base import InputError
from workbench.core.decision import Capacity, Costs, Goal, Policy, cost_table
from workbench.core.evaluation import Per
from workbench.core.table import level_key
from workbench.core.workflow.settings import Settings, Texts, require

COST_SETTINGS = {name: f"cost_{name}" for name in ("fp", "fn", "tp", "tn", "intervention")} | {
    "success": "success_rate"
}
FLOOR_SETTINGS = {goal: f"min_{goal}" for goal in Goal if goal.has_floor}


@dataclass(frozen=True, kw_only=True)
class PolicyRequest(Settings):
    threshold: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    min_specificity: float | None = None
    best: Literal["f1", "youden"] | None = None
    fill_capacity: bool = False
    confidence: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    cost_tp: float | None = None
    cost_tn: float | None = None
    cost_intervention: float | None = None
    success_rate: float | None = None
    capacity: int | None = None
    per: str | None = None  # day, week, month or a number of cases
    prevalence: float | None = None
    volume: int | None = None
    class_cost: Texts = ()  # each is TRUE:DECIDED=COST

    def policy(self, classes: Sequence[str], has_score: bool = False) -> Policy:
        """With an existing score among the models, a threshold may be on its scale."""
        is_in_range = self.threshold is None or 0 <= self.threshold <= 1 or has_score
        require(is_in_range, "The threshold is a probability, so it must be from 0 to 1, such as 0.2.", "threshold")
        costs, capacity = self._costs(), self._capacity()
        goal = self._goal() or {"goal": Goal.COST if costs else Goal.CAPACITY if capacity else Goal.THRESHOLD}
        policy = Policy(**goal, costs=costs, capacity=capacity, prevalence=self.prevalence)
        if len(classes) == 2:
            message = "A table of costs is for three or more classes. With two, price a false alarm and a miss."
            require(not self.class_cost, message, "cost_fp", "cost_fn")
            return replace(policy, volume=self.volume)
        message = (
            "Thresholds, floors, capacity and the costs of false alarms and misses need two classes, and the target "
            f"has {len(classes)}. Name the positive class, or price each class’s errors."
        )
        require(policy == Policy(), message, "positive", "class_cost")
        return Policy(class_costs=self._class_costs(classes), volume=self.volume)

    def _goal(self) -> dict[str, Any]:
        """The policy's fields for the one goal that is named."""
        goals: dict[str, dict[str, Any]] = {
            setting: {"goal": goal, "floor": share}
            for goal, setting in FLOOR_SETTINGS.items()
            if (share := getattr(self, setting)) is not None
        }
        if self.confidence is not None:
            require(goals, "A confidence goes with a floor.", "confidence", *FLOOR_SETTINGS.values())
            goals = {name: goal | {"confidence": self.confidence or None} for name, goal in goals.items()}
        if self.threshold is not None:
            goals["threshold"] = {"threshold": self.threshold}
        if self.best:
            goals["best"] = {"goal": Goal(self.best)}
        if self.fill_capacity:
            goals["fill_capacity"] = {"goal": Goal.CAPACITY}
        require(len(goals) <= 1, "A rule has one goal, so these are not allowed together.", *goals)
        return next(iter(goals.values()), {})

    def _costs(self) -> Costs | None:
        given = {name: value for name, each in COST_SETTINGS.items() if (value := getattr(self, each)) is not None}
        if not given:
            return None
        has_both = given.keys() & {"fn", "tp"} and given.keys() & {"fp", "tn", "intervention"}
        message = "Costs need both sides: that of a miss, and that of a false alarm or an intervention."
        require(has_both, message, "cost_fn", "cost_fp", "cost_intervention")
        return Costs(**{"fp": 0.0, "fn": 0.0} | given)

    def _capacity(self) -> Capacity | None:
        slots, per = self.capacity, self.per
        if slots is None and per is None:
            return None
        if slots is None or per is None:
            message = "A capacity and its period go together, such as 200 per week."
            raise InputError(message, settings=("capacity", "per"))
        if per in ("day", "week", "month"):
            return Capacity(slots, cast("Per", per))
        require(per.isdecimal(), f"The period must be day, week, month or a number of cases, not “{per}”.", "per")
        return Capacity(slots, "cases", int(per))

    def _class_costs(self, classes: Sequence[str]) -> tuple[tuple[float, ...], ...]:
        if not self.class_cost:
            return ()
        # Looked up whole, since a class name may itself hold a colon or an equals sign.
        cells = {f"{truth}:{decided}": (i, j) for i, truth in enumerate(classes) for j, decided in enumerate(classes)}
        loose = {_loosely(cell): place for cell, place in cells.items()}
        table = cost_table(Policy(), len(classes))
        for entry in self.class_cost:
            cell, _, cost = entry.rpartition("=")
            try:
                table[cells.get(cell) or loose[_loosely(cell)]] = float(cost)
            except KeyError, ValueError:
                raise InputError(
                    f"Give a cost as TRUE:DECIDED=COST, such as {classes[0]}:{classes[1]}=5, not “{entry}”. "
                    f"The classes are {', '.join(classes)}.",
                    settings=("class_cost",),
                ) from None
        return tuple(map(tuple, table.tolist()))


def _loosely(cell: str) -> tuple[str, ...]:
    return tuple(map(level_key, cell.split(":")))
