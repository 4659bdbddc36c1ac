"""Keeping each training in the ledger, and going back to one."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.project.changes import data_key, setup_of
from workbench.core.project.ledger import Exposure, KeptRun, Ledger, Setup
from workbench.core.project.looks import settings_digest
from workbench.core.reading.notices import with_column_notices, with_notices
from workbench.core.reading.values import Parser
from workbench.core.study.preparation import Preparation
from workbench.core.table import Column, ColumnSpec, cells_of
lazy from workbench.core.project.project import Project


def kept(project: Project, trained_on: Preparation) -> Ledger:
    """With the project's study as a new run."""
    ledger, development = project.ledger, project.trained_study.development
    setup = replace(setup_of(project, trained_on), plan=replace(project.trained_study.plan, terms=None))
    run = KeptRun(uuid4().hex, len(ledger.keys) + 1, project.runs[-1].when, **_results(project, setup))
    developed, sealed = np.zeros((2, len(trained_on.source)), bool)
    if max(development.rows.max(), development.test_rows.max(initial=0)) < len(developed):
        developed[development.rows], sealed[development.test_rows] = True, True
    ledger = ledger.exposing({setup.data: Exposure((run.key,), developed, sealed)})
    return replace(ledger, runs=(*ledger.runs, run), current=run.key)


def up_to_date(project: Project) -> Ledger:
    """The current run follows the model, the rule and the final test, which are settled after training."""
    ledger, study = project.ledger, project.study
    if study is None or study.pending:
        return ledger
    if not ledger.exposures:  # it was trained before runs were kept
        ledger = kept(project, project.runs[-1].preparation or project.preparation)
        specs = {spec.name: spec for spec in study.development.table.schema}
        run = replace(ledger.runs[0], key="first")
        setup = replace(run.setup, specs=tuple(specs.get(spec.name, spec) for spec in run.setup.specs))
        exposures = {setup.data: replace(ledger.exposures[setup.data], runs=(run.key,))}
        return replace(ledger, runs=(replace(run, setup=setup),), current=run.key, exposures=exposures)
    current = ledger.current_run
    return ledger.replacing(replace(current, **_results(project, current.setup))) if current else ledger


def _results(project: Project, setup: Setup) -> dict[str, Any]:
    project = project.as_tested()
    development, result = project.trained_study.development, project.result
    scored = result.scored
    return {
        "setup": replace(setup, policy=project.policy),
        "classes": development.classes,
        "model": result.name,
        "summary": result.summary,
        "rows": development.rows[development.held_out].astype(np.int32),
        "truth": scored.truth,
        "units": scored.entities if scored.units is None else scored.units,
        # An existing score may need every digit to keep its order.
        "probabilities": scored.probabilities.astype(np.float32 if scored.is_probability else float),
        "is_probability": scored.is_probability,
        "test": project.final.summary if project.final else None,
    }


def with_earlier(project: Project, earlier: Project) -> Project:
    """After the runs, versions and checks of a project that this one is saved over."""
    old, own = up_to_date(earlier), up_to_date(project)
    if old.keys <= own.keys:
        return project
    shared, ours = old.keys & own.keys, {run.key: run for run in own.runs}
    runs = [replace(ours[run.key], number=run.number) if run.key in ours else run for run in old.runs]
    runs = [run for run in runs if run.key in ours or run.key not in shared]  # or it has been deleted here
    new = [run for run in own.runs if run.key not in shared]
    runs += [replace(run, number=number) for number, run in enumerate(new, len(old.keys | own.keys) - len(new) + 1)]
    versions = own if own.versions else old
    checks = (*old.checks, *(check for check in own.checks if check not in old.checks))
    ledger = replace(own, runs=tuple(runs), versions=versions.versions, version=versions.version, checks=checks)
    log = (*earlier.log, *(event for event in project.log if event not in earlier.log))
    return replace(project, ledger=ledger.exposing(old.exposures), log=log)


def named(project: Project, which: int | str, name: str) -> Project:
    ledger, name = up_to_date(project), " ".join(name.split())
    run = ledger.run(which)
    if name.isdecimal() or any(other.name == name != "" for other in ledger.runs if other is not run):
        raise InputError(f"“{name}” could be taken for another run. Choose another name.")
    changed = replace(project, ledger=ledger.replacing(replace(run, name=name)))
    return changed.logged(f"Name of run {run.number}: from “{run.name}” to “{name}”")


def starred(project: Project, which: int | str, is_starred: bool = True) -> Project:
    run = (ledger := up_to_date(project)).run(which)
    changed = replace(project, ledger=ledger.replacing(replace(run, starred=is_starred)))
    return changed.logged(f"{'Starred' if is_starred else 'Took the star from'} run {run.number}")


def deleted(project: Project, which: int | str) -> Project:
    """It still counts among those that were tried."""
    run = (ledger := up_to_date(project)).run(which)
    if run.key == ledger.current:
        raise InputError(f"{run.title} is the one in use. Restore or train another before deleting it.")
    runs = tuple(each for each in ledger.runs if each is not run)
    return replace(project, ledger=replace(ledger, runs=runs)).logged(f"Deleted run {run.number}")


def restored_run(project: Project, which: int | str, progress: Progress | None = None) -> Project:
    """The run's set-up, trained again. That is no new run, and repeating its final test is no new look."""
    run = (ledger := up_to_date(project)).run(which)
    setup, source = run.setup, project.source
    if setup.data != data_key(source) or [spec.name for spec in setup.specs] != [spec.name for spec in source.schema]:
        raise InputError(
            f"{run.title} was trained on other rows or columns, of {setup.file}. Go back to the version of that "
            "data, or read the file as it was read then."
        )
    source = with_notices(replace(source, columns=tuple(map(_as_specified, source.columns, setup.specs, strict=True))))
    if lacking := [name for name in setup.recipe.tables if name not in project.lookups]:
        raise InputError(f"{run.title} looked columns up in {lacking[0]}. Add that table to the recipe again.")
    lookups = {name: project.lookups[name] for name in setup.recipe.tables}
    back = replace(project, source=source, recipe=setup.recipe, lookups=lookups, plan=setup.plan, policy=setup.policy)
    back = back.with_source(source).trained(progress)
    chosen = None if run.model == back.trained_study.leader else run.model
    back = replace(back, chosen=chosen, policy=setup.policy, ledger=replace(ledger, current=run.key), log=project.log)
    seen = run.model, settings_digest(setup.plan, setup.policy), back.trained_study.source
    if any((look.model, look.digest, look.fingerprint) == seen for look in project.looks):
        back = back.with_run(final=back.tested(progress).final)
    return back.logged(f"Restored run {run.number}")


def _as_specified(column: Column, spec: ColumnSpec) -> Column:
    if replace(column.spec, role=spec.role, reason=spec.reason, confirmed=spec.confirmed) == spec:
        return replace(column, spec=spec)
    return with_column_notices(Parser(cells_of(column)).column(spec))


def runs_tried(project: Project) -> int:
    """On this table, counting those that were deleted."""
    exposure = project.ledger.exposures.get(data_key(project.source))
    return len(exposure.runs) if exposure else int(bool(project.runs))


def crossings(project: Project) -> tuple[int, int]:
    """The test rows that another run developed on, and the development rows that another run had sealed."""
    current, development = project.ledger.current_run, project.trained_study.development
    data = current.setup.data if current and not project.trained_study.pending else data_key(project.source)
    exposure = project.ledger.exposures.get(data)
    if exposure is None or len(exposure.runs) == 1 or development.rows.max() >= len(exposure.sealed):
        return 0, 0
    return int(exposure.developed[development.test_rows].sum()), int(exposure.sealed[development.rows].sum())


def seal_warning(project: Project) -> str:
    """Empty while every run has had the same test set."""
    seen, used = crossings(project)
    parts = []
    if seen:
        total = len(project.trained_study.development.test_rows)
        parts.append(
            f"Other runs were developed on {seen:,} of the {total:,} test rows, so those may have shaped the choices."
        )
    if used:
        parts.append(f"This run was developed on {used:,} of the rows that other runs had sealed for their test.")
    return " ".join(["The split was changed between runs.", *parts]) if parts else ""
