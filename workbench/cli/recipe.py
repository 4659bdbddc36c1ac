"""The options that prepare a table, and those that replay its recipe on new rows."""

from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

_STEPS = {
    "--add": ("NAME=FORMULA", "a new column, such as 'wait=DAYS([seen], [booked])'"),
    "--keep": ("FORMULA", "only the rows where it is true"),
    "--label": ("COL=OLD:NEW,OLD:NEW", "rename levels; those given one name merge, and numbers become categories"),
    "--order-levels": ("COL=LOW,HIGH", "order the levels of a column that a step made or labelled"),
    "--join": ("FILE=KEY[,KEY]", "look columns up in another table; a key is HERE:THERE if its names differ"),
}


class _InOrder(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, option: str | None = None) -> None:
        namespace.steps = [*namespace.steps, f"{self.dest} {value}"]


def add_recipe_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("preparing the table", "Steps may be repeated, and run in the order given.")
    parser.set_defaults(steps=[])
    for option, (metavar, purpose) in _STEPS.items():
        group.add_argument(option, action=_InOrder, metavar=metavar, help=purpose)
    group.add_argument("--append", type=Path, action="append", metavar="FILE", help="more rows of the same shape")
    group.add_argument("--outcome-delay", type=float, metavar="DAYS", help="until an outcome may count as history")
    group.add_argument("--suggested", action="store_true", help="accept the suggested preparation")


def add_replay_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("replaying the recipe", "Each may be repeated.")
    group.add_argument(
        "--history", type=Path, action="append", default=[], metavar="FILE", help="earlier rows that the project lacks"
    )
    group.add_argument("--join", action="append", default=[], metavar="FILE=KEY", help="a newer look-up table")
