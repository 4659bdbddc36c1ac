"""Training: from a table and a plan to a study."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import filterfalse, groupby

import numpy as np

from workbench.core.base import InputError, Progress
from workbench.core.evaluation import compare, summarise
from workbench.core.models import CATALOGUE, USUAL_MEMBERS, FeatureList, GivesMembers, family, label_of
from workbench.core.presentation import formats
from workbench.core.study.cross_validation import CrossValidation, encode
from workbench.core.study.development import Development, develop
from workbench.core.study.existing import ExistingScore
from workbench.core.study.fingerprints import fingerprint
from workbench.core.study.nested import needs_nested_estimate, nested_estimate
from workbench.core.study.plan import Plan
from workbench.core.study.selection import select
from workbench.core.study.study import BASELINE, Result, Study
from workbench.core.study.workers import Pipeline, Scheduler, Workers, workers_at
from workbench.core.table import Column, Role, Table

_SECOND_WAVE = 20  # from this turn on, a family's long fits wait until the classic models have finished


def train(
    table: Table, plan: Plan, progress: Progress | None = None, previous: Study | None = None, scheduler: str = ""
) -> Study:
    *_, study = training(table, plan, progress or Progress(), previous, scheduler)
    return study


def fit_models(table: Table, plan: Plan, progress: Progress) -> Study:
    """For a picture or a side calculation, which needs the fits and no comparison of them."""
    with workers_at("") as workers:
        *_, study = _fitting(_begun(table, plan, progress), workers, progress)
    return study


def training(
    table: Table, plan: Plan, progress: Progress, previous: Study | None = None, scheduler: str = ""
) -> Iterator[Study]:
    """The study so far as each model finishes, and last the whole. What still holds of `previous` is not refitted."""
    if not plan.models:
        raise InputError("No model is ticked. Choose at least one to train.")
    progress.report(0, "Splitting and checking the rows")
    study = begun = _carried_over(previous, table, plan) or _begun(table, plan, progress)
    _check_named_features(begun)
    with workers_at(scheduler) as workers:
        for study in _fitting(begun, workers, progress):
            if study.pending:
                yield study
        study = _compared(study)
        if needs_nested_estimate(study):
            compare_inside = partial(_compare_inside, study, workers, progress)
            study = replace(study, nested=nested_estimate(study.development, compare_inside))
    yield study


def _fitting(study: Study, workers: Workers, progress: Progress, is_inner: bool = False) -> Iterator[Study]:
    """The study with each of its pending models in turn."""
    names = sorted(study.pending, key=lambda name: family(name).turn)
    if not names:
        return
    development, units_done = study.development, Counter[str]()
    units_each = len(development.folds) + 3

    def report(name: str) -> None:
        if is_inner:
            return progress.report(1, "Nested estimate")
        units_done[name] += 1
        left = sum(max(1, units_each - units_done[each]) for each in study.pending)
        return progress.report(1 - left / (units_each * len(names)), label_of(name))

    with ThreadPoolExecutor(2) as threads:
        whole, *encoded = threads.map(partial(encode, development, study.plan, progress), (None, *development.folds))
    validation = CrossValidation(development, study.plan, encoded, whole.training, workers.share)

    def outcomes(pipelines: dict[str, Pipeline]) -> Iterator[tuple[str, Result | Exception]]:
        order = list(pipelines)
        for place, outcome in Scheduler(list(pipelines.values()), workers, progress, lambda at: report(order[at])):
            yield order[place], outcome

    for _, wave in groupby(filterfalse(_is_blend, names), lambda name: family(name).turn >= _SECOND_WAVE):
        for name, outcome in outcomes({name: validation.pipeline(family(name)) for name in wave}):
            study = _with_outcome(study, name, outcome)
            yield study
    for name in filter(_is_blend, names):
        members = list(filter(_can_be_blended, study.models))
        if len(members) < 2:
            others = [each for each in USUAL_MEMBERS if each not in study.plan.models]
            trained = dict(outcomes({each: validation.pipeline(family(each)) for each in others}))
            members += [found for each in others if isinstance(found := trained[each], Result)]
        outcome = InputError("There is no model to blend.")
        if members:
            ((_, outcome),) = outcomes({name: validation.blending(members)})
        study = _with_outcome(study, name, outcome)
        yield study


def _is_blend(name: str) -> bool:
    return issubclass(family(name), GivesMembers)


def _can_be_blended(result: Result) -> bool:
    """A blend often wins, so it takes in no model that would keep it from being handed over without the data."""
    return result.predictor is not None and not result.predictor.holds_rows


def _check_named_features(study: Study) -> None:
    for name, given in study.plan.settings.items():
        for setting in family(name).settings if name in study.plan.models else ():
            if isinstance(setting, FeatureList):
                setting.check(given, (*study.development.features, *study.plan.spare))


def _compare_inside(outer: Study, workers: Workers, progress: Progress, development: Development) -> Study:
    study = Study(replace(outer.plan, models=tuple(each.name for each in outer.models)), outer.source, development, ())
    with suppress(InputError):  # in so few rows, it may be that no feature varies
        *_, study = _fitting(study, workers, progress, is_inner=True)
    return study


def _carried_over(previous: Study | None, table: Table, plan: Plan) -> Study | None:
    if previous is None or previous.source != fingerprint(table):
        return None
    if any(each.predictor and each.predictor.fault for each in previous.models):
        return None
    if previous.plan.tuning_metric != plan.tuning_metric:
        return None
    if replace(previous.plan, models=plan.models, settings=plan.settings, metric=plan.metric, terms=plan.terms) != plan:
        return None
    same = [name for name in plan.models if previous.plan.settings.get(name) == plan.settings.get(name)]
    if set(previous.plan.models) != set(plan.models) or previous.plan.settings != plan.settings:
        same = [name for name in same if not _is_blend(name)]
    kept = tuple(result for result in previous.results if result.kind != "model" or result.name in same)
    return _with_selection(Study(plan, previous.source, previous.development, kept))


def _begun(table: Table, plan: Plan, progress: Progress) -> Study:
    development = develop(table, plan, progress)
    existing = [_existing(development, column) for column in development.table.having(Role.SCORE)]
    shares = np.bincount(development.truth) / len(development)
    guess = development.scored(np.tile(shares, (len(development.held_out), 1)))
    return Study(
        plan, fingerprint(table), development, (*existing, Result(BASELINE, "baseline", guess, summarise(guess)))
    )


def _existing(development: Development, column: Column) -> Result:
    if len(development.classes) > 2:
        raise InputError(f"The score “{column.name}” can be judged only on two classes. Name the positive class.")
    score = ExistingScore.learn(column)
    scored = development.scored(score.probabilities(development.table)[development.held_out], score.is_probability)
    summary, notes = summarise(scored), []
    if gaps := int(column.missing.sum()):
        notes.append(f"Missing in {formats.counted(gaps, 'development row')}, where it counts as the lowest score.")
    if (summary.values["roc_auc"] or 1) < 0.5:
        notes.append(f"It is lower for “{development.classes[1]}”, but higher scores are the ones that are flagged.")
    name = f"{column.name} (column)" if column.name in (*CATALOGUE, BASELINE) else column.name
    return Result(name, "score", scored, summary, existing=score, notes=tuple(notes))


def _with_outcome(study: Study, name: str, outcome: Result | Exception) -> Study:
    if isinstance(outcome, Exception):
        why = str(outcome) if isinstance(outcome, InputError) else f"{type(outcome).__name__}: {outcome}"
        return replace(study, failures=study.failures | {name: why})
    places = {model: place for place, model in enumerate(study.plan.models)}
    results = sorted((*study.results, outcome), key=lambda result: places.get(result.name, len(places)))
    return _with_selection(replace(study, results=tuple(results)))


def _with_selection(study: Study) -> Study:
    return replace(study, selected=select({each.name: each.scored for each in study.models}, study.plan.criterion))


def _compared(study: Study) -> Study:
    if study.leader is None:
        name, why = next(iter(study.failures.items()))
        raise InputError(f"No model could be trained. {label_of(name)}: {why}")
    leader, others = study.scored(study.leader), [each for each in study.results if each.name != study.leader]
    metric = study.plan.criterion
    return replace(study, comparisons={each.name: compare(each.scored, leader, metric) for each in others})
