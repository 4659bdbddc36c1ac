"""Train a project's set-up on other data, and compare the old model with the new."""

import json
import sys
from argparse import ArgumentParser, Namespace

from workbench.cli.renewing import add_renewal_arguments, check_save, report
from workbench.cli.terminal import summary_lines
from workbench.core.project import run_json
from workbench.core.workflow import Deployment, FileRequest, retrain, save_project


def add_arguments(parser: ArgumentParser) -> None:
    add_renewal_arguments(parser, "the rows that take the place of the project’s")
    parser.add_argument("--final-test", action="store_true", help="score the new test rows, and compare on those")


def main(arguments: Namespace) -> int:
    project = Deployment.load(arguments.project).whole("Retraining")
    check_save(project, arguments)
    renewal = retrain(project, arguments.file, FileRequest.among(vars(arguments)).options, arguments.final_test)
    promoted = renewal.promoted()
    if arguments.save:
        save_project(promoted, arguments.save, overwrite=True)
    if arguments.json:
        print(json.dumps(run_json(promoted) | {"renewal": renewal.as_json()}, indent=2, allow_nan=False))
    else:
        print(*summary_lines(promoted), "", sep="\n")
    for notice in (*promoted.notices, *promoted.decision.messages):
        if notice.severity == "warning":
            print(f"Warning: {notice.message}", file=sys.stderr)
    report(renewal, promoted, arguments)
    return 0
