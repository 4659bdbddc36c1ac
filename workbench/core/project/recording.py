"""Entering each training in the ledger, and telling whether the runs share one test set."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np

from workbench.core.decision import Policy
from workbench.core.project.changes import data_key, setup_of
from workbench.core.project.ledger import Exposure, KeptRun, Ledger, Setup
from workbench.core.project.run import Run
from workbench.core.study import Preparation, Study
from workbench.core.table import Table


def kept[P](
    ledger: Ledger[P], run: Run, trained_on: Preparation, model: str, policy: Policy, key: str = ""
) -> Ledger[P]:
    development, setup = run.study.development, setup_of(trained_on, replace(run.study.plan, terms=None), policy)
    new = KeptRun(key or uuid4().hex, len(ledger.keys) + 1, run.when, **_results(run, setup, model, policy))
    developed, sealed = np.zeros((2, len(trained_on.source)), bool)
    if max(development.rows.max(), development.test_rows.max(initial=0)) < len(developed):
        developed[development.rows], sealed[development.test_rows] = True, True
    ledger = ledger.exposing({setup.data: Exposure((new.key,), developed, sealed)})
    return replace(ledger, runs=(*ledger.runs, new), current=new.key)


def refreshed[P](ledger: Ledger[P], run: Run, present: Preparation, model: str, policy: Policy) -> Ledger[P]:
    """The current run follows the model, the rule and the final test, which are settled after training."""
    if current := ledger.current_run:
        return ledger.replacing(replace(current, **_results(run, current.setup, model, policy)))
    if ledger.exposures:
        return ledger
    # It was trained before runs were kept, and its columns may have been edited since.
    ledger = kept(ledger, run, run.preparation or present, model, policy, key="first")
    first, trained = ledger.runs[0], {spec.name: spec for spec in run.study.development.table.schema}
    specs = tuple(trained.get(spec.name, spec) for spec in first.setup.specs)
    return ledger.replacing(replace(first, setup=replace(first.setup, specs=specs)))


def _results(run: Run, setup: Setup, model: str, policy: Policy) -> dict[str, Any]:
    if run.final:
        model, policy = run.final.model, run.final.rule.policy
    development, result = run.study.development, run.study[model]
    scored = result.scored
    return {
        "setup": replace(setup, policy=policy),
        "classes": development.classes,
        "model": model,
        "summary": result.summary,
        "rows": development.rows[development.held_out].astype(np.int32),
        "truth": scored.truth,
        "units": scored.entities if scored.units is None else scored.units,
        # An existing score may need every digit to keep its order.
        "probabilities": scored.probabilities.astype(np.float32 if scored.is_probability else float),
        "is_probability": scored.is_probability,
        "test": run.final.summary if run.final else None,
    }


def crossings(ledger: Ledger[Any], study: Study, source: Table) -> tuple[int, int]:
    """The test rows that another run developed on, and the development rows that another run had sealed."""
    current, development = ledger.current_run, study.development
    exposure = ledger.exposures.get(current.setup.data if current and not study.pending else data_key(source))
    if exposure is None or len(exposure.runs) == 1 or development.rows.max() >= len(exposure.sealed):
        return 0, 0
    return int(exposure.developed[development.test_rows].sum()), int(exposure.sealed[development.rows].sum())


def seal_warning(ledger: Ledger[Any], study: Study, source: Table) -> str:
    """Empty while every run has had the same test set."""
    seen, used = crossings(ledger, study, source)
    parts = []
    if seen:
        total = len(study.development.test_rows)
        parts.append(
            f"Other runs were developed on {seen:,} of the {total:,} test rows, so those may have shaped the choices."
        )
    if used:
        parts.append(f"This run was developed on {used:,} of the rows that other runs had sealed for their test.")
    return " ".join(["The split was changed between runs.", *parts]) if parts else ""
