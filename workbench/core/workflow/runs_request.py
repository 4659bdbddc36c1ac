"""What can be asked of a project's runs and versions."""

from dataclasses import dataclass
from typing import Any

from workbench.core.monitoring import checks_json
from workbench.core.project import (
    Project,
    deleted,
    named,
    restored_run,
    restored_version,
    runs_json,
    runs_tried,
    starred,
    versions_json,
)
from workbench.core.workflow.deployment import Deployment
from workbench.core.workflow.settings import Settings, Texts, require


@dataclass(frozen=True, kw_only=True)
class RunsRequest(Settings):
    name: Texts = ()  # each is RUN=NAME
    star: Texts = ()
    unstar: Texts = ()
    restore_version: int | None = None
    restore: str | None = None
    delete: Texts = ()

    def applied(self, project: Project) -> Project:
        for entry in self.name:
            run, equals, name = entry.partition("=")
            require(equals, f"Give a name as RUN=NAME, such as 3=no dates, not “{entry}”.", "name")
            project = named(project, run, name)
        for run in (*self.star, *self.unstar):
            project = starred(project, run, run in self.star)
        if self.restore_version is not None:
            project = restored_version(project, self.restore_version)
        if self.restore is not None:
            project = restored_run(project, self.restore)
        for run in self.delete:
            project = deleted(project, run)
        return project


def ledger_json(deployment: Deployment) -> dict[str, Any]:
    """A project without the data has only its checks."""
    found: dict[str, Any] = {"runs": [], "tried": None, "split_changed": None, "versions": [], "log": []}
    if isinstance(project := deployment.content, Project):
        found = {
            "runs": runs_json(project.current_ledger),
            "tried": runs_tried(project),
            "split_changed": bool(project.split_warning),
            "versions": versions_json(project),
            "log": [vars(event) for event in project.log],
        }
    return found | {"checks": checks_json(deployment.checks)}
