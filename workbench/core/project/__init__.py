"""The project: its source, choices, runs and looks at the test set."""

lazy from workbench.core.project.audit import log_entry
lazy from workbench.core.project.contents import Contents
lazy from workbench.core.project.diagnosing import MISTAKES, Diagnosis, with_spare_columns
lazy from workbench.core.project.json_figures import audits, proxies_of, run_json
lazy from workbench.core.project.keeping import deleted, named, restored_run, runs_tried, starred, with_earlier
lazy from workbench.core.project.ledger import Check, Exposure, KeptRun, Ledger, Setup, Version, now
lazy from workbench.core.project.looks import Look, settings_digest, uncounted
lazy from workbench.core.project.project import Event, Project
lazy from workbench.core.project.recalibration import Recalibration
lazy from workbench.core.project.recording import crossings
lazy from workbench.core.project.remedies import remedied
lazy from workbench.core.project.run import Run, warm
lazy from workbench.core.project.run_comparison import (
    Pairing,
    comparison_json,
    paired,
    pairing_sentence,
    runs_grid,
    runs_json,
    what_changed,
)
lazy from workbench.core.project.versions import (
    current_version,
    is_edited,
    restored_version,
    version_label,
    versions_grid,
    versions_json,
    with_version,
)

__all__ = [
    "MISTAKES",
    "Check",
    "Contents",
    "Diagnosis",
    "Event",
    "Exposure",
    "KeptRun",
    "Ledger",
    "Look",
    "Pairing",
    "Project",
    "Recalibration",
    "Run",
    "Setup",
    "Version",
    "audits",
    "comparison_json",
    "crossings",
    "current_version",
    "deleted",
    "is_edited",
    "log_entry",
    "named",
    "now",
    "paired",
    "pairing_sentence",
    "proxies_of",
    "remedied",
    "restored_run",
    "restored_version",
    "run_json",
    "runs_grid",
    "runs_json",
    "runs_tried",
    "settings_digest",
    "starred",
    "uncounted",
    "version_label",
    "versions_grid",
    "versions_json",
    "warm",
    "what_changed",
    "with_earlier",
    "with_spare_columns",
    "with_version",
]
