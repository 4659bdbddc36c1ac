"""Opening a table or a project to work on, before any target is named."""

from collections.abc import Mapping
from pathlib import Path

from workbench.core.base import Progress
from workbench.core.project import Look, Project, warm
from workbench.core.reading import Sample, read_pasted, read_sample, read_table, set_role, with_choices_of
from workbench.core.storage import Handover, is_project, read_project
from workbench.core.table import ReadOptions, Role, Table, propose_target


def read_source(source: Path | str, options: ReadOptions, progress: Progress, old: Table | None = None) -> Table:
    """A file or pasted text, with the choices made in an `old` reading of it, or else the likeliest target."""
    table = (
        read_table(source, options, progress) if isinstance(source, Path) else read_pasted(source, options, progress)
    )
    table = with_choices_of(old, table) if old else table
    target = propose_target(table)
    return set_role(table, [target], Role.TARGET) if target else table


def open_project(
    what: Path | str | Sample, options: ReadOptions, progress: Progress, closed: Mapping[str, tuple[Look, ...]]
) -> Project | Handover:
    """`closed` has the looks of the projects that were open before, by their file's checksum. They still count."""
    if isinstance(what, Path) and is_project(what):
        if isinstance(project := read_project(what, progress), Handover):
            return project
        if project.study:
            warm(project.study)
    else:
        table = read_sample(what, progress) if isinstance(what, Sample) else read_source(what, options, progress)
        project = Project(table).logged("Opened the table")
    return project.with_looks(closed.get(project.source.checksum, ()))
