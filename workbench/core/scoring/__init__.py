"""A finished model on new rows."""

lazy from workbench.core.scoring.batch import Tally, check_outputs, score_file, score_frame
lazy from workbench.core.scoring.carryover import Habits, locate
lazy from workbench.core.scoring.codes import candidate_codes, codes_beyond
lazy from workbench.core.scoring.paths import score_path
lazy from workbench.core.scoring.prepared_chunk import kept_part, without_text
lazy from workbench.core.scoring.replaying import read_new, supplied
lazy from workbench.core.scoring.scorer import CHANGED, NO_ROWS, NOT_FINAL, Scorer, cautions
lazy from workbench.core.scoring.sheets import SHEET_FORMATS, Dialect, sheet_writer
lazy from workbench.core.scoring.spellings import equivalents, respelled
lazy from workbench.core.scoring.target_type import typed_classes
lazy from workbench.core.scoring.understanding import is_open_ended

__all__ = [
    "CHANGED",
    "NOT_FINAL",
    "NO_ROWS",
    "SHEET_FORMATS",
    "Dialect",
    "Habits",
    "Scorer",
    "Tally",
    "candidate_codes",
    "cautions",
    "check_outputs",
    "codes_beyond",
    "equivalents",
    "is_open_ended",
    "kept_part",
    "locate",
    "read_new",
    "respelled",
    "score_file",
    "score_frame",
    "score_path",
    "sheet_writer",
    "supplied",
    "typed_classes",
    "without_text",
]
