"""`workbench.run` and `workbench.load`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Never

from workbench.api.analysis import Analysis, warn_of
from workbench.api.errors import naming_keywords
from workbench.command import run_command
from workbench.core.base import Progress
from workbench.core.storage import read_project
from workbench.core.study import Calibration, Comparison, Plan, Splitting
from workbench.core.workflow import Request, Rows, analyse, start, write_outputs

type File = str | PathLike[str]
type Names = str | Sequence[str]
type Lists = str | Sequence[Names]  # a list within the list is A,B
type Pairs = Mapping[str, Any] | Names  # or KEY=VALUE as text


@naming_keywords()
def run(
    data: Rows,
    target: str,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    data_row: int | None = None,
    decimal: Literal["point", "comma", ".", ","] | None = None,
    date_order: Literal["day-first", "month-first", "year-first"] | None = None,
    sheet: str | None = None,
    missing: Names = (),
    pad_short_rows: bool = False,
    keep_last_rows: bool = False,
    ignore: Names = (),
    use: Names = (),
    type: Pairs = (),
    marks: Pairs = (),
    format: Pairs = (),
    order: Pairs = (),
    keep_apart: Pairs = (),
    append: File | Sequence[File] = (),
    join: Mapping[File, Names] | Names = (),
    label: Pairs = (),
    order_levels: Pairs = (),
    add: Pairs = (),
    keep: Names = (),
    steps: Names = (),
    outcome_delay: float = 0.0,
    suggested: bool = False,
    group: str | None = None,
    time: str | None = None,
    partition: str | None = None,
    score_column: Names = (),
    positive: str | float | Sequence[str | float] = (),
    merge_classes: Lists = (),
    drop_classes: Lists = (),
    split: Splitting = Plan.split,
    drop_duplicates: bool = False,
    test_size: float = Plan.test_size,
    comparison: Comparison = Plan.comparison,
    seed: int = Plan.seed,
    models: Names = (),
    set: Pairs = (),
    spare: Names = (),
    metric: str = Plan.metric,
    calibration: Calibration = Plan.calibration,
    exact: bool = False,
    scheduler: str | None = None,
    threshold: float | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    min_specificity: float | None = None,
    best: Literal["f1", "youden"] | None = None,
    fill_capacity: bool = False,
    confidence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    cost_tp: float | None = None,
    cost_tn: float | None = None,
    cost_intervention: float | None = None,
    success_rate: float | None = None,
    capacity: int | None = None,
    per: Literal["day", "week", "month"] | int | None = None,
    prevalence: float | None = None,
    volume: int | None = None,
    class_cost: Pairs = (),
    select: str | None = None,
    subgroup: Lists = (),
    final_test: bool = False,
    card: File | Sequence[File] = (),
    card_text: Pairs = (),
    save: File | None = None,
    without_data: bool = False,
    allow_training_rows: bool = False,
    overwrite: bool = False,
    json: bool = False,
    **unknown: Never,
) -> Analysis:
    """Compare the models on a table, decide and test, with the same figures as `workbench run`.

    Each keyword is that command's option: `cost_fn=5` is `--cost-fn 5`. A list repeats an option, and a dictionary
    gives KEY=VALUE for each entry.

    Args:
        data: A path, or a pandas, Polars or Arrow table.
        target: The column to predict.
        encoding, separator, header_row, data_row, decimal, date_order, sheet: Found from the file unless given.
        missing: More marks that mean no value, in every column.
        pad_short_rows, keep_last_rows: Fill rows with too few fields; keep rows that look like totals.
        ignore, use: Columns to set aside, and columns to use that are set aside by default.
        type, marks, format, order, keep_apart: By column: its type, all of its missing marks, its decimal mark or
            date order, its levels in order, and spellings that are not to be merged.
        append: Files of the same shape, whose rows are added.
        join: Tables to look columns up in, with their keys, such as `{"clinics.csv": "clinic"}`.
        label, order_levels: By column, such as `{"y": {1: "defaults", 0: "repays"}}`, and its levels from the lowest.
        add, keep: New columns, such as `{"wait": "DAYS([seen], [booked])"}`, and conditions that rows must meet.
        steps: Those five in an order of your own, such as `["keep [age] > 17", "add visits=EARLIER_COUNT()"]`.
        outcome_delay: The days until an outcome is known, and may count as history.
        suggested: Accept the suggested preparation.
        group: A column whose rows with the same value stay on one side of a split.
        time: A column by which only the past is learned from. It also gives a capacity its periods.
        partition: A column whose rows marked "test" are the test set.
        score_column: Existing scores to judge beside the models.
        positive: The positive class, or several values that together are.
        merge_classes, drop_classes: Classes to treat as one, such as `[["a", "b"]]`, and classes to leave out.
        split: "random" even though there is an event date.
        drop_duplicates: Keep one of each set of identical rows.
        test_size: The share of rows that is sealed; 0 for none.
        comparison: Five folds, or one validation split.
        seed: Of the split and of every sample.
        models, set: The models to compare, and settings to fix, such as `{"knn.k": 25}`.
        spare: Features to do without. Unlike `ignore`, it leaves the test set as it is.
        metric: What picks the winner, such as "roc_auc"; "cost" needs costs, and "caught" a capacity.
        calibration: How probabilities are calibrated.
        exact: Take no shortcut, however long it takes.
        scheduler: The address of a Dask cluster to train on.
        threshold, min_recall, min_precision, min_specificity, best, fill_capacity: The rule's goal; one at most.
        confidence: How sure a floor is to hold on new cases: 0.9 by default, and 0 to meet it only on these rows.
        cost_fp, cost_fn, cost_tp, cost_tn: What a false alarm, a miss, a catch and a case rightly left alone cost.
        cost_intervention, success_rate: What each flagged case costs, and the share of interventions that work.
        capacity, per: Flag at most so many cases in a day, a week, a month or a number of cases.
        prevalence, volume: Restate the figures for this share of positives, and for this many cases.
        class_cost: With several classes, cells of the cost table, such as `{"high:low": 5}`.
        select: The model or score to decide with, in place of the winner.
        subgroup: Columns to give figures by. A list of two within the list is crossed.
        final_test: Score the sealed rows with the chosen model and rule.
        card, card_text: Files to write the card to, and its fields, such as `{"owner": "Risk"}`.
        save: A .cwb file to save the project to.
        without_data, allow_training_rows: Save only what scoring, monitoring and the card need; even if the model
            itself holds training rows.
        overwrite: Even replace a file of another kind, or a fuller project.
        json: Has no effect, since nothing is printed. The JSON is the result's `figures`.

    Raises:
        InputError: On bad input, and on any other keyword.
    """
    given = {name: value for name, value in locals().items() if name in Request.__dataclass_fields__}
    request = Request.of(given | unknown)
    project = analyse(request, start(request, data))
    write_outputs(request, project, run_command)
    return Analysis(project)


def load(path: File) -> Analysis:
    """Open a saved project, with its data or without. Warns if its model is out of date or faulty."""
    analysis = Analysis(read_project(Path(path), Progress()))
    warn_of(analysis.cautions)
    return analysis
