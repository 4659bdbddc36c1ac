"""Write a saved project's model card."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.outputs import add_card_arguments, add_overwrite_argument
from workbench.command import run_command
from workbench.core.base import CARD, check_destination
from workbench.core.card import read_card_text
from workbench.core.workflow import Deployment


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_card_arguments(parser, "--out")
    add_overwrite_argument(parser)


def main(arguments: Namespace) -> int:
    deployment = Deployment.load(arguments.project)
    for path in arguments.out:
        check_destination(path, CARD, [arguments.project], deployment.checksum, arguments.overwrite)
    for caution in deployment.cautions:
        print(f"Warning: {caution}", file=sys.stderr)
    if text := read_card_text(arguments.card_text):
        deployment = deployment.with_card_text(text)
    deployment.write_card(arguments.out, run_command, overwrite=True)
    return 0
