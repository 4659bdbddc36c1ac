"""Naming, deleting and restoring runs, and joining those of two projects."""

from dataclasses import replace

from workbench.core.base import InputError, Progress
from workbench.core.project.changes import data_key
from workbench.core.project.looks import settings_digest
from workbench.core.project.project import Project
from workbench.core.reading import Parser, with_column_notices, with_notices
from workbench.core.table import Column, ColumnSpec, cells_of


def with_earlier(project: Project, earlier: Project) -> Project:
    """After the runs, versions and checks of a project that this one is saved over."""
    old, own = earlier.current_ledger, project.current_ledger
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
    ledger, name = project.current_ledger, " ".join(name.split())
    run = ledger.run(which)
    if name.isdecimal() or any(other.name == name != "" for other in ledger.runs if other is not run):
        raise InputError(f"“{name}” could be taken for another run. Choose another name.")
    changed = replace(project, ledger=ledger.replacing(replace(run, name=name)))
    return changed.logged(f"Name of run {run.number}: from “{run.name}” to “{name}”")


def starred(project: Project, which: int | str, is_starred: bool = True) -> Project:
    run = (ledger := project.current_ledger).run(which)
    changed = replace(project, ledger=ledger.replacing(replace(run, starred=is_starred)))
    return changed.logged(f"{'Starred' if is_starred else 'Took the star from'} run {run.number}")


def deleted(project: Project, which: int | str) -> Project:
    """It still counts among those that were tried."""
    run = (ledger := project.current_ledger).run(which)
    if run.key == ledger.current:
        raise InputError(f"{run.title} is the one in use. Restore or train another before deleting it.")
    runs = tuple(each for each in ledger.runs if each is not run)
    return replace(project, ledger=replace(ledger, runs=runs)).logged(f"Deleted run {run.number}")


def restored_run(project: Project, which: int | str, progress: Progress | None = None) -> Project:
    """The run's set-up, trained again. That is no new run, and repeating its final test is no new look."""
    run = (ledger := project.current_ledger).run(which)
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
