"""Fitting a model's calibrator to later outcomes, and judging it on rows that it did not see."""

from dataclasses import replace

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.models import to_probabilities
from workbench.core.presentation import formats
from workbench.core.project import Pairing, Project, Recalibration, current_version
from workbench.core.scoring import Scorer
from workbench.core.study import FOLDS, Splitter, calibrate, entities_of, methods_to_try, unscored
from workbench.core.table import AUTOMATIC, ReadOptions, Table
from workbench.core.workflow.deployment import Deployment
from workbench.core.workflow.renewal import Renewal, changed_decisions
from workbench.core.workflow.shared_rows import calibrated_keys, find_rows, is_beyond_chance
from workbench.core.workflow.table_request import Rows

_LEAST_CASES = 10  # of each class
_CROSS_FITTING_LOSS = 0.02  # where nothing needs mending, each fold's calibrator errs a little against its own fold


def recalibrate(
    deployment: Deployment, rows: Rows, options: ReadOptions = AUTOMATIC, progress: Progress | None = None
) -> Renewal:
    progress, project = progress or Progress(), deployment.whole("Recalibrating")
    tested = project.as_tested()
    scorer, trained = deployment.scorer, tested.result.predictor
    if trained is None:
        raise InputError(f"“{scorer.label}” is an existing score, which has no calibrator. Choose a model.")
    table, notes = deployment.later_rows(rows, options, progress)
    table, truth, left_out = _outcomes(tested, scorer, table)
    scores, counts = trained.scores(table, progress), np.bincount(truth)
    parts = np.floor(Splitter(truth, entities_of(table), None, tested.plan.seed).shuffled_places() * FOLDS).astype(int)
    if any(len(np.unique(truth[parts != part])) < len(counts) for part in range(FOLDS)):
        raise InputError("A class’s outcomes come from too few entities to judge a calibrator. Use more rows.")
    fitted = calibrate(scores, truth, parts, methods_to_try("auto", False, counts), progress)
    unseen = replace(unscored(table, truth, None, 1.0), probabilities=to_probabilities(fitted.logs))
    scale = _scale(trained.from_scores(scores), to_probabilities(fitted.calibrator(scores)))
    again = Recalibration(tested.result.name, fitted.calibrator, unseen, scale, calibrated_keys(tested, table))
    new = replace(tested, ledger=project.current_ledger).with_run(recalibration=again)
    assert scorer.predictor
    # The ranking does not change, though the folds' calibrators would make it seem to.
    pairing = Pairing(
        unseen,
        replace(unseen, probabilities=scorer.predictor.from_scores(scores)),
        ("log_loss", "brier"),
        _CROSS_FITTING_LOSS,
    )
    rule = Scorer.of(new).rule
    if rule.threshold != scorer.rule.threshold:
        was, becomes = (formats.threshold(each.threshold) for each in (scorer.rule, rule))
        notes.append(f"The threshold moves from {was} to {becomes}, with the scale of the probabilities.")
    version = current_version(project)
    return Renewal(
        project,
        new,
        f"Recalibrated on {table.name or 'later rows'} ({fitted.calibrator.method}).",
        pairing,
        "rows, each scored by a calibrator that did not see it",
        changed_decisions(pairing, rule, scorer.rule),
        (*notes, *left_out),
        version.notes if version else (),  # the split that they speak of is still the model's
    )


def _outcomes(project: Project, scorer: Scorer, table: Table) -> tuple[Table, Ints, list[str]]:
    """The rows with a known outcome that are neither the model's training rows nor its test rows."""
    target = scorer.target
    if target.column not in table:
        raise InputError(f"Recalibrating needs outcomes, and the file has no “{target.column}”. Add that column.")
    truth, notes = target.truth(table[target.column]), []
    if unknown := int((truth < 0).sum()):
        notes.append(f"Left out: {formats.counted(unknown, 'row')} with no outcome that the model knows.")
    found = find_rows(project.table if not project.is_stale else project.source, table, project.source)
    if found is not None and is_beyond_chance(found, project.source):
        notes.append(f"Left out: {formats.counted(int((found >= 0).sum()), 'row')} of the training file.")
        truth = np.where(found >= 0, -1, truth)
    rows = np.flatnonzero(truth >= 0)
    counts = np.bincount(truth[rows], minlength=len(target.classes))
    if counts.min() < _LEAST_CASES:
        message = (
            f"Recalibrating needs {_LEAST_CASES} or more later outcomes of each class, and "
            f"“{target.classes[counts.argmin()]}” has {counts.min()}. Use a file with more."
        )
        raise InputError(" ".join([message, *notes]))
    return table.take(rows), truth[rows], notes


def _scale(before: Floats, after: Floats) -> Floats:
    olds, firsts = np.unique(before[:, 1], return_index=True)
    return np.array([np.r_[0, olds, 1], np.r_[0, after[firsts, 1], 1]])
