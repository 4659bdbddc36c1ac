"""What opening a file does, off the window's thread. It is imported there too, since it loads all of the core."""

from pathlib import Path

from workbench.core.analysis import Analysis
from workbench.core.data.editing import set_role
from workbench.core.data.options import ReadOptions
from workbench.core.data.reading import read_pasted, read_table
from workbench.core.data.roles import propose_target, why_no_target
from workbench.core.data.samples import Sample, read_sample
from workbench.core.data.table import Role, Table
from workbench.core.progress import Progress
from workbench.core.project.archive import is_project
from workbench.core.project.project import Project, load_project


def read_source(source: Path | str, options: ReadOptions, progress: Progress, target: str | None = None) -> Table:
    """With the given target where the table has it, and otherwise with the likeliest."""
    table = (
        read_table(source, options, progress) if isinstance(source, Path) else read_pasted(source, options, progress)
    )
    if target is None or target not in table or why_no_target(table[target]):
        target = propose_target(table)
    return set_role(table, [target], Role.TARGET) if target else table


def opened(what: Path | str | Sample, options: ReadOptions, progress: Progress, earlier: Analysis | None) -> Project:
    if isinstance(what, Path) and is_project(what):
        project = load_project(what, progress)
        if project.analysis and project.analysis.study:
            project.analysis.study.warm()
        return project
    table = read_sample(what, progress) if isinstance(what, Sample) else read_source(what, options, progress)
    # Opening the same file again does not make its test rows unseen.
    looks = earlier.looks if earlier and earlier.table.checksum == table.checksum else ()
    return Project(Analysis(table, looks=looks).logged("Opened the table"))
