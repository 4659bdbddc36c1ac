"""The way from each earlier format to today's."""

from typing import Any

from workbench.core.project import Project
from workbench.core.storage.archive import Arrays
from workbench.core.storage.handover import Handover
from workbench.core.storage.migration.document import Upgrade
from workbench.core.storage.migration.repairs import repaired_handover, repaired_project
from workbench.core.storage.schema import VERSION


def upgraded(document: dict[str, Any], arrays: Arrays, with_data: bool) -> dict[str, Any]:
    """The document in today's format, still to be checked. It loads no array unless it is wanted `with_data`."""
    if document["version"] == 1:
        document = document | {"version": 2, "content": Upgrade(arrays, with_data).content(document["content"])}
    if document["version"] != VERSION:
        raise ValueError("there is no such version")
    return document


def completed(content: Project | Handover, version: int) -> Project | Handover:
    """With what a file of this version did not store, and that only its rows or its models can tell."""
    if version == 1:
        content = repaired_project(content) if isinstance(content, Project) else repaired_handover(content)
    return content
