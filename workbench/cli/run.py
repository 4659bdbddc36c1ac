"""Compare the models on a file, decide, test and write the card."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.cli.card_options import add_card_arguments, text_from_arguments
from workbench.cli.plan import add_plan_arguments, plan_from_arguments, with_roles
from workbench.cli.policy import add_policy_arguments, policy_from_arguments
from workbench.cli.reading import add_reading_arguments, read_from_arguments
from workbench.cli.summary import summary_lines
from workbench.core import formats
from workbench.core.analysis import Analysis
from workbench.core.card.options import card_format
from workbench.core.data.table import Role, Table
from workbench.core.decision.capacity import require_dates
from workbench.core.errors import InputError
from workbench.core.files import refuse_overwriting, require_folder
from workbench.core.lists import read_list
from workbench.core.progress import Progress
from workbench.core.report import run_json
from workbench.core.study.classes import define_target
from workbench.core.study.estimate import exact_seconds
from workbench.core.study.sealing import dates_of
from workbench.core.study.training import training
lazy from workbench.core.project.project import Project, load_project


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
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--scheduler", default="", metavar="ADDRESS", help="train on the Dask cluster at this address")


def main(arguments: Namespace) -> int:
    analysis = analyse(arguments)
    if arguments.json:
        print(json.dumps(run_json(analysis), indent=2, allow_nan=False))
    else:
        print("\n".join(summary_lines(analysis)))
    for notice in (*analysis.notices, *analysis.decision.messages):
        if notice.severity == "warning" or not arguments.json:
            print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.message}", file=sys.stderr)
    write_outputs(analysis, arguments)
    return 0


def analyse(arguments: Namespace, table: Table | None = None) -> Analysis:
    """Of the file in the arguments, unless a table is given."""
    analysis = _checked(arguments, table)
    if arguments.exact and (seconds := exact_seconds(analysis.development(), analysis.plan)) > 30:
        print(f"With no shortcuts, training takes roughly {formats.duration(seconds)}.", file=sys.stderr)
    for study in training(analysis.table, analysis.plan, Progress(), scheduler=arguments.scheduler):
        if study.pending and sys.stderr.isatty():
            print(f"Training: {', '.join(study.pending)} to go", file=sys.stderr)
    analysis = analysis.with_study(study)
    if arguments.select:
        analysis = replace(analysis, chosen=study[arguments.select].name)
    if arguments.save and arguments.save.is_file():
        analysis = _with_earlier_looks(analysis, arguments.save, arguments.final_test)
    return analysis.tested() if arguments.final_test else analysis


def _with_earlier_looks(analysis: Analysis, saved: Path, is_tested: bool) -> Analysis:
    """Saving over a project of the same data does not make its test rows unseen. The very same test is no new look."""
    with suppress(InputError):
        if (earlier := load_project(saved).analysis) and earlier.table.checksum == analysis.table.checksum:
            is_same = is_tested and earlier.table.schema == analysis.table.schema
            repeated = is_same and (analysis.model, analysis.plan, analysis.policy)
            looks = tuple(look for look in earlier.looks if (look.model, look.plan, look.policy) != repeated)
            return replace(analysis, looks=looks)
    return analysis


def write_outputs(analysis: Analysis, arguments: Namespace) -> None:
    if not (arguments.card or arguments.save):
        return
    project = Project(analysis)
    if arguments.card:
        project.write_card(*arguments.card)
    if arguments.save:
        (project.without_data(arguments.allow_training_rows) if arguments.without_data else project).save(
            arguments.save
        )


def _checked(arguments: Namespace, table: Table | None) -> Analysis:
    """The untrained analysis. Whatever can be refused without training is refused here."""
    plan, text = plan_from_arguments(arguments), text_from_arguments(arguments)
    if arguments.final_test and not (plan.test_size or arguments.partition):
        raise InputError("--final-test needs a test set, and --test-size is 0. Leave one of the two out.")
    choices = (*plan.models, *arguments.score_column)
    if arguments.select and arguments.select.removesuffix(" (column)") not in choices:
        raise InputError(f"--select “{arguments.select}” is not among those compared: {', '.join(choices)}.")
    if arguments.without_data and not arguments.save:
        raise InputError("--without-data says how to save. Name the project with --save.")
    if arguments.save and arguments.save.resolve() in [path.resolve() for path in arguments.card]:
        raise InputError("--card and --save name the same file. Give each its own.")
    for path in arguments.card:
        card_format(path)
    for path in filter(None, (*arguments.card, arguments.save)):
        refuse_overwriting(path, Path(arguments.file))
        require_folder(path)
    table = with_roles(read_from_arguments(arguments, table), arguments)
    policy = policy_from_arguments(arguments, define_target(table.having(Role.TARGET)[0], plan).classes)
    if policy.capacity:
        require_dates(policy.capacity, dates_of(table))
    subgroups = tuple(_subgroup(table, entry) for entry in arguments.subgroup)
    return Analysis(table, plan, policy=policy, subgroups=subgroups, card_text=text).logged("Opened the table")


def _subgroup(table: Table, entry: str) -> tuple[str, ...]:
    names = [entry] if entry in table else read_list(entry)
    if len(names) not in (1, 2):
        raise InputError(f"--subgroup takes one column, or two to cross such as sex,age_band, not “{entry}”.")
    return tuple(table[name].name for name in names)
