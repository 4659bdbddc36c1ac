"""Saving a project. What it replaces is not lost unasked, and that one's looks at the test set never are."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.core.base.destinations import PROJECT, WouldReplace, check_destination
from workbench.core.base.progress import Progress
from workbench.core.project.contents import Contents
from workbench.core.project.looks import Look, uncounted
from workbench.core.project.project import Project
from workbench.core.storage.handover import Handover
from workbench.core.storage.project_file import read_contents, write_project

_PARTS = {
    "has_data": "the data",
    "is_trained": "a trained model",
    "has_text": "text for the card",
    "has_scenarios": "pinned scenarios",
}


def save_project(
    content: Project | Handover, path: Path, progress: Progress | None = None, overwrite: bool = False
) -> None:
    check_project_destination(path, contents_of(content), (), overwrite)
    if isinstance(content, Project):
        content = succeeding(content, path)
    else:
        lacking = uncounted(_looks_at(path, content.scorer.checksum), content.looks)
        content = replace(content, looks=(*(look.without_settings() for look in lacking), *content.looks))
    write_project(path, content, progress or Progress())


def succeeding(project: Project, path: Path) -> Project:
    """Saving over a project of the same data does not make its test rows unseen."""
    return project.with_looks(_looks_at(path, project.source.checksum))


def contents_of(content: Project | Handover) -> Contents:
    if isinstance(content, Handover):
        return Contents(content.scorer.checksum, looks=content.looks)
    return Contents(
        content.source.checksum,
        frozenset(column.name for column in content.source.columns),
        has_data=True,
        is_trained=bool(content.runs),
        has_text=any(content.card_text.values()),
        has_scenarios=bool(content.scenarios),
        looks=content.looks,
    )


def planned_contents(project: Project, without_data: bool, path: Path) -> Contents:
    """What it will hold once it is trained, and has succeeded the project at `path`."""
    contents = replace(contents_of(succeeding(project, path)), is_trained=True)
    return Contents(contents.checksum, looks=contents.looks) if without_data else contents


def check_project_destination(path: Path, new: Contents, inputs: Iterable[Path | None], overwrite: bool) -> None:
    check_destination(path, PROJECT, inputs, new.checksum, overwrite)
    if overwrite or not path.is_file() or not path.stat().st_size:
        return
    if (old := read_contents(path)) is None:
        raise WouldReplace(f"“{path.name}” is a project that is damaged, or from a newer version.")
    if lost := [part for name, part in _PARTS.items() if getattr(old, name) and not getattr(new, name)]:
        raise WouldReplace(f"“{path.name}” is a fuller project: {' and '.join(lost)} in it would be lost.")
    if old.checksum != new.checksum:
        if old.looks or not old.columns <= new.columns:
            raise WouldReplace(f"“{path.name}” is a project of other data, which would be lost.")
    elif not new.has_data and uncounted(old.looks, new.looks):
        raise WouldReplace(f"“{path.name}” records looks at its test set that this project’s card does not count.")


def _looks_at(path: Path, checksum: str) -> tuple[Look, ...]:
    old = read_contents(path)
    return old.looks if old and old.checksum == checksum else ()
