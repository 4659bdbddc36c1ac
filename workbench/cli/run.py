"""Compare the models on a file, decide, test and write the card."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.cli.card_options import add_card_arguments, text_from_arguments
from workbench.cli.overwriting import add_overwrite_argument
from workbench.cli.plan import add_plan_arguments, plan_from_arguments, with_roles
from workbench.cli.policy import add_policy_arguments, policy_from_arguments
from workbench.cli.reading import add_reading_arguments, read_from_arguments
from workbench.cli.terminal import summary_lines
from workbench.core.base.errors import InputError
from workbench.core.base.lists import read_list
from workbench.core.base.progress import Progress
from workbench.core.decision.capacity import require_dates
from workbench.core.destinations import CARD, PROJECT, check_destination, require_distinct
from workbench.core.presentation import formats
from workbench.core.project.json_figures import run_json
from workbench.core.project.project import Project
from workbench.core.study.classes import define_target
from workbench.core.study.estimate import exact_seconds
from workbench.core.study.sealing import dates_of
from workbench.core.study.training import training
from workbench.core.table import Role, Table
lazy from workbench.core.workflow.earlier import Holdings, read_holdings, with_looks_of
lazy from workbench.core.workflow.opened import Deliverables, check_project_destination


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    add_plan_arguments(parser)
    add_policy_arguments(parser)
    group = parser.add_argument_group("results")
    group.add_argument("--select", metavar="NAME", help="the model or score to decide with, in place of the winner")
    group.add_argument(
        "--subgroup",
        action="append",
        default=[],
        metavar="COL[,COL]",
        help="figures for each group of a column, or of two crossed; may be repeated",
    )
    group.add_argument("--final-test", action="store_true", help="score the test rows with the chosen model and policy")
    add_card_arguments(group, "--card")
    group.add_argument("--save", type=Path, metavar="PROJECT", help="save the whole analysis, such as study.cwb")
    group.add_argument(
        "--without-data", action="store_true", help="save only what scoring, monitoring and the card need"
    )
    group.add_argument(
        "--allow-training-rows", action="store_true", help="even if the model itself holds training rows"
    )
    add_overwrite_argument(group)
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--scheduler", default="", metavar="ADDRESS", help="train on the Dask cluster at this address")


def main(arguments: Namespace) -> int:
    project = analyse(arguments)
    if arguments.json:
        print(json.dumps(run_json(project), indent=2, allow_nan=False))
    else:
        print("\n".join(summary_lines(project)))
    for notice in (*project.notices, *project.decision.messages):
        if notice.severity == "warning" or not arguments.json:
            print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.message}", file=sys.stderr)
    for note in write_outputs(project, arguments):
        print(f"Note: {note}", file=sys.stderr)
    return 0


def analyse(arguments: Namespace, table: Table | None = None) -> Project:
    """Of the file in the arguments, unless a table is given."""
    project = _checked(arguments, table)
    if arguments.save:
        planned = Holdings.planned(project, arguments.without_data, read_holdings(arguments.save))
        check_project_destination(arguments.save, planned, (), arguments.overwrite)
    if arguments.exact and (seconds := exact_seconds(project.development(), project.plan)) > 30:
        print(f"With no shortcuts, training takes roughly {formats.duration(seconds)}.", file=sys.stderr)
    for study in training(project.table, project.plan, Progress(), scheduler=arguments.scheduler):
        if study.pending and sys.stderr.isatty():
            print(f"Training: {', '.join(study.pending)} to go", file=sys.stderr)
    project = project.with_study(study)
    if arguments.select:
        project = replace(project, chosen=study[arguments.select].name)
    project = project.tested() if arguments.final_test else project
    return with_looks_of(read_holdings(arguments.save), project) if arguments.save else project


def write_outputs(project: Project, arguments: Namespace) -> list[str]:
    """To destinations that `analyse` has checked. Gives what the user should know of them."""
    if not (arguments.card or arguments.save):
        return []
    deliverables = Deliverables(project)
    saved = deliverables.without_data(arguments.allow_training_rows) if arguments.without_data else deliverables
    if arguments.card:
        deliverables.write_card(*arguments.card, overwrite=True)
    if arguments.save:
        saved.save(arguments.save, overwrite=True)
    return list(saved.handover.changes) if saved.handover else []


def _checked(arguments: Namespace, table: Table | None) -> Project:
    """The untrained analysis. Whatever can be refused without training is refused here."""
    plan, text = plan_from_arguments(arguments), text_from_arguments(arguments)
    if arguments.final_test and not (plan.test_size or arguments.partition):
        raise InputError("--final-test needs a test set, and --test-size is 0. Leave one of the two out.")
    choices = (*plan.models, *arguments.score_column)
    if arguments.select and arguments.select.removesuffix(" (column)") not in choices:
        raise InputError(f"--select “{arguments.select}” is not among those compared: {', '.join(choices)}.")
    if arguments.without_data and not arguments.save:
        raise InputError("--without-data says how to save. Name the project with --save.")
    require_distinct([arguments.save, *dict.fromkeys(arguments.card)])
    for path, kind in [*((path, CARD) for path in arguments.card), (arguments.save, PROJECT)]:
        if path:
            check_destination(path, kind, [Path(arguments.file)], overwrite=arguments.overwrite)
    table = with_roles(read_from_arguments(arguments, table), arguments)
    policy = policy_from_arguments(arguments, define_target(table.having(Role.TARGET)[0], plan).classes)
    if policy.capacity:
        require_dates(policy.capacity, dates_of(table))
    subgroups = tuple(_subgroup(table, entry) for entry in arguments.subgroup)
    return Project(table, plan, policy=policy, subgroups=subgroups, card_text=text).logged("Opened the table")


def _subgroup(table: Table, entry: str) -> tuple[str, ...]:
    names = [entry] if entry in table else read_list(entry)
    if len(names) not in (1, 2):
        raise InputError(f"--subgroup takes one column, or two to cross such as sex,age_band, not “{entry}”.")
    return tuple(table[name].name for name in names)
