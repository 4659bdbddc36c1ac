"""What `workbench.diagnose` gives."""

from functools import cached_property
from typing import Any

lazy import pandas as pd

from workbench.api.analysis import Analysis
from workbench.api.errors import naming_keywords
from workbench.core.diagnosis import Case, FewerColumns, json_figures
from workbench.core.project import MISTAKES
from workbench.core.workflow import diagnosis_of, trained_on_fewer


@naming_keywords()
def diagnose(analysis: Analysis, model: str | None = None) -> Diagnosis:
    """Where a model fails, and whether more rows or fewer columns would help. By default, of the chosen model."""
    return Diagnosis(analysis, model)


class Diagnosis:
    """Each answer is the part of `workbench diagnose --json` with its name. Only development rows are read."""

    def __init__(self, analysis: Analysis, model: str | None = None) -> None:
        content = analysis.project or analysis.handover
        assert content
        self._analysis, self._core = analysis, diagnosis_of(content, model)

    def __repr__(self) -> str:
        return f"<Diagnosis: {self._core.project.result.label}>"

    def segments(self) -> dict[str, Any]:
        """Under `found`, the segments of one or two conditions in which the model does clearly worse."""
        return json_figures.segments_json(self._core.segments(), self._core.is_wrong)

    def mistakes(self, count: int = MISTAKES) -> pd.DataFrame:
        """The most confident wrong decisions. `row` counts the data's rows from 1."""
        return self._frame(self._core.mistakes(count))

    def find(self, identifier: str | int) -> pd.DataFrame:
        """The development rows that have this identifier or, in a table with none, this number."""
        return self._frame(self._core.find(str(identifier)))

    def learning_curve(self) -> dict[str, Any]:
        """The model's figure on ever fewer rows, and a `verdict`: rising, level or unclear."""
        return json_figures.curve_json(self._core.learning_curve())

    def fewer_columns(self) -> dict[str, Any]:
        """The smallest set of `columns` that is not clearly worse than all, and those that are `spare`."""
        return json_figures.columns_json(self._fewer)

    def with_fewer_columns(self) -> Analysis:
        """The analysis trained again on those columns, with the same test set."""
        assert self._analysis.project
        return Analysis(trained_on_fewer(self._analysis.project, self._fewer))

    @cached_property
    def _fewer(self) -> FewerColumns:
        return self._core.fewer_columns()

    def _frame(self, cases: tuple[Case, ...]) -> pd.DataFrame:
        rows = json_figures.cases_json(cases, self._core.development.classes)
        return pd.DataFrame(rows, columns=["row", "identifier", "class", "decision", "probability"])
