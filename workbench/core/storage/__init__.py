"""The project file: its schema, converters and migrations."""

lazy from workbench.core.storage.fits import declared_fields
lazy from workbench.core.storage.handover import Handover, hand_over
lazy from workbench.core.storage.project_file import is_project, read_contents, read_project, write_project

__all__ = ["Handover", "declared_fields", "hand_over", "is_project", "read_contents", "read_project", "write_project"]
