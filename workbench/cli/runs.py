"""List, compare and manage a project's runs and versions."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.terminal import grid_lines
from workbench.core.monitoring import checks_grid
from workbench.core.presentation import TextTable, formats
from workbench.core.project import (
    Project,
    comparison_json,
    paired,
    pairing_sentence,
    runs_grid,
    runs_tried,
    versions_grid,
    what_changed,
)
from workbench.core.workflow import Deployment, RunsRequest, ledger_json, save_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--compare", nargs=2, metavar="RUN", help="the first against the second, on shared rows")
    parser.add_argument("--log", action="store_true", help="also print the log")
    group = parser.add_argument_group("changing the project", "A run is given by its number or its name.")
    group.add_argument("--name", action="append", default=[], metavar="RUN=NAME", help="name a run")
    group.add_argument("--star", action="append", default=[], metavar="RUN", help="star a run")
    group.add_argument("--unstar", action="append", default=[], metavar="RUN", help="take its star away")
    group.add_argument("--delete", action="append", default=[], metavar="RUN", help="it still counts as tried")
    group.add_argument("--restore", metavar="RUN", help="go back to a run’s set-up, and train it again")
    group.add_argument("--restore-version", type=int, metavar="N", help="put an earlier version back in use")


def main(arguments: Namespace) -> int:
    deployment, request = Deployment.load(arguments.project), RunsRequest.among(vars(arguments))
    if request != RunsRequest():
        deployment = Deployment(request.applied(deployment.whole("Changing runs")))
        save_project(deployment.content, arguments.project, overwrite=True)
    if arguments.compare:
        _compare(deployment.whole("Comparing runs"), arguments.compare, arguments.json)
    elif arguments.json:
        print(json.dumps(ledger_json(deployment), indent=2, allow_nan=False))
    else:
        if isinstance(deployment.content, Project):
            _show(deployment.content, arguments.log)
        else:
            print("This project was saved without the data, so it holds no runs.")
        if deployment.checks:
            print(*grid_lines(checks_grid(deployment.checks)), sep="\n")
    return 0


def _show(project: Project, with_log: bool) -> None:
    print(f"{formats.counted(runs_tried(project), 'run')} tried on {project.source.name}.")
    grids = [runs_grid(project.current_ledger)]
    if project.ledger.versions:
        grids.append(versions_grid(project))
    if with_log:
        events = tuple((event.when[:19].replace("T", " "), event.what) for event in project.log)
        grids.append(TextTable(("When (UTC)", "What"), events))
    for grid in grids:
        print(*_with_notes(grid), sep="\n")
    if warning := project.split_warning:
        print(f"Warning: {warning}", file=sys.stderr)


def _with_notes(grid: TextTable) -> list[str]:
    """The last column is long, so in a wide table each of its cells goes under its row."""
    if len(grid.header) == 2:
        return grid_lines(grid)
    blank, header, *lines = grid_lines(TextTable(grid.header[:-1], tuple(row[:-1] for row in grid.rows)))
    return [blank, header, *(f"{line}\n      {row[-1]}" for line, row in zip(lines, grid.rows, strict=True))]


def _compare(project: Project, which: list[str], as_json: bool) -> None:
    run, other = map(project.current_ledger.run, which)
    if as_json:
        print(json.dumps(comparison_json(run, other), indent=2, allow_nan=False))
        return
    pairing = paired(run, other)
    print(pairing_sentence(run, other, pairing), *(f"  {each}" for each in what_changed(run, other)), sep="\n")
    if not isinstance(pairing, str):
        print(*grid_lines(pairing.grid(f"Run {run.number}", f"Run {other.number}")), sep="\n")
