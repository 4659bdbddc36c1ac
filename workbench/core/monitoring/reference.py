"""What later files are compared with. It holds counts and figures, and no row."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.decision import Rule, judge, uncertainty
from workbench.core.evaluation import METRICS, Scored, Summary, summarise
from workbench.core.monitoring.drift import Profile
from workbench.core.project import Project, audits
from workbench.core.scoring import Scorer
from workbench.core.study import entities_of
from workbench.core.subgroups import LEAST_NAMED, Bands, Group
from workbench.core.table import Column, ColumnSpec, ColumnType, Role

SCORE = "The model’s score"
PER_CASES = 1000  # costs are compared for this many
_SCORED_ROWS, _PROFILED_ROWS = 5000, 100_000


@dataclass(frozen=True)
class Crossing:
    """A subgroup's figures, with the bands that its numbers were cut into."""

    columns: tuple[str, ...]
    bands: dict[str, Bands]
    groups: tuple[Group, ...]


@dataclass(frozen=True)
class Reference:
    specs: tuple[ColumnSpec, ...]  # the target, time, entity and subgroup columns, which a later file may have
    features: tuple[Profile, ...]
    score: Profile
    figures: Summary
    decided: tuple[float, ...]  # the share of cases given each decision
    subgroups: tuple[Crossing, ...]
    pooled: Summary | None  # ROC AUC over the development and test rows together
    is_restated: bool  # whether the score was profiled at the supposed prevalence

    @classmethod
    def of(cls, project: Project, scorer: Scorer) -> Reference:
        project = project.as_tested()
        development, (_, scored, decision) = project.trained_study.development, project.judged(on_test=True)
        split, reports = development.split, audits(project, True, LEAST_NAMED)
        subgroups = tuple(Crossing(each.grouping.columns, each.grouping.bands, each.groups) for each in reports)
        time = development.table.only(Role.TIME)  # even where the split is random
        wanted = {development.target.column, time and time.name, split.entity, *chain(*project.subgroups)}
        specs = tuple(spec for spec in development.table.schema if spec.name in wanted)
        sample = development.sample(_PROFILED_ROWS)
        rows = development.table.take(sample[_as_supposed(development.truth[sample], decision.weights)])
        # Dates always move on, so they are no sign of drift.
        names, entities = [spec.name for spec in scorer.specs if spec.type is not ColumnType.DATE], entities_of(rows)
        features = tuple(Profile.of(rows[name], entities) for name in names)
        if again := project.recalibration:  # the scores have a new scale, which the later rows show
            scored, decision = again.unseen, judge(again.unseen, scorer.rule)
        if project.final or scorer.holds_rows or again:
            unseen = scored.take(_as_supposed(scored.truth, decision.weights))
            probabilities, entities = unseen.probabilities, unseen.entities
        else:  # the folds' models score on scales of their own
            rows = rows.take(np.random.default_rng(0).permutation(len(rows))[:_SCORED_ROWS])
            probabilities, entities = scorer.probabilities(rows), entities_of(rows)
        decided = tuple((decision.restated.sum(axis=0) / decision.restated.sum()).tolist())
        score = Profile.of(score_column(scorer.rule.restate(probabilities)), entities)
        figures = measured(scored, scorer.rule)
        return cls(specs, features, score, figures, decided, subgroups, _pooled(project), is_restated=True)


def _as_supposed(truth: Ints, weights: Floats) -> Ints:
    """Rows thinned to the supposed prevalence, if there is one. New rows are expected at it, so it is no drift."""
    return np.flatnonzero(np.random.default_rng(0).random(len(truth)) * weights.max() < weights[truth])


def _pooled(project: Project) -> Summary | None:
    """A small test set alone is too uncertain to prove any fall, so the development rows join it where they agree."""
    if project.final is None:
        return None
    folds, test, auc = project.scored, project.final.scored, METRICS["roc_auc"]
    developed, (_, bounds) = auc.compute(folds), auc.measure(test)
    if developed is None or (bounds and not bounds[0] <= developed <= bounds[1]):
        return None
    truth, probabilities = np.r_[folds.truth, test.truth], np.r_[folds.probabilities, test.probabilities]
    entities = None if folds.entities is None else np.r_[folds.entities, test.entities]
    value, bounds = auc.measure(Scored(truth, probabilities, entities, is_probability=folds.is_probability))
    return Summary({"roc_auc": value}, {"roc_auc": bounds})


def score_column(probabilities: Floats) -> Column:
    """With several classes, the probability of the likeliest. Three digits keep the bands' names readable."""
    values = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities.max(axis=1)
    return Column(ColumnSpec(SCORE, ColumnType.NUMBER), values.round(3))


def measured(scored: Scored, rule: Rule) -> Summary:
    """The model's figures and the rule's, as observed."""
    decision = judge(scored, replace(rule, policy=replace(rule.policy, prevalence=None, volume=PER_CASES)))
    summary, sure = summarise(scored), uncertainty(scored, decision)
    values = summary.values | decision.rates | {"cost": decision.cost}
    return Summary(values, summary.intervals | sure.intervals)
