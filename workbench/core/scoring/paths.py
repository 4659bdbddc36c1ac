"""Scoring a file into a table in memory."""

from pathlib import Path

lazy import pandas as pd

from workbench.core.base import InputError, Progress
from workbench.core.scoring.new_rows import NOT_SCORED
from workbench.core.scoring.replaying import read_new
from workbench.core.scoring.scorer import NO_ROWS, Scorer
from workbench.core.scoring.target_type import typed_classes
from workbench.core.table import ReadOptions


def score_path(scorer: Scorer, path: Path, with_reasons: bool, options: ReadOptions) -> pd.DataFrame:
    """The columns that scoring adds, row for row as in a scored file. `attrs["notes"]` says what was assumed."""
    rows, notes = read_new(path, scorer, options=options), list[str]()
    parts, faults = [], dict[int, str]()
    for chunk, added in scorer.scored(rows.chunks, with_reasons, Progress(), notes):
        faults |= {row.line: NOT_SCORED + row.reason for row in chunk.skipped if row.is_fault}
        if added:
            parts.append(pd.DataFrame(added, chunk.lines))
    if not parts:
        raise InputError(NO_ROWS)
    if faults:
        parts.append(pd.DataFrame({"warning": faults}))
    scored = pd.concat(parts).sort_index(kind="stable", ignore_index=True)
    scored["decision"] = scored["decision"].map(typed_classes(scorer.target.classes, scorer.target_kind))
    scored.attrs["notes"] = [*scorer.cautions, *rows.notes, *notes]
    return scored
