"""One route from any source to a typed table, for training and for scoring.

`sources` opens it, `layout` finds its names and rows, and `values` types each column.
"""

lazy from workbench.core.reading.changes import Change, find_changes
lazy from workbench.core.reading.chunks import Chunk, joined, typed_chunks
lazy from workbench.core.reading.columns import column_from_cells
lazy from workbench.core.reading.editing import (
    SINGLE_ROLES,
    set_format,
    set_kept_apart,
    set_missing_marks,
    set_order,
    set_role,
    set_type,
    with_choices_of,
    with_codes_kept,
    without_role,
)
lazy from workbench.core.reading.layout import Batch, Body
lazy from workbench.core.reading.matching import SET_ASIDE, absent_columns
lazy from workbench.core.reading.notices import merged_notices, sentinel_notices, with_column_notices, with_notices
lazy from workbench.core.reading.questions import ask, require_settled
lazy from workbench.core.reading.reader import read_pasted, read_table, table_from_frame
lazy from workbench.core.reading.samples import SAMPLES, Sample, later_rows, read_sample
lazy from workbench.core.reading.sources import Frame, Records, Source, Text, as_text, frame_source, open_source
lazy from workbench.core.reading.values import Parser, is_figure, is_mark

__all__ = [
    "SAMPLES",
    "SET_ASIDE",
    "SINGLE_ROLES",
    "Batch",
    "Body",
    "Change",
    "Chunk",
    "Frame",
    "Parser",
    "Records",
    "Sample",
    "Source",
    "Text",
    "absent_columns",
    "as_text",
    "ask",
    "column_from_cells",
    "find_changes",
    "frame_source",
    "is_figure",
    "is_mark",
    "joined",
    "later_rows",
    "merged_notices",
    "open_source",
    "read_pasted",
    "read_sample",
    "read_table",
    "require_settled",
    "sentinel_notices",
    "set_format",
    "set_kept_apart",
    "set_missing_marks",
    "set_order",
    "set_role",
    "set_type",
    "table_from_frame",
    "typed_chunks",
    "with_choices_of",
    "with_codes_kept",
    "with_column_notices",
    "with_notices",
    "without_role",
]
