"""Score a new file with a saved project."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.cli.outputs import add_overwrite_argument
from workbench.cli.reading import add_dialect_arguments
from workbench.cli.recipe import add_replay_arguments
from workbench.core.scoring import check_outputs, score_file
from workbench.core.workflow import Deployment, FileRequest


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("file", type=Path, metavar="FILE", help="the rows to score")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="CSV", help="ends in .csv, .tsv, .txt, .csv.gz, .xlsx or .parquet"
    )
    parser.add_argument("--reasons", action="store_true", help="add each row’s three main reasons")
    parser.add_argument("--contacts", type=Path, metavar="FILE", help="under a capacity, also write the ranked list")
    add_overwrite_argument(parser)
    parser.add_argument("--capacity", type=int, metavar="N", help="slots for each period, in place of the rule’s")
    add_replay_arguments(parser)
    add_dialect_arguments(parser)


def main(arguments: Namespace) -> int:
    project = Deployment.load(arguments.project, arguments.history, arguments.join)
    project = replace(project, capacity=arguments.capacity)
    scorer, options = project.scorer, FileRequest.among(vars(arguments)).options
    out, contacts = arguments.out, arguments.contacts
    check_outputs(scorer, out, contacts, (arguments.project, arguments.file, *project.inputs), arguments.overwrite)
    tally = score_file(scorer, arguments.file, out, options, None, arguments.reasons, contacts, overwrite=True)
    print("\n".join(tally.sentences(scorer)), file=sys.stderr)
    if arguments.capacity is not None:
        print(f"The capacity was {scorer.rule.policy.capacity}, for this file only.", file=sys.stderr)
    return 0
