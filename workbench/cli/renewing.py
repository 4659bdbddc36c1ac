"""What `retrain` and `recalibrate` share."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.outputs import add_overwrite_argument
from workbench.cli.reading import add_dialect_arguments
from workbench.cli.terminal import grid_lines
from workbench.core.project import Project, is_edited
from workbench.core.workflow import Renewal, check_project_destination, contents_of


def add_renewal_arguments(parser: ArgumentParser, file: str) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("file", type=Path, metavar="FILE", help=file)
    parser.add_argument(
        "--save", type=Path, metavar="PROJECT", help="promote it as a new version; the earlier ones are kept there"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_overwrite_argument(parser)
    add_dialect_arguments(parser)


def check_save(project: Project, arguments: Namespace) -> None:
    """Before the work starts."""
    if arguments.save:
        check_project_destination(arguments.save, contents_of(project), [arguments.file], arguments.overwrite)


def report(renewal: Renewal, promoted: Project, arguments: Namespace) -> None:
    if not arguments.json:
        print(*renewal.sentences, *(grid_lines(renewal.grid) if renewal.grid else ()), sep="\n")
    for note in (*renewal.notes, *renewal.caveats):
        print(f"Note: {note}", file=sys.stderr)
    if not arguments.save:
        print("Nothing was saved. Add --save to put the new model in use.", file=sys.stderr)
        return
    number = promoted.ledger.version
    print(f"Version {number} is in use in {arguments.save.name}.", file=sys.stderr)
    if renewal.verdict == "clearly worse":
        earlier = number - 1 if is_edited(renewal.old) else renewal.old.ledger.version
        print(f"Warning: It is clearly worse. To go back, use: runs --restore-version {earlier}", file=sys.stderr)
