"""Show where a saved project's model fails, and whether more rows or fewer columns would help."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.cli.outputs import add_overwrite_argument
from workbench.cli.terminal import grid_lines
from workbench.core.diagnosis import json_figures, wording
from workbench.core.project import MISTAKES, Diagnosis, Project
from workbench.core.workflow import (
    Deployment,
    check_project_destination,
    contents_of,
    diagnosis_of,
    require,
    save_project,
    trained_on_fewer,
)

type Part = tuple[str, Any, list[str]]  # its key in the JSON, its value there, and its lines of text


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "With no question, it gives the segments and the mistakes. The test set is never read."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--model", metavar="NAME", help="in place of the chosen one")
    parser.add_argument("--json", action="store_true", help="print JSON")
    group = parser.add_argument_group("questions")
    group.add_argument("--segments", action="store_true", help="where it does clearly worse")
    group.add_argument("--mistakes", type=int, metavar="N", help="list so many of its most confident mistakes")
    group.add_argument("--find", metavar="IDENTIFIER", help="list the development rows that have it")
    group.add_argument("--learning-curve", action="store_true", help="whether more rows would help")
    group.add_argument("--fewer-columns", action="store_true", help="the smallest set that is not clearly worse")
    group.add_argument("--save", type=Path, metavar="PROJECT", help="train again on those columns, and save that")
    add_overwrite_argument(group)


def main(arguments: Namespace) -> int:
    message = "Only a project with fewer columns can be saved. Ask for those too."
    require(arguments.fewer_columns or not arguments.save, message, "save", "fewer_columns")
    deployment = Deployment.load(arguments.project)
    diagnosis, project = diagnosis_of(deployment.content, arguments.model), deployment.content
    assert isinstance(project, Project)
    if arguments.save:
        check_project_destination(arguments.save, contents_of(project), (), arguments.overwrite)
    for caution in deployment.cautions:
        print(f"Warning: {caution}", file=sys.stderr)
    parts = list(_answers(diagnosis, arguments))
    if arguments.fewer_columns:
        found = diagnosis.fewer_columns()
        lines = [wording.columns_sentence(found), *wording.columns_lists(found), wording.columns_method(found)]
        parts.append(("fewer_columns", json_figures.columns_json(found), ["Would fewer columns do?", *lines]))
        if arguments.save:
            save_project(trained_on_fewer(project, found), arguments.save, overwrite=True)
    if arguments.json:
        figures = {"model": diagnosis.name} | {key: value for key, value, _ in parts}
        print(json.dumps(figures, indent=2, allow_nan=False))
    else:
        heading = f"{diagnosis.project.result.label}, on the development rows"
        print(heading, *("\n".join(lines) for *_, lines in parts), sep="\n\n")
    return 0


def _answers(diagnosis: Diagnosis, arguments: Namespace) -> Iterator[Part]:
    lists = arguments.mistakes is not None or arguments.find is not None
    is_unasked = not (lists or arguments.segments or arguments.learning_curve or arguments.fewer_columns)
    development = diagnosis.development

    def listed(key: str, title: str, cases: tuple) -> Part:
        lines = grid_lines(wording.case_table(development, cases)) if cases else ["None."]
        return key, json_figures.cases_json(cases, development.classes), [title, *lines]

    if arguments.segments or is_unasked:
        segments = diagnosis.segments()
        table = grid_lines(wording.segment_table(segments, diagnosis.is_wrong)) if segments.found else []
        lines = ["Where it does clearly worse", wording.segments_sentence(segments), *table]
        yield "segments", json_figures.segments_json(segments, diagnosis.is_wrong), lines
    if arguments.mistakes is not None or is_unasked:
        count = MISTAKES if arguments.mistakes is None else arguments.mistakes
        yield listed("mistakes", "The most confident mistakes", diagnosis.mistakes(count))
    if arguments.find is not None:
        yield listed("found", f"The rows of “{arguments.find}”", diagnosis.find(arguments.find))
    if arguments.learning_curve:
        curve = diagnosis.learning_curve()
        lines = [wording.curve_sentence(curve), wording.curve_method(curve), *grid_lines(wording.curve_table(curve))]
        yield "learning_curve", json_figures.curve_json(curve), ["Would more rows help?", *lines]
