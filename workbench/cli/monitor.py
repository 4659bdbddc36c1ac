"""Check a later file for drift and lost performance."""

import json
import sys
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from workbench.cli.outputs import add_overwrite_argument
from workbench.cli.reading import add_dialect_arguments
from workbench.cli.recipe import add_replay_arguments
from workbench.cli.terminal import grid_lines
from workbench.core.base import REPORT, check_destination, write_file
from workbench.core.monitoring import (
    checks_grid,
    decided_sentence,
    drift_grid,
    monitoring_document,
    monitoring_json,
    performance_grids,
)
from workbench.core.presentation.documents import to_html
from workbench.core.workflow import Deployment, FileRequest, save_project

ALARM = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        f"The exit status is {ALARM} on lost performance or on drift that moves the score, 2 on bad input, and "
        "otherwise 0."
    )
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("file", type=Path, metavar="FILE", help="later rows, with or without their outcomes")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write an HTML report")
    parser.add_argument("--record", action="store_true", help="keep this check in the project, with the earlier ones")
    add_overwrite_argument(parser)
    add_replay_arguments(parser)
    add_dialect_arguments(parser)


def main(arguments: Namespace) -> int:
    project = Deployment.load(arguments.project, arguments.history, arguments.join)
    if arguments.report:
        inputs = arguments.project, arguments.file, *project.inputs
        check_destination(arguments.report, REPORT, inputs, project.checksum, arguments.overwrite)
    monitoring = project.monitoring(arguments.file, FileRequest.among(vars(arguments)).options)
    if arguments.report:
        write_file(arguments.report, to_html(monitoring_document(monitoring)).encode())
    if arguments.record:
        save_project(project.keeping(monitoring).content, arguments.project, overwrite=True)
    if arguments.json:
        print(json.dumps(monitoring_json(monitoring), indent=2, allow_nan=False))
        for caution in project.cautions:
            print(f"Warning: {caution}", file=sys.stderr)
    else:
        verdict, reason = monitoring.finding
        earlier = [checks_grid(monitoring.checks)] if len(monitoring.checks) > 1 else []
        grids = drift_grid(monitoring), *performance_grids(monitoring).values(), *earlier
        print(decided_sentence(monitoring), *monitoring.notes, *chain(*map(grid_lines, grids)), sep="\n")
        print(f"\nFinding: {verdict}. {reason}")
    return ALARM if monitoring.is_alarming else 0
