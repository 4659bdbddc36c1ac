"""Compare the models on a file, decide, test and write the card."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.outputs import add_card_arguments, add_overwrite_argument
from workbench.cli.plan import add_plan_arguments
from workbench.cli.policy import add_policy_arguments
from workbench.cli.reading import add_reading_arguments
from workbench.cli.recipe import add_recipe_arguments
from workbench.cli.terminal import summary_lines
from workbench.command import run_command
from workbench.core.presentation import formats
from workbench.core.project import run_json
from workbench.core.study import Study, exact_seconds
from workbench.core.workflow import Request, analyse, start, write_outputs


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    add_recipe_arguments(parser)
    add_plan_arguments(parser)
    add_policy_arguments(parser)
    group = parser.add_argument_group("results")
    group.add_argument("--select", metavar="NAME", help="the model or score to decide with, in place of the winner")
    group.add_argument(
        "--subgroup",
        action="append",
        default=[],
        metavar="COL[,COL]",
        help="figures for each group of a column, or of two crossed; may be repeated",
    )
    group.add_argument("--final-test", action="store_true", help="score the test rows with the chosen model and policy")
    add_card_arguments(group, "--card")
    group.add_argument("--save", type=Path, metavar="PROJECT", help="save the whole analysis, such as study.cwb")
    group.add_argument(
        "--without-data", action="store_true", help="save only what scoring, monitoring and the card need"
    )
    group.add_argument(
        "--allow-training-rows", action="store_true", help="even if the model itself holds training rows"
    )
    add_overwrite_argument(group)
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--scheduler", default="", metavar="ADDRESS", help="train on the Dask cluster at this address")


def main(arguments: Namespace) -> int:
    request = Request.among(vars(arguments))
    project = start(request, arguments.file)
    if request.exact and (seconds := exact_seconds(project.development(), project.plan)) > 30:
        print(f"With no shortcuts, training takes roughly {formats.duration(seconds)}.", file=sys.stderr)
    project = analyse(request, project, _show_progress)
    if arguments.json:
        print(json.dumps(run_json(project), indent=2, allow_nan=False))
    else:
        print("\n".join(summary_lines(project)))
    for notice in (*project.notices, *project.decision.messages):
        if notice.severity == "warning" or not arguments.json:
            print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.message}", file=sys.stderr)
    for note in write_outputs(request, project, run_command):
        print(f"Note: {note}", file=sys.stderr)
    return 0


def _show_progress(study: Study) -> None:
    if study.pending and sys.stderr.isatty():
        print(f"Training: {', '.join(study.pending)} to go", file=sys.stderr)
