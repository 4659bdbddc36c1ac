"""What the front ends ask for: run, open, save, score, monitor and write the card."""

lazy from workbench.core.workflow.deployment import HOLDS_ROWS, Deployment
lazy from workbench.core.workflow.diagnosis import diagnosis_of, trained_on_fewer
lazy from workbench.core.workflow.execution import analyse, start, write_outputs
lazy from workbench.core.workflow.opening import open_project, read_source
lazy from workbench.core.workflow.policy_request import COST_SETTINGS, FLOOR_SETTINGS, PolicyRequest
lazy from workbench.core.workflow.preparing import appended, previewer, suggestions, write_prepared
lazy from workbench.core.workflow.recalibrating import recalibrate
lazy from workbench.core.workflow.recipe_request import ROLE_SETTINGS, RecipeRequest
lazy from workbench.core.workflow.renewal import Renewal
lazy from workbench.core.workflow.reproducing import Entry, exact_text, policy_entries, request_entries
lazy from workbench.core.workflow.request import Request
lazy from workbench.core.workflow.retraining import retrain
lazy from workbench.core.workflow.runs_request import RunsRequest, ledger_json
lazy from workbench.core.workflow.saving import (
    check_project_destination,
    contents_of,
    planned_contents,
    save_project,
    succeeding,
)
lazy from workbench.core.workflow.settings import require
lazy from workbench.core.workflow.table_request import FORMATS, FileRequest, Rows, TableRequest

__all__ = [
    "COST_SETTINGS",
    "FLOOR_SETTINGS",
    "FORMATS",
    "HOLDS_ROWS",
    "ROLE_SETTINGS",
    "Deployment",
    "Entry",
    "FileRequest",
    "PolicyRequest",
    "RecipeRequest",
    "Renewal",
    "Request",
    "Rows",
    "RunsRequest",
    "TableRequest",
    "analyse",
    "appended",
    "check_project_destination",
    "contents_of",
    "diagnosis_of",
    "exact_text",
    "ledger_json",
    "open_project",
    "planned_contents",
    "policy_entries",
    "previewer",
    "read_source",
    "recalibrate",
    "request_entries",
    "require",
    "retrain",
    "save_project",
    "start",
    "succeeding",
    "suggestions",
    "trained_on_fewer",
    "write_outputs",
    "write_prepared",
]
