"""The options that say what is predicted, how the rows are split, and which models are compared."""

from argparse import ArgumentParser
from typing import get_args

from workbench.command import option
from workbench.core.decision import DECISION_METRICS
from workbench.core.evaluation import METRICS
from workbench.core.models import CATALOGUE
from workbench.core.study import Calibration, Comparison, Plan, Splitting
from workbench.core.table import Role
from workbench.core.workflow import ROLE_SETTINGS

_ROLE_HELP = {
    Role.TARGET: "the column to predict",
    Role.ENTITY: "rows with the same value stay on one side of every split, unless it is by time",
    Role.TIME: "learn only from the past; also the periods of a capacity",
    Role.PARTITION: "rows marked “test” are the test set, and all others are development",
    Role.SCORE: "an existing score to judge beside the models; may be repeated",
}


def add_plan_arguments(parser: ArgumentParser) -> None:
    default = Plan()
    group = parser.add_argument_group("target and split")
    for role, setting in ROLE_SETTINGS.items():
        group.add_argument(
            option(setting),
            action="append",
            default=[],
            required=role is Role.TARGET,
            metavar="COL",
            help=_ROLE_HELP[role],
        )
    for name, metavar, purpose in (
        (
            "--positive",
            "VALUE",
            "the positive class, by default yes, true or 1, or else the rarer; repeat it to merge values into one",
        ),
        ("--merge-classes", "A,B", "treat these classes as one; may be repeated"),
        ("--drop-classes", "A,B", "leave out the rows of these classes"),
    ):
        group.add_argument(name, action="append", default=[], metavar=metavar, help=purpose)
    group.add_argument(
        "--split",
        choices=get_args(Splitting.__value__),
        default=default.split,
        help="random: even though there is an event date",
    )
    group.add_argument("--drop-duplicates", action="store_true", help="keep one of each set of identical rows")
    group.add_argument("--test-size", type=float, default=default.test_size, metavar="SHARE", help="0.2; 0 for none")
    group.add_argument(
        "--comparison",
        choices=get_args(Comparison.__value__),
        default=default.comparison,
        help="five folds, or one validation split; auto takes folds up to 200,000 development rows",
    )
    group.add_argument("--seed", type=int, default=default.seed, metavar="N", help="of the split and every sample")

    group = parser.add_argument_group("models")
    group.add_argument("--models", metavar="NAME,NAME", help=f"among {', '.join(CATALOGUE)}")
    group.add_argument("--set", action="append", default=[], metavar="MODEL.SETTING=VALUE", help="fix a setting")
    group.add_argument(
        "--metric",
        choices=(*METRICS, *DECISION_METRICS),
        default=default.metric,
        help="picks the winner; cost needs costs, and caught a capacity",
    )
    group.add_argument(
        "--spare", action="append", default=[], metavar="COL", help="do without a feature, and keep the same test set"
    )
    group.add_argument("--calibration", choices=get_args(Calibration.__value__), default=default.calibration)
    group.add_argument("--exact", action="store_true", help="take no shortcut, however long it takes")
