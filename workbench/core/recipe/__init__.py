"""The steps from a raw table to the one that models learn from, and their replay on new rows."""

lazy from workbench.core.recipe.appending import append, stack
lazy from workbench.core.recipe.browsing import View, rows_in_view, shown_texts
lazy from workbench.core.recipe.formula.checking import check
lazy from workbench.core.recipe.formula.completion import Completion, complete
lazy from workbench.core.recipe.formula.functions import COMPARISONS, NAMED
lazy from workbench.core.recipe.formula.names import find_name, free_name
lazy from workbench.core.recipe.formula.parsing import MAX_DEPTH, MAX_LENGTH, MAX_NESTING, parse
lazy from workbench.core.recipe.formula.tree import (
    Call,
    Constant,
    FormulaError,
    Span,
    bracketed,
    history_in,
    names_in,
    quoted,
    walk,
    written,
)
lazy from workbench.core.recipe.formula.values import Values, read_number
lazy from workbench.core.recipe.formula.wording import in_words
lazy from workbench.core.recipe.labels import can_label, level_rows, new_names, renaming
lazy from workbench.core.recipe.lineage import Lineage
lazy from workbench.core.recipe.lookups import column_named, fetched_name, propose_look_up
lazy from workbench.core.recipe.preparing import (
    SPLITTING_ROLES,
    Prepared,
    Seal,
    StepReport,
    draft,
    explained,
    prepare,
    require_sound,
)
lazy from workbench.core.recipe.preview import Preview, Previewer
lazy from workbench.core.recipe.replay import Replay, Replayed
lazy from workbench.core.recipe.steps import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Step, made_by

__all__ = [
    "COMPARISONS",
    "MAX_DEPTH",
    "MAX_LENGTH",
    "MAX_NESTING",
    "NAMED",
    "SPLITTING_ROLES",
    "AddColumn",
    "Call",
    "Completion",
    "Constant",
    "FormulaError",
    "KeepRows",
    "LabelLevels",
    "Lineage",
    "LookUp",
    "Prepared",
    "Preview",
    "Previewer",
    "Recipe",
    "Replay",
    "Replayed",
    "Seal",
    "Span",
    "Step",
    "StepReport",
    "Values",
    "View",
    "append",
    "bracketed",
    "can_label",
    "check",
    "column_named",
    "complete",
    "draft",
    "explained",
    "fetched_name",
    "find_name",
    "free_name",
    "history_in",
    "in_words",
    "level_rows",
    "made_by",
    "names_in",
    "new_names",
    "parse",
    "prepare",
    "propose_look_up",
    "quoted",
    "read_number",
    "renaming",
    "require_sound",
    "rows_in_view",
    "shown_texts",
    "stack",
    "walk",
    "written",
]
