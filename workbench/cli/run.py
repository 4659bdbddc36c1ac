"""Compare the models on a file, decide, test and write the card."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workbench.cli.plan import add_plan_arguments, plan_from_arguments, with_roles
from workbench.cli.policy import add_policy_arguments, policy_from_arguments
from workbench.cli.reading import add_reading_arguments, read_from_arguments
from workbench.cli.summary import summary_lines
from workbench.core.analysis import Analysis
from workbench.core.data.arguments import read_list
from workbench.core.data.table import Role, Table
from workbench.core.decision.capacity import require_dates
from workbench.core.errors import InputError
from workbench.core.report import run_json
from workbench.core.study.classes import define_target
from workbench.core.study.sealing import dates_of
from workbench.core.study.study import Study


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
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--scheduler", metavar="ADDRESS", help="train on the Dask cluster at this address")


def main(arguments: Namespace) -> int:
    analysis = _checked(arguments).trained(on_result=_announce, scheduler=arguments.scheduler)
    if arguments.select:
        analysis = replace(analysis, chosen=analysis.trained_study[arguments.select].name)
    if arguments.final_test:
        analysis = analysis.tested()
    if arguments.json:
        print(json.dumps(run_json(analysis), indent=2, allow_nan=False))
    else:
        print("\n".join(summary_lines(analysis)))
    for notice in (*analysis.notices, *analysis.decision.messages):
        if notice.severity == "warning" or not arguments.json:
            print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.message}", file=sys.stderr)
    return 0


def _checked(arguments: Namespace) -> Analysis:
    """The untrained analysis. Whatever can be refused without training is refused here."""
    plan = plan_from_arguments(arguments)
    if arguments.final_test and not (plan.test_size or arguments.partition):
        raise InputError("--final-test needs a test set, and --test-size is 0. Leave one of the two out.")
    choices = (*plan.models, *arguments.score_column)
    if arguments.select and arguments.select.removesuffix(" (column)") not in choices:
        raise InputError(f"--select “{arguments.select}” is not among those compared: {', '.join(choices)}.")
    table = with_roles(read_from_arguments(arguments), arguments)
    policy = policy_from_arguments(arguments, define_target(table.having(Role.TARGET)[0], plan).classes)
    if policy.capacity:
        require_dates(policy.capacity, dates_of(table))
    subgroups = tuple(_subgroup(table, entry) for entry in arguments.subgroup)
    return Analysis(table, plan, policy=policy, subgroups=subgroups)


def _subgroup(table: Table, entry: str) -> tuple[str, ...]:
    names = [entry] if entry in table else read_list(entry)
    if len(names) not in (1, 2):
        raise InputError(f"--subgroup takes one column, or two to cross such as sex,age_band, not “{entry}”.")
    return tuple(table[name].name for name in names)


def _announce(study: Study) -> None:
    if sys.stderr.isatty():
        print(f"Training: {', '.join(study.pending)} to go", file=sys.stderr)
