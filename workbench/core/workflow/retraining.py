"""Training the same set-up on other data, and standing the old model beside the new."""

from dataclasses import replace

import numpy as np

from workbench.core.base import Bools, Ints, Progress
from workbench.core.evaluation import entity_keys
from workbench.core.presentation import formats
from workbench.core.project import Pairing, Project
from workbench.core.scoring import Scorer
from workbench.core.table import AUTOMATIC, ReadOptions, Table
from workbench.core.workflow.carrying_over import carried_over
from workbench.core.workflow.renewal import Renewal, changed_decisions
from workbench.core.workflow.shared_rows import UNRECOGNISED, among, calibrated_keys, find_rows, is_beyond_chance
from workbench.core.workflow.table_request import Rows

_LEAST_ROWS = 20


def retrain(
    project: Project,
    rows: Rows,
    options: ReadOptions = AUTOMATIC,
    final_test: bool = False,
    progress: Progress | None = None,
) -> Renewal:
    """The two are compared on the new test set only if that is asked for, since it takes a look."""
    progress, old = progress or Progress(), project.as_tested()
    new, columns = carried_over(project, rows, options, progress)
    new = new.logged(f"Replaced the data, from {project.source.name} to {new.source.name}").trained(progress)
    before, after = old.trained_study.development, new.trained_study.development
    if before.classes != after.classes:
        columns.append(f"The classes have changed to {', '.join(after.classes)}.")
        new = replace(new, policy=replace(new.policy, class_costs=()), scenarios=())
    new = new.tested(progress) if final_test else new
    found = find_rows(old.source, new.source, old.source)
    learned, sealed = (among(found, each, len(new.source)) for each in (before.rows, before.test_rows))
    caveats = [UNRECOGNISED] if found is None else []
    if found is not None and is_beyond_chance(found, old.source):
        caveats = _crossed(learned[after.test_rows], sealed[after.rows])
    renewal = Renewal(project, new, f"Retrained on {new.source.name}.", None, "", None, tuple(columns), tuple(caveats))
    compared = _compared(renewal, old, learned, progress)
    if compared.pairing is None and old.recalibration:  # it may have been recalibrated on these very rows
        compared = _compared(renewal, old.with_run(recalibration=None), learned, progress)
        if compared.pairing:
            return replace(compared, rows=f"{compared.rows}, with the old one as it was before recalibration")
    return compared


def _crossed(seen: Bools, used: Bools) -> list[str]:
    caveats = []
    if seen.any():
        caveats.append(
            f"The version before was developed on {seen.sum():,} of the {len(seen):,} test rows, so those may have "
            "shaped the set-up."
        )
    if used.any():
        caveats.append(f"This version learned from {formats.counted(used.sum(), 'test row')} of the version before.")
    return caveats


def _compared(renewal: Renewal, old: Project, learned: Bools, progress: Progress) -> Renewal:
    new = renewal.new
    scorer, development = Scorer.of(old), new.trained_study.development
    table, scored, decision = new.judged(on_test=True)
    places = new.final.rows if new.final else development.rows[development.held_out]
    fresh = np.flatnonzero(~(learned[places] | _otherwise_known(old, table)))
    if lacking := [spec.name for spec in scorer.specs if spec.name not in table]:
        why = f"the new data lacks {formats.counted(len(lacking), 'column')} that the old one needs"
    elif scorer.target.classes != development.classes:
        why = "their classes differ"
    elif len(fresh) < _LEAST_ROWS:
        why = f"fewer than {_LEAST_ROWS} of the held-out rows are new to the old one"
    else:
        own = replace(scored.take(fresh), coverage=scored.coverage * _share_of_span(scored.time, fresh))
        theirs = scorer.probabilities(table.take(fresh), progress)
        pairing = Pairing(own, replace(own, probabilities=theirs, is_probability=scorer.is_probability))
        rows = f"{'test' if new.final else 'held-out'} rows that neither learned from"
        return replace(
            renewal, pairing=pairing, rows=rows, changed=changed_decisions(pairing, decision.rule, scorer.rule)
        )
    return replace(renewal, rows=f"The two models cannot be compared, since {why}.")


def _otherwise_known(old: Project, table: Table) -> Bools:
    """The rows that it was recalibrated on and, unless time orders them, those of an entity that it learned from."""
    development, known = old.trained_study.development, np.zeros(len(table), bool)
    if old.recalibration:
        known |= np.isin(calibrated_keys(old, table), old.recalibration.keys)
    if (entity := development.split.entity) and entity in table and not development.split.time:
        known |= np.isin(entity_keys(table[entity]), entity_keys(development.table[entity])) & ~table[entity].missing
    return known


def _share_of_span(time: np.ndarray | None, rows: Ints) -> float:
    return 1.0 if time is None else len(rows) / int(((time >= time[rows].min()) & (time <= time[rows].max())).sum())
