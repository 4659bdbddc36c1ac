"""Kept runs, versions, checks and a recalibration, to their records and back."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import msgspec
import numpy as np

from workbench.core.decision import Policy
from workbench.core.evaluation import Scored, Summary
from workbench.core.project import Check, Exposure, KeptRun, Ledger, Project, Recalibration, Setup, Version
from workbench.core.recipe import Recipe
from workbench.core.storage import schema
from workbench.core.storage.archive import BOOLS, FLOATS, INTS, Arrays
from workbench.core.storage.fits import restore_calibrator, store_calibrator
from workbench.core.storage.recipes import restore_recipe, store_recipe
from workbench.core.storage.schema import copied
from workbench.core.study import Plan
from workbench.core.table import ColumnSpec, ReadOptions

type Storing = Callable[[Project, Arrays], schema.Project]
type Restoring = Callable[[schema.Project, Arrays], Project]
_PLAIN = ("key", "number", "when", "classes", "model", "is_probability", "name", "starred")


def store_ledger(ledger: Ledger, arrays: Arrays, store_project: Storing) -> schema.Ledger:
    return schema.Ledger(
        runs=tuple(_store_run(run, arrays) for run in ledger.runs),
        current=ledger.current,
        exposures={
            data: schema.Exposure(runs=each.runs, developed=arrays.put(each.developed), sealed=arrays.put(each.sealed))
            for data, each in ledger.exposures.items()
        },
        versions=tuple(
            schema.Version(
                number=each.number,
                when=each.when,
                reason=each.reason,
                project=store_project(each.project, arrays),
                notes=each.notes,
            )
            for each in ledger.versions
        ),
        version=ledger.version,
        checks=copied(ledger.checks, tuple[schema.Check, ...]),
    )


def restore_ledger(record: schema.Ledger, arrays: Arrays, restore_project: Restoring) -> Ledger:
    exposures = {}
    for data, each in record.exposures.items():
        shape = (int(data.rpartition(":")[2]),)
        exposures[data] = Exposure(each.runs, *(arrays.get(a, BOOLS, shape) for a in (each.developed, each.sealed)))
    # Runs mostly share their rows and their columns' settings, so each is checked and converted once.
    places, spec_of = cache(arrays.places), cache(partial(copied, kind=ColumnSpec))
    return Ledger(
        tuple(_restore_run(run, len(exposures[run.setup.data].sealed), arrays, places, spec_of) for run in record.runs),
        record.current,
        exposures,
        tuple(
            Version(v.number, v.when, v.reason, restore_project(v.project, arrays), v.notes) for v in record.versions
        ),
        record.version,
        copied(record.checks, tuple[Check, ...]),
    )


def _store_run(run: KeptRun, arrays: Arrays) -> schema.KeptRun:
    """By value, since runs mostly hold out the same rows."""
    return schema.KeptRun(
        **{name: getattr(run, name) for name in _PLAIN},
        setup=_store_setup(run.setup),
        summary=copied(run.summary, schema.Summary),
        rows=arrays.put(run.rows, by_value=True),
        truth=arrays.put(run.truth, by_value=True),
        units=None if run.units is None else arrays.put(run.units, by_value=True),
        probabilities=arrays.put(run.probabilities, by_value=True),
        test=copied(run.test, schema.Summary) if run.test else None,
    )


def _restore_run(
    record: schema.KeptRun, size: int, arrays: Arrays, places: Callable[..., np.ndarray], spec_of: Callable[..., Any]
) -> KeptRun:
    rows, classes = places(record.rows, size), len(record.classes)
    return KeptRun(
        **{name: getattr(record, name) for name in _PLAIN},
        setup=_restore_setup(record.setup, spec_of),
        summary=copied(record.summary, Summary),
        rows=rows,
        truth=places(record.truth, classes, len(rows)),
        units=record.units and arrays.get(record.units, INTS, rows.shape),
        probabilities=_finite(record.probabilities, (len(rows), classes), arrays),
        test=copied(record.test, Summary) if record.test else None,
    )


def _store_setup(setup: Setup) -> schema.Setup:
    plain = copied(replace(setup, recipe=Recipe()), schema.Setup)
    return msgspec.structs.replace(plain, recipe=store_recipe(setup.recipe))


def _restore_setup(record: schema.Setup, spec_of: Callable[..., Any]) -> Setup:
    return Setup(
        record.file,
        record.data,
        copied(record.options, ReadOptions),
        tuple(map(spec_of, record.specs)),
        restore_recipe(record.recipe),
        copied(record.plan, Plan),
        copied(record.policy, Policy),
    )


def _finite(record: schema.Array, shape: tuple[int | None, ...], arrays: Arrays) -> np.ndarray:
    if not np.isfinite(values := arrays.get(record, FLOATS, shape)).all():
        raise ValueError("a prediction is not a number")
    return values


def store_recalibration(again: Recalibration, arrays: Arrays) -> schema.Recalibration:
    unseen = again.unseen
    return schema.Recalibration(
        model=again.model,
        calibrator=store_calibrator(again.calibrator, arrays),
        truth=arrays.put(unseen.truth),
        probabilities=arrays.put(unseen.probabilities),
        entities=None if unseen.entities is None else arrays.put(unseen.entities),
        time=None if unseen.time is None else arrays.put(unseen.time),
        tie_keys=None if unseen.tie_keys is None else arrays.put(unseen.tie_keys),
        scale=arrays.put(again.scale),
        keys=arrays.put(again.keys),
    )


def restore_recalibration(record: schema.Recalibration, classes: int, arrays: Arrays) -> Recalibration:
    truth = arrays.places(record.truth, classes)
    unseen = Scored(
        truth,
        _finite(record.probabilities, (len(truth), classes), arrays),
        record.entities and arrays.get(record.entities, INTS, truth.shape),
        record.time and arrays.get(record.time, FLOATS, truth.shape),
        tie_keys=record.tie_keys and arrays.get(record.tie_keys, INTS, truth.shape),
    )
    scale, keys = _finite(record.scale, (2, None), arrays), arrays.get(record.keys, INTS, truth.shape)
    return Recalibration(record.model, restore_calibrator(record.calibrator, arrays), unseen, scale, keys)
