"""What opening a file does, off the window's thread. It is imported there too, since it loads all of the core."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from workbench.core.analysis import Analysis, Look, warm
from workbench.core.data.editing import set_role, with_choices_of
from workbench.core.data.options import ReadOptions
from workbench.core.data.reading import read_pasted, read_table
from workbench.core.data.roles import propose_target
from workbench.core.data.samples import Sample, read_sample
from workbench.core.data.table import Role, Table
from workbench.core.progress import Progress
from workbench.core.project.archive import is_project
from workbench.core.project.project import Project, load_project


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
) -> Project:
    """`seen` has the looks at each file's test rows by its checksum: opening it again does not make them unseen."""
    if isinstance(what, Path) and is_project(what):
        project = load_project(what, progress)
        if (analysis := project.analysis) is None:
            return project
        if analysis.study:
            warm(analysis.study)
        own = [replace(look, when="") for look in analysis.looks]
        unsaved = [look for look in seen.get(analysis.table.checksum, ()) if replace(look, when="") not in own]
        return Project(replace(analysis, looks=(*unsaved, *analysis.looks))) if unsaved else project
    table = read_sample(what, progress) if isinstance(what, Sample) else read_source(what, options, progress)
    return Project(Analysis(table, looks=seen.get(table.checksum, ())).logged("Opened the table"))
