"""A typed table: its columns, their types, roles and levels.

The names are imported at first use, because the start page needs the options before NumPy is loaded.
"""

lazy from workbench.core.table.cells import Cells, spread
lazy from workbench.core.table.entities import is_entity, with_identifiers
lazy from workbench.core.table.events import could_date_cases, find_event_time, moments, month_of
lazy from workbench.core.table.levels import (
    choices_in,
    find_identifiers,
    find_levels,
    level_key,
    natural_key,
    tidy_spaces,
)
lazy from workbench.core.table.limits import MAX_CLASSES, check_encoded_width
lazy from workbench.core.table.names import (
    is_index_name,
    names_a_person,
    names_a_trait,
    names_an_identifier,
    subject_of,
)
lazy from workbench.core.table.options import (
    AUTOMATIC,
    CODE_PAGES,
    DATE_ORDERS,
    DECIMALS,
    SEPARATORS,
    MergedCell,
    Reading,
    ReadOptions,
    SkippedRow,
    name_of,
)
lazy from workbench.core.table.ordering import in_order, with_levels
lazy from workbench.core.table.prose import mean_words
lazy from workbench.core.table.roles import (
    propose_target,
    why_no_target,
    with_default_role,
    with_default_roles,
    with_role,
)
lazy from workbench.core.table.spec import ColumnSpec, ColumnType, Role
lazy from workbench.core.table.summary import level_counts, summarise
lazy from workbench.core.table.table import Column, Table
lazy from workbench.core.table.writing import SECONDS_A_DAY, cells_of, texts_of, write_dates, write_numbers

__all__ = [
    "AUTOMATIC",
    "CODE_PAGES",
    "DATE_ORDERS",
    "DECIMALS",
    "MAX_CLASSES",
    "SECONDS_A_DAY",
    "SEPARATORS",
    "Cells",
    "Column",
    "ColumnSpec",
    "ColumnType",
    "MergedCell",
    "ReadOptions",
    "Reading",
    "Role",
    "SkippedRow",
    "Table",
    "cells_of",
    "check_encoded_width",
    "choices_in",
    "could_date_cases",
    "find_event_time",
    "find_identifiers",
    "find_levels",
    "in_order",
    "is_entity",
    "is_index_name",
    "level_counts",
    "level_key",
    "mean_words",
    "moments",
    "month_of",
    "name_of",
    "names_a_person",
    "names_a_trait",
    "names_an_identifier",
    "natural_key",
    "propose_target",
    "spread",
    "subject_of",
    "summarise",
    "texts_of",
    "tidy_spaces",
    "why_no_target",
    "with_default_role",
    "with_default_roles",
    "with_identifiers",
    "with_levels",
    "with_role",
    "write_dates",
    "write_numbers",
]
