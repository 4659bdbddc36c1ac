"""Write a saved project's model card."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.cli.card_options import add_card_arguments, text_from_arguments
from workbench.cli.overwriting import add_overwrite_argument
from workbench.core.base.errors import InputError
from workbench.core.destinations import CARD, check_destination
from workbench.core.workflow.opened import Deliverables, load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_card_arguments(parser, "--out")
    add_overwrite_argument(parser)


def main(arguments: Namespace) -> int:
    deliverables = load_project(arguments.project)
    for path in arguments.out:
        check_destination(path, CARD, [arguments.project], deliverables.checksum, arguments.overwrite)
    for caution in deliverables.cautions:
        print(f"Warning: {caution}", file=sys.stderr)
    if text := text_from_arguments(arguments):
        if deliverables.project is None:
            raise InputError("This project was saved without the data, so its card is fixed. Leave out --card-text.")
        deliverables = Deliverables(replace(deliverables.project, card_text=deliverables.project.card_text | text))
    deliverables.write_card(*arguments.out, overwrite=True)
    return 0
