"""Write a saved project's model card."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.cli.card_options import add_card_arguments, text_from_arguments
from workbench.core.card.options import card_format
from workbench.core.errors import InputError
from workbench.core.files import refuse_overwriting
from workbench.core.project.project import Project, load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_card_arguments(parser, "--out")


def main(arguments: Namespace) -> int:
    for path in arguments.out:
        card_format(path)
        refuse_overwriting(path, arguments.project)
    project = load_project(arguments.project)
    if text := text_from_arguments(arguments):
        if project.analysis is None:
            raise InputError("This project was saved without the data, so its card is fixed. Leave out --card-text.")
        project = Project(replace(project.analysis, card_text=project.analysis.card_text | text))
    project.write_card(*arguments.out)
    return 0
