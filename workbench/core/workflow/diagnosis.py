"""A saved or finished project under diagnosis, for the command line and Python."""

from workbench.core.base import InputError
from workbench.core.diagnosis import FewerColumns, wording
from workbench.core.project import Diagnosis, Project, with_spare_columns
from workbench.core.storage import Handover


def diagnosis_of(content: Project | Handover, model: str | None) -> Diagnosis:
    if isinstance(content, Handover):
        raise InputError("This project was saved without the data, so it has no rows to diagnose. Use the full one.")
    return Diagnosis.of(content, model)


def trained_on_fewer(project: Project, found: FewerColumns) -> Project:
    """Every model is trained again without the spare columns."""
    if project.is_stale:
        raise InputError("The models are not up to date with the settings. Train them before leaving columns out.")
    if not found.spare:
        return project
    return (
        with_spare_columns(project, found.spare).logged(f"Leave out as spare: {wording.named(found.spare)}").trained()
    )
