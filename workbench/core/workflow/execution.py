"""Carrying out a request, from the rows to the files that it asks for."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from workbench.core.base import CARD, PROJECT, Progress, check_destination, require_distinct
from workbench.core.project import Project
from workbench.core.study import Study
from workbench.core.workflow.request import Request
from workbench.core.workflow.table_request import Rows
lazy from workbench.core.card import Command
lazy from workbench.core.workflow.deployment import Deployment
lazy from workbench.core.workflow.saving import check_project_destination, planned_contents, save_project, succeeding


def start(request: Request, rows: Rows) -> Project:
    """The untrained project, once it is sure that the outputs can be written."""
    inputs = [Path(rows), *request.inputs] if isinstance(rows, str | Path) else request.inputs
    require_distinct([request.save, *dict.fromkeys(request.card)])
    for path, kind in [*((path, CARD) for path in request.card), (request.save, PROJECT)]:
        if path:
            check_destination(path, kind, inputs, overwrite=request.overwrite)
    project = request.project(rows)
    if request.save:
        planned = planned_contents(project, request.without_data, request.save)
        check_project_destination(request.save, planned, (), request.overwrite)
    return project


def analyse(request: Request, project: Project, watch: Callable[[Study], object] = lambda _: None) -> Project:
    """Trains, selects and tests. `watch` sees the study as each model finishes."""
    for study in project.training(Progress(), request.scheduler):
        watch(study)
    project = project.with_study(study)
    if request.select:
        project = replace(project, chosen=study[request.select].name)
    project = project.tested() if request.final_test else project
    return succeeding(project, request.save) if request.save else project


def write_outputs(request: Request, project: Project, command: Command) -> tuple[str, ...]:
    """To the destinations that `start` has checked. Gives what the user should know of them."""
    if not (request.card or request.save):
        return ()
    deployment = Deployment(project)
    handover = deployment.without_data(command, request.allow_training_rows) if request.without_data else None
    if request.card:
        deployment.write_card(request.card, command, overwrite=True)
    if request.save:
        save_project(handover or project, request.save, overwrite=True)
    return handover.changes if handover else ()
