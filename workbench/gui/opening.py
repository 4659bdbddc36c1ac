"""What opening a file does, off the window's thread. It is imported there too, since it loads all of the core."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from workbench.core.base.progress import Progress
from workbench.core.project.project import Look, Project, warm
from workbench.core.reading import read_pasted, read_table, set_role, with_choices_of
from workbench.core.samples import Sample, read_sample
from workbench.core.storage.archive import is_project
from workbench.core.table import ReadOptions, Role, Table, propose_target
from workbench.core.workflow.opened import Deliverables, load_project


def read_source(source: Path | str, options: ReadOptions, progress: Progress, old: Table | None = None) -> Table:
    """With the choices made in an `old` reading of it, and failing those with the likeliest target."""
    table = (
        read_table(source, options, progress) if isinstance(source, Path) else read_pasted(source, options, progress)
    )
    table = with_choices_of(old, table) if old else table
    target = propose_target(table)
    return set_role(table, [target], Role.TARGET) if target else table


def opened(
    what: Path | str | Sample, options: ReadOptions, progress: Progress, seen: Mapping[str, tuple[Look, ...]]
) -> Deliverables:
    """`seen` has the looks at each file's test rows by its checksum: opening it again does not make them unseen."""
    if isinstance(what, Path) and is_project(what):
        deliverables = load_project(what, progress)
        if (project := deliverables.project) is None:
            return deliverables
        if project.study:
            warm(project.study)
        own = [replace(look, when="") for look in project.looks]
        unsaved = [look for look in seen.get(project.table.checksum, ()) if replace(look, when="") not in own]
        return Deliverables(replace(project, looks=(*unsaved, *project.looks))) if unsaved else deliverables
    table = read_sample(what, progress) if isinstance(what, Sample) else read_source(what, options, progress)
    return Deliverables(Project(table, looks=seen.get(table.checksum, ())).logged("Opened the table"))
