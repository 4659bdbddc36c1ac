"""Saving a project. What it replaces is not lost unasked, and that one's looks at the test set never are."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.core.base import PROJECT, InputError, Progress, WouldReplace, check_destination
from workbench.core.project import Contents, Look, Project, uncounted, with_earlier
from workbench.core.storage import Handover, read_contents, read_project, write_project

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
    """Saving over a project of the same data adds to its runs, and does not make its test rows unseen."""
    if (old := read_contents(path)) is None:
        return project
    if old.checksum == project.source.checksum:
        project = project.with_looks(old.looks)
    is_related = project.source.checksum in {old.checksum, *old.earlier} or old.checksum in contents_of(project).earlier
    if is_related and old.has_data and old.is_trained and not (old.runs and old.runs <= project.ledger.keys):
        with suppress(InputError):  # a damaged one can only be replaced
            if isinstance(earlier := read_project(path, Progress()), Project):
                return with_earlier(project, earlier)
    return project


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
        runs=content.ledger.keys,
        earlier=frozenset(version.project.source.checksum for version in content.ledger.versions),
    )


def planned_contents(project: Project, without_data: bool, path: Path) -> Contents:
    """What it will hold once it is trained, and has succeeded the project at `path`."""
    contents = replace(contents_of(project.with_looks(_looks_at(path, project.source.checksum))), is_trained=True)
    return Contents(contents.checksum, looks=contents.looks) if without_data else contents


def check_project_destination(path: Path, new: Contents, inputs: Iterable[Path | None], overwrite: bool) -> None:
    check_destination(path, PROJECT, inputs, new.checksum, overwrite)
    if overwrite or not path.is_file() or not path.stat().st_size:
        return
    if (old := read_contents(path)) is None:
        raise WouldReplace(f"“{path.name}” is a project that is damaged, or from a newer version.")
    if lost := [part for name, part in _PARTS.items() if getattr(old, name) and not getattr(new, name)]:
        raise WouldReplace(f"“{path.name}” is a fuller project: {' and '.join(lost)} in it would be lost.")
    if old.checksum in new.earlier and old.runs <= new.runs:  # it is one of the new project's versions
        return
    if old.checksum != new.checksum:
        if old.earlier or old.looks or not old.columns <= new.columns:
            raise WouldReplace(f"“{path.name}” is a project of other data, which would be lost.")
    elif not new.has_data and uncounted(old.looks, new.looks):
        raise WouldReplace(f"“{path.name}” records looks at its test set that this project’s card does not count.")


def _looks_at(path: Path, checksum: str) -> tuple[Look, ...]:
    old = read_contents(path)
    return old.looks if old and old.checksum == checksum else ()
