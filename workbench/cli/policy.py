"""The options that say how probabilities become decisions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.core.base.errors import InputError
from workbench.core.decision.arguments import COST_OPTIONS
from workbench.core.decision.assign import cost_table
from workbench.core.decision.policy import CONFIDENCE, Capacity, Costs, Goal, Policy
from workbench.core.table import level_key

_COST_HELP = {
    "fp": "the cost of a false alarm",
    "fn": "the cost of a miss",
    "tp": "the cost of a caught case; a benefit is negative (default 0)",
    "tn": "the cost of a case rightly left alone (default 0)",
    "intervention": "paid for every flagged case (default 0)",
    "success": "the share of interventions that work (default 1)",
}
_FLOORS = tuple(goal for goal in Goal if goal.has_floor)


def add_policy_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "decision",
        "With costs and no other goal, the lowest cost; with only a capacity, every slot is used; "
        "with neither, a threshold of 0.5 or, if that catches under a tenth of the positive cases, the one that flags "
        "as many cases as are positive.",
    )
    goal = group.add_mutually_exclusive_group()
    goal.add_argument("--threshold", type=float, metavar="T", help="flag a case when its probability is at least T")
    for floor in _FLOORS:
        goal.add_argument(f"--min-{floor}", type=float, metavar="SHARE", help=f"keep {floor} at or above SHARE")
    goal.add_argument("--best", choices=("f1", "youden"), help="the threshold with the best F1 or Youden index")
    goal.add_argument("--fill-capacity", action="store_true", default=None, help="use every slot, whatever the costs")
    group.add_argument(
        "--confidence",
        type=float,
        metavar="SHARE",
        help=f"how sure a --min-… floor is to hold on new cases (default {CONFIDENCE}; 0 meets it only on these rows)",
    )
    for name, option in COST_OPTIONS.items():
        group.add_argument(option, type=float, dest=f"cost_{name}", metavar="X", help=_COST_HELP[name])
    group.add_argument("--capacity", type=int, metavar="N", help="flag at most N cases --per period")
    group.add_argument("--per", metavar="day|week|month|CASES", help="a period of --time, or a number of cases")
    group.add_argument(
        "--prevalence", type=float, metavar="SHARE", help="restate everything for this share of positives"
    )
    group.add_argument("--volume", type=int, metavar="CASES", help="also restate counts and costs for this many cases")
    group.add_argument(
        "--class-cost",
        action="append",
        default=[],
        metavar="TRUE:DECIDED=X",
        help="with several classes, one cell of the cost table (default 1 for an error); may be repeated",
    )


def policy_from_arguments(arguments: Namespace, classes: Sequence[str]) -> Policy:
    policy = _for_two_classes(arguments)
    if len(classes) == 2:
        if arguments.class_cost:
            raise InputError("--class-cost is for three or more classes. With two, use --cost-fp and --cost-fn.")
        return replace(policy, volume=arguments.volume)
    if policy != Policy():
        raise InputError(
            f"Thresholds, floors, capacity and the costs of false alarms and misses need two classes, and the target "
            f"has {len(classes)}. Name the positive class with --positive, or price the errors with --class-cost."
        )
    return Policy(class_costs=_class_costs(arguments.class_cost, classes), volume=arguments.volume)


def _for_two_classes(arguments: Namespace) -> Policy:
    costs, capacity = _costs(arguments), _capacity(arguments)
    goal: dict[str, Any] = {"goal": Goal.COST if costs else Goal.CAPACITY if capacity else Goal.THRESHOLD}
    if arguments.threshold is not None:
        if not (0 <= arguments.threshold <= 1 or getattr(arguments, "score_column", None)):
            raise InputError("--threshold is a probability, so it must be from 0 to 1, such as 0.2.")
        goal = {"threshold": arguments.threshold}
    elif arguments.best or arguments.fill_capacity:
        goal = {"goal": Goal(arguments.best or Goal.CAPACITY)}
    for floor in _FLOORS:
        if (share := getattr(arguments, f"min_{floor}")) is not None:
            goal = {"goal": floor, "floor": share}
    if arguments.confidence is not None:
        if "floor" not in goal:
            raise InputError("--confidence goes with --min-recall, --min-precision or --min-specificity.")
        goal["confidence"] = arguments.confidence or None
    return Policy(**goal, costs=costs, capacity=capacity, prevalence=arguments.prevalence)


def _costs(arguments: Namespace) -> Costs | None:
    given = {name: value for name in COST_OPTIONS if (value := getattr(arguments, f"cost_{name}")) is not None}
    if not given:
        return None
    if not (given.keys() & {"fn", "tp"} and given.keys() & {"fp", "tn", "intervention"}):
        raise InputError("Costs need both sides: give --cost-fn, and --cost-fp or --cost-intervention.")
    return Costs(**{"fp": 0.0, "fn": 0.0} | given)


def _capacity(arguments: Namespace) -> Capacity | None:
    slots, per = arguments.capacity, arguments.per
    if slots is None and per is None:
        return None
    if slots is None or per is None:
        raise InputError("--capacity and --per go together, such as --capacity 200 --per week.")
    if per in ("day", "week", "month"):
        return Capacity(slots, per)
    if not per.isdecimal():
        raise InputError(f"--per must be day, week, month or a number of cases, not “{per}”.")
    return Capacity(slots, "cases", int(per))


def _class_costs(entries: Sequence[str], classes: Sequence[str]) -> tuple[tuple[float, ...], ...]:
    if not entries:
        return ()
    # Looked up whole, since a class name may itself hold a colon or an equals sign.
    cells = {f"{truth}:{decided}": (i, j) for i, truth in enumerate(classes) for j, decided in enumerate(classes)}
    loose = {_loosely(cell): place for cell, place in cells.items()}
    table = cost_table(Policy(), len(classes))
    for entry in entries:
        cell, _, cost = entry.rpartition("=")
        try:
            table[cells.get(cell) or loose[_loosely(cell)]] = float(cost)
        except KeyError, ValueError:
            raise InputError(
                f"--class-cost takes TRUE:DECIDED=COST, such as {classes[0]}:{classes[1]}=5, not “{entry}”. "
                f"The classes are {', '.join(classes)}."
            ) from None
    return tuple(map(tuple, table.tolist()))


def _loosely(cell: str) -> tuple[str, ...]:
    return tuple(map(level_key, cell.split(":")))
