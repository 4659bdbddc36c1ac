"""The options that say how probabilities become decisions."""

from argparse import ArgumentParser

from workbench.command import option
from workbench.core.decision import CONFIDENCE
from workbench.core.workflow import COST_SETTINGS, FLOOR_SETTINGS

_COST_HELP = {
    "fp": "the cost of a false alarm",
    "fn": "the cost of a miss",
    "tp": "the cost of a caught case; a benefit is negative (default 0)",
    "tn": "the cost of a case rightly left alone (default 0)",
    "intervention": "paid for every flagged case (default 0)",
    "success": "the share of interventions that work (default 1)",
}


def add_policy_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "decision",
        "Name one goal at most. With costs and no other goal, the lowest cost; with only a capacity, every slot is "
        "used; with neither, a threshold of 0.5 or, if that catches under a tenth of the positive cases, the one that "
        "flags as many cases as are positive.",
    )
    group.add_argument("--threshold", type=float, metavar="T", help="flag a case when its probability is at least T")
    for floor, setting in FLOOR_SETTINGS.items():
        group.add_argument(option(setting), type=float, metavar="SHARE", help=f"keep {floor} at or above SHARE")
    group.add_argument("--best", choices=("f1", "youden"), help="the threshold with the best F1 or Youden index")
    group.add_argument("--fill-capacity", action="store_true", help="use every slot, whatever the costs")
    group.add_argument(
        "--confidence",
        type=float,
        metavar="SHARE",
        help=f"how sure a --min-… floor is to hold on new cases (default {CONFIDENCE}; 0 meets it only on these rows)",
    )
    for name, setting in COST_SETTINGS.items():
        group.add_argument(option(setting), type=float, metavar="X", help=_COST_HELP[name])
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
