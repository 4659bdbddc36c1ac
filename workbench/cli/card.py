"""Write a saved project's model card."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.cli.card_options import add_card_arguments, text_from_arguments
from workbench.cli.overwriting import add_overwrite_argument
from workbench.core.destinations import CARD, check_destination
from workbench.core.errors import InputError
from workbench.core.project.project import Project, load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_card_arguments(parser, "--out")
    add_overwrite_argument(parser)


def main(arguments: Namespace) -> int:
    project = load_project(arguments.project)
    for path in arguments.out:
        check_destination(path, CARD, [arguments.project], project.checksum, arguments.overwrite)
    for caution in project.cautions:
        print(f"Warning: {caution}", file=sys.stderr)
    if text := text_from_arguments(arguments):
        if project.analysis is None:
            raise InputError("This project was saved without the data, so its card is fixed. Leave out --card-text.")
        project = Project(replace(project.analysis, card_text=project.analysis.card_text | text))
    project.write_card(*arguments.out, overwrite=True)
    return 0
