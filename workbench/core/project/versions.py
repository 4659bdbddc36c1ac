"""Numbered versions of the model in use. Each keeps its data and models, so going back to one is exact."""

from dataclasses import replace
from typing import Any

from workbench.core.base import InputError
from workbench.core.presentation import TextTable
from workbench.core.project.ledger import Ledger, Version, now
from workbench.core.project.project import Project


def current_version(project: Project) -> Version[Project] | None:
    return next((each for each in project.ledger.versions if each.number == project.ledger.version), None)


def is_edited(project: Project) -> bool:
    """Whether it would decide otherwise than the version that it came from."""
    version = current_version(project)
    return version is not None and _deciding(version.project) != _deciding(project)


def _deciding(project: Project) -> tuple:
    project = project.as_tested()
    study, again = project.study, project.recalibration
    return study and (study.source, study.plan), project.model, project.policy, again and again.scale.tobytes()


def version_label(project: Project) -> str:
    """Empty while there has been only one."""
    if not project.ledger.versions:
        return ""
    return f"{project.ledger.version} (edited)" if is_edited(project) else str(project.ledger.version)


def with_version(old: Project, new: Project, reason: str, notes: tuple[str, ...] = ()) -> Project:
    """`new` as the next version after `old`. It brings the runs and the log, which must follow on from `old`'s."""
    versions = _closed(old)
    version = Version(versions[-1].number + 1, now(), reason, _alone(new), notes)
    ledger = replace(new.ledger, versions=(*versions, version), version=version.number)
    return _with_all_looks(replace(new, ledger=ledger)).logged(f"Made version {version.number}. {reason}")


def restored_version(project: Project, number: int) -> Project:
    versions = _closed(project)
    if (version := next((each for each in versions if each.number == number), None)) is None:
        numbers = ", ".join(str(each.number) for each in versions)
        raise InputError(f"There is no version {number}. The project’s versions are: {numbers}.")
    ledger = replace(project.current_ledger, versions=versions, version=number, current=version.project.ledger.current)
    back = _with_all_looks(replace(version.project, ledger=ledger, log=project.log))
    return back.logged(f"Version in use: from {version_label(project) or 1} to {number}")


def _closed(project: Project) -> tuple[Version[Project], ...]:
    """The versions, with the project as it now stands among them, so that leaving it loses nothing."""
    versions, alone = project.ledger.versions, _alone(project)
    if not project.model:
        return versions
    if not versions:
        return (Version(1, project.runs[-1].when or now(), f"Trained on {project.source.name}.", alone),)
    if is_edited(project):
        reason = f"Version {project.ledger.version}, with other settings, model or rule."
        return *versions, Version(versions[-1].number + 1, now(), reason, alone)
    return tuple(replace(each, project=alone) if each.number == project.ledger.version else each for each in versions)


def _alone(project: Project) -> Project:
    return replace(project, ledger=Ledger(current=project.current_ledger.current), log=())


def _with_all_looks(project: Project) -> Project:
    """A look at a table's test set counts in every version of that table."""
    for version in project.ledger.versions:
        if version.project.source.checksum == project.source.checksum:
            project = project.with_looks(version.project.looks)
    return project


def versions_json(project: Project) -> list[dict[str, Any]]:
    versions = project.ledger.versions or _closed(project)
    return [
        {
            "number": each.number,
            "current": each.number == project.ledger.version,
            "when": each.when,
            "reason": each.reason,
            "data": each.project.source.name,
            "model": each.project.as_tested().result.label,
        }
        for each in versions
    ]


def versions_grid(project: Project) -> TextTable:
    mark = "in use, edited" if is_edited(project) else "in use"
    rows = tuple(
        (str(each["number"]), mark if each["current"] else "", each["when"][:10], each["model"], each["reason"])
        for each in versions_json(project)
    )
    return TextTable(("Version", "", "Date", "Model", "Reason"), rows)
