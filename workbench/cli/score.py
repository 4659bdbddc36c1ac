"""Score a new file with a saved project."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.reading import add_dialect_arguments, options_from_arguments
from workbench.core.apply.scoring import score_file
from workbench.core.files import refuse_overwriting
from workbench.core.project.project import load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("file", type=Path, metavar="FILE", help="the rows to score")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="CSV", help="a CSV file, or a workbook if it ends in .xlsx"
    )
    parser.add_argument("--reasons", action="store_true", help="add each row’s three main reasons")
    parser.add_argument("--contacts", type=Path, metavar="FILE", help="under a capacity, also write the ranked list")
    add_dialect_arguments(parser)


def main(arguments: Namespace) -> int:
    for path in filter(None, (arguments.out, arguments.contacts)):
        refuse_overwriting(path, arguments.project)
    scorer, options = load_project(arguments.project).scorer, options_from_arguments(arguments)
    tally = score_file(scorer, arguments.file, arguments.out, options, None, arguments.reasons, arguments.contacts)
    print("\n".join(tally.sentences(scorer)), file=sys.stderr)
    return 0
