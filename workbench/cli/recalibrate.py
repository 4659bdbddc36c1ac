"""Fit a project's probabilities to later outcomes, without refitting its model."""

import json
from argparse import ArgumentParser, Namespace

from workbench.cli.recipe import add_replay_arguments
from workbench.cli.renewing import add_renewal_arguments, check_save, report
from workbench.core.workflow import Deployment, FileRequest, recalibrate, save_project


def add_arguments(parser: ArgumentParser) -> None:
    add_renewal_arguments(parser, "later rows, with their outcomes")
    add_replay_arguments(parser)


def main(arguments: Namespace) -> int:
    deployment = Deployment.load(arguments.project, arguments.history, arguments.join)
    check_save(deployment.whole("Recalibrating"), arguments)
    renewal = recalibrate(deployment, arguments.file, FileRequest.among(vars(arguments)).options)
    promoted = renewal.promoted()
    if arguments.save:
        save_project(promoted, arguments.save, overwrite=True)
    if arguments.json:
        print(json.dumps({"version": promoted.ledger.version} | renewal.as_json(), indent=2, allow_nan=False))
    report(renewal, promoted, arguments)
    return 0
