"""A run to its record and back. Of its rows, only their numbers and the predictions are stored."""

from dataclasses import replace

import numpy as np

from workbench.core.base import Floats, Ints, Notice
from workbench.core.decision import Rule
from workbench.core.evaluation import Comparison, Scored, Summary
from workbench.core.project import Run
from workbench.core.storage import schema
from workbench.core.storage.archive import FLOATS, INTS, Arrays
from workbench.core.storage.fits import restore_predictor, store_predictor
from workbench.core.storage.ledger import restore_recalibration, store_recalibration
from workbench.core.storage.recipes import restore_preparation, store_preparation
from workbench.core.storage.schema import copied
from workbench.core.storage.tables import restore_table, store_table
from workbench.core.study import (
    BASELINE,
    Development,
    ExistingScore,
    FinalTest,
    Fold,
    Plan,
    Preparation,
    Result,
    Split,
    Study,
    Target,
    fingerprint,
    unscored,
)
from workbench.core.table import Table


def store_run(run: Run, present: Preparation, arrays: Arrays) -> schema.Run:
    """A run of another table than the present one keeps its own rows."""
    study, keeps_rows = run.study, run.study.source != present.fingerprint
    record = schema.Study(
        plan=copied(study.plan, schema.Plan),
        source=study.source,
        development=_store_development(study.development, keeps_rows, arrays),
        cases=_store_cases(study.scored(BASELINE), arrays),
        results=tuple(_store_result(result, arrays) for result in study.results),
        failures=study.failures,
        comparisons=copied(study.comparisons, dict[str, schema.Comparison]),
        selected=study.selected,
        nested=copied(study.nested, schema.Summary) if study.nested else None,
    )
    return schema.Run(
        preparation=store_preparation(run.preparation, present, arrays) if run.preparation else None,
        study=record,
        final=_store_final(run.final, keeps_rows, arrays) if run.final else None,
        when=run.when,
        recalibration=store_recalibration(run.recalibration, arrays) if run.recalibration else None,
    )


def restore_run(record: schema.Run, present: Preparation, arrays: Arrays) -> Run:
    saved = record.study
    preparation = restore_preparation(record.preparation, present, arrays) if record.preparation else None
    table = present.source if saved.development.table else present.table(copied(saved.plan, Plan))
    development = _restore_development(saved.development, saved.cases.coverage, table, arrays)
    cases = _restore_cases(saved.cases, development.judged, development.truth[development.held_out], arrays)
    study = Study(
        plan=copied(saved.plan, Plan),
        # Taken afresh, so that a change in how tables are fingerprinted makes no saved project stale.
        source=saved.source if saved.development.table else fingerprint(table),
        development=development,
        results=tuple(_restore_result(result, development, cases, arrays) for result in saved.results),
        failures=saved.failures,
        comparisons=copied(saved.comparisons, dict[str, Comparison]),
        selected=saved.selected,
        nested=copied(saved.nested, Summary) if saved.nested else None,
    )
    if study.selected is not None and study.selected not in study:
        raise ValueError("the selected model is not among the results")
    again = restore_recalibration(record.recalibration, len(study.classes), arrays) if record.recalibration else None
    return Run(
        study,
        _restore_final(record.final, study, table, arrays) if record.final else None,
        record.when,
        preparation,
        again,
    )


def _restore_rows(
    record: schema.Development | schema.FinalTest, table: Table, target: Target, arrays: Arrays
) -> tuple[Table, Ints, Ints]:
    """The development or test rows, where they stand in the table, and their classes."""
    if record.table is None:
        rows = arrays.places(record.rows, len(table))
        taken = table.take(rows)
    else:
        rows, taken = arrays.get(record.rows, INTS, (record.table.rows,)), restore_table(record.table, arrays)
    truth = target.truth(taken[target.column])
    if truth.min() < 0:
        raise ValueError("a row has none of the classes")
    return taken, rows, truth


def _store_cases(scored: Scored, arrays: Arrays) -> schema.Cases:
    units, keys = (None if each is None else arrays.put(each) for each in (scored.units, scored.tie_keys))
    return schema.Cases(units=units, tie_keys=keys, coverage=scored.coverage)


def _restore_cases(record: schema.Cases, table: Table, truth: Ints, arrays: Arrays) -> Scored:
    units, keys = (arrays.get(each, INTS, truth.shape) if each else None for each in (record.units, record.tie_keys))
    return unscored(table, truth, units, record.coverage, keys)


def _store_development(development: Development, keeps_rows: bool, arrays: Arrays) -> schema.Development:
    return schema.Development(
        table=store_table(development.table, arrays) if keeps_rows else None,
        rows=arrays.put(development.rows),
        test_rows=arrays.put(development.test_rows),
        target=copied(development.target, schema.Target),
        features=development.features,
        folds=tuple(
            schema.Fold(training=arrays.put(fold.training), held_out=arrays.put(fold.held_out))
            for fold in development.folds
        ),
        split=copied(development.split, schema.Split),
        copies=None if development.copies is None else arrays.put(development.copies),
        seed=development.seed,
        notices=copied(development.notices, tuple[schema.Notice, ...]),
    )


def _restore_development(record: schema.Development, coverage: float, table: Table, arrays: Arrays) -> Development:
    target = copied(record.target, Target)
    taken, rows, truth = _restore_rows(record, table, target, arrays)
    test_rows = arrays.get(record.test_rows, INTS, (None,))
    if record.table is None and np.isin(arrays.places(record.test_rows, len(table)), rows).any():
        raise ValueError("a test row is also a development row")
    return Development(
        table=taken,
        rows=rows,
        test_rows=test_rows,
        target=target,
        truth=truth,
        features=record.features,
        folds=tuple(
            Fold(arrays.places(fold.training, len(rows)), arrays.places(fold.held_out, len(rows)))
            for fold in record.folds
        ),
        split=copied(record.split, Split),
        coverage=coverage,
        notices=copied(record.notices, tuple[Notice, ...]),
        copies=record.copies and arrays.get(record.copies, INTS, (len(rows),)),
        seed=record.seed,
    )


def _store_result(result: Result, arrays: Arrays) -> schema.Result:
    return schema.Result(
        name=result.name,
        kind=result.kind,
        probabilities=arrays.put(result.scored.probabilities),
        uncalibrated=None if result.uncalibrated is None else arrays.put(result.uncalibrated.probabilities),
        summary=copied(result.summary, schema.Summary),
        predictor=store_predictor(result.predictor, arrays) if result.predictor else None,
        existing=copied(result.existing, schema.ExistingScore) if result.existing else None,
        settings=result.settings,
        tuned=result.tuned,
        notes=result.notes,
        fit_seconds=result.fit_seconds,
        predict_seconds=result.predict_seconds,
    )


def _restore_result(record: schema.Result, development: Development, cases: Scored, arrays: Arrays) -> Result:
    classes, is_probability = len(development.classes), record.existing is None or record.existing.is_probability
    result = Result(
        name=record.name,
        kind=record.kind,
        scored=_scored(cases, record.probabilities, classes, is_probability, arrays),
        summary=copied(record.summary, Summary),
        uncalibrated=_scored(cases, record.uncalibrated, classes, True, arrays) if record.uncalibrated else None,
        predictor=restore_predictor(record.predictor, arrays) if record.predictor else None,
        existing=copied(record.existing, ExistingScore) if record.existing else None,
        settings=record.settings,
        tuned=record.tuned,
        notes=record.notes,
        fit_seconds=record.fit_seconds,
        predict_seconds=record.predict_seconds,
    )
    if result.kind != "baseline":
        check_scores(result.probabilities(development.table.take(slice(1))), classes)
    return result


def check_scores(probabilities: Floats, classes: int) -> None:
    """A model's arrays must fit each other and its inputs, which scoring one row shows."""
    if probabilities.shape != (1, classes) or not np.isfinite(probabilities).all():
        raise ValueError("a model cannot score a row")


def _scored(cases: Scored, record: schema.Array, classes: int, is_probability: bool, arrays: Arrays) -> Scored:
    if not np.isfinite(values := arrays.get(record, FLOATS, (len(cases), classes))).all():
        raise ValueError("a prediction is not a number")
    return replace(cases, probabilities=values, is_probability=is_probability)


def _store_final(final: FinalTest, keeps_rows: bool, arrays: Arrays) -> schema.FinalTest:
    return schema.FinalTest(
        model=final.model,
        rule=copied(final.rule, schema.Rule),
        table=store_table(final.table, arrays) if keeps_rows else None,
        rows=arrays.put(final.rows),
        probabilities=arrays.put(final.scored.probabilities),
        cases=_store_cases(final.scored, arrays),
        summary=copied(final.summary, schema.Summary),
    )


def _restore_final(record: schema.FinalTest, study: Study, table: Table, arrays: Arrays) -> FinalTest:
    taken, rows, truth = _restore_rows(record, table, study.development.target, arrays)
    cases, is_probability = (
        _restore_cases(record.cases, taken, truth, arrays),
        study.scored(record.model).is_probability,
    )
    scored = _scored(cases, record.probabilities, len(study.classes), is_probability, arrays)
    return FinalTest(record.model, copied(record.rule, Rule), taken, rows, scored, copied(record.summary, Summary))
