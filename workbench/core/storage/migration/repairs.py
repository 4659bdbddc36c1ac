"""What format 1 left unsaid, because the first release's code implied it, and a fault in the models that it saved."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.core.base import InputError, Ints
from workbench.core.decision import with_figures
from workbench.core.models import CalibratedModel
from workbench.core.models.families.svm import Svm
from workbench.core.project import Project
from workbench.core.scoring import candidate_codes, codes_beyond
from workbench.core.storage.handover import Handover
from workbench.core.study import Plan, Result, Study, define_target, repeated_rows, target_counts
from workbench.core.table import Role, Table

WRONG_SCALE = (
    "This project’s SVM was calibrated on another scale than it scores on, a fault of the version that saved it. "
    "Its probabilities, and how many cases it flags, cannot be trusted. Train it again."
)
_PAIR_ROWS, _CLASSES, _CELLS = 2_000, 30, 4_000_000  # the most that the release's SVM solved exactly


def repaired_project(project: Project) -> Project:
    table, target = project.source, project.source.only(Role.TARGET)
    if target:
        project = replace(project, plan=_naming_positive(project.plan, table, target.name))
    if (study := project.study) is None:
        return project
    development = study.development
    study = replace(
        study,
        plan=_naming_positive(study.plan, table, development.target.column),
        results=tuple(_checked_result(result, study) for result in study.results),
    )
    rows = project.final.rows if project.final else _test_rows(table, study)
    if rows is None:  # its table is gone, so it must never count as up to date again
        study = replace(study, source="")
    else:
        study = replace(study, development=replace(development, test_rows=rows))
    project = replace(project, runs=(replace(project.runs[0], study=study),))
    if project.model is None:
        return project
    return replace(project, scenarios=with_figures(project.scenarios, project.series, project.model, study.classes))


def _naming_positive(plan: Plan, table: Table, column: str) -> Plan:
    """The release's default was the rarer class, or of equals the later. It is named where today's is the other."""
    if plan.positive or column not in table or not table[column].type.has_levels:
        return plan
    with suppress(InputError):
        members, counts = define_target(table[column], plan).members, target_counts(table[column])
        order = list(counts)
        rarer = min(members, key=lambda group: (sum(counts[each] for each in group), -min(map(order.index, group))))
        if len(members) == 2 and rarer != members[1]:
            return replace(plan, positive=rarer)
    return plan


def _test_rows(table: Table, study: Study) -> Ints | None:
    """The release sealed them anew for each test. None if the table no longer has the rows that it would have taken."""
    development, split = study.development, study.development.split
    trained = development.table.schema
    if development.rows.max() >= len(table) or any(spec.name not in table for spec in trained):
        return None
    table = Table(
        tuple(replace(table[spec.name], spec=replace(table[spec.name].spec, role=spec.role)) for spec in trained)
    )
    if not table[development.target.column].type.has_levels:
        return None
    truth = development.target.truth(table[development.target.column])
    is_test = truth >= 0
    is_test[development.rows] = False
    if split.time:
        is_test &= ~table[split.time].missing
    if study.plan.drop_duplicates:
        is_test &= ~repeated_rows(table)
    rows = np.flatnonzero(is_test)
    if split.time and split.entity and not split.partition:
        # An entity's rows on the wrong side of the cut were left out: later ones of the past's, and earlier ones.
        entities, time = table[split.entity], table[split.time].values
        rows = rows[entities.missing[rows] | ~np.isin(entities.values[rows], entities.values[development.rows])]
        rows = np.sort(rows[np.argsort(-time[rows], kind="stable")[: sum(split.test)]])
    return rows if tuple(np.bincount(truth[rows], minlength=len(split.test))) == split.test else None


def repaired_handover(handover: Handover) -> Handover:
    scorer, figures = handover.scorer, handover.card.figures
    if not isinstance(predictor := scorer.predictor, CalibratedModel):
        return handover
    if _is_approximate_svm(predictor):
        # The smallest fold is worked out from the card's figures.
        split = figures["split"]
        unjudged = 1 - split["judged_rows"] / sum(split["development"])
        share = 1 - 1 / split["folds"] if split["comparison"] == "folds" else unjudged
        counts = [share * count for count in split["development"]]
        predictor = _checked_svm(predictor, figures["models"]["svm"]["settings"], [counts])
    encoder, candidates = predictor.encoder, candidate_codes(scorer.specs)
    scorer = replace(
        scorer,
        predictor=predictor,
        codes={each.column: codes_beyond(candidates, each.low, each.high) for each in encoder.numbers},
        open_ended=tuple(each.column for each in encoder.categories if each.pooled),
    )
    return replace(handover, scorer=scorer)


def _checked_result(result: Result, study: Study) -> Result:
    if not isinstance(result.predictor, CalibratedModel) or not _is_approximate_svm(result.predictor):
        return result
    development = study.development
    counts = [np.bincount(development.truth[fold.training]).tolist() for fold in development.folds]
    return replace(result, predictor=_checked_svm(result.predictor, result.settings, counts))


def _is_approximate_svm(predictor: CalibratedModel) -> bool:
    return isinstance(predictor.model, Svm) and not predictor.model.is_exact


def _checked_svm(
    predictor: CalibratedModel, settings: Mapping[str, object], folds: Sequence[Sequence[float]]
) -> CalibratedModel:
    """The release chose between the exact SVM and landmarks anew for each fit.

    Where a fold was small enough to be exact and the refit was not, the calibrator is on the wrong scale. `folds` has
    each one's training rows by class.
    """
    could_be_exact, width = "landmarks" not in settings and len(predictor.classes) <= _CLASSES, predictor.encoder.width
    was_small = any(sum(sorted(counts)[-2:]) <= _PAIR_ROWS and sum(counts) * width <= _CELLS for counts in folds)
    return replace(predictor, fault=WRONG_SCALE) if could_be_exact and was_small else predictor
