"""Add columns, keep rows and label levels, and write the table."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.outputs import add_overwrite_argument
from workbench.cli.reading import add_reading_arguments
from workbench.cli.recipe import add_recipe_arguments
from workbench.core.base import Progress
from workbench.core.workflow import RecipeRequest, write_prepared

_ROLES = {
    "--group": "the entity, whose earlier rows are its history",
    "--time": "what says which rows are earlier",
    "--target": "the outcome, which a formula may use only as history",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="CSV", help="may also end in .xlsx or .parquet")
    for option, purpose in _ROLES.items():
        parser.add_argument(option, action="append", default=[], metavar="COL", help=purpose)
    add_overwrite_argument(parser)
    add_recipe_arguments(parser)


def main(arguments: Namespace) -> int:
    request = RecipeRequest.among(vars(arguments))
    project = request.with_suggestions(request.prepared(arguments.file))
    inputs = Path(arguments.file), *request.inputs
    written, *notices = write_prepared(project, arguments.out, inputs, arguments.overwrite, Progress())
    for number, step in enumerate(project.recipe.steps, 1):
        print(f"{number}. {step.words}", file=sys.stderr)
    for notice in (*project.source.notices, *notices):
        print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.message}", file=sys.stderr)
    print(written.message, file=sys.stderr)
    return 0
