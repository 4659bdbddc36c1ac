"""Where a model fails, and whether more rows or fewer columns would help. Only development rows are read."""

lazy from workbench.core.diagnosis.cases import Case, confident_mistakes, find_cases, identifier_columns
lazy from workbench.core.diagnosis.columns import FewerColumns, fewer_columns
lazy from workbench.core.diagnosis.learning import LearningCurve, learning_curve
lazy from workbench.core.diagnosis.plots import columns_chart, learning_chart
lazy from workbench.core.diagnosis.segments import Segment, Segments, weak_segments

__all__ = [
    "Case",
    "FewerColumns",
    "LearningCurve",
    "Segment",
    "Segments",
    "columns_chart",
    "confident_mistakes",
    "fewer_columns",
    "find_cases",
    "identifier_columns",
    "learning_chart",
    "learning_curve",
    "weak_segments",
]
