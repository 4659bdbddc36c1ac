"""What later files are compared with. It holds counts and figures, and no row."""

from dataclasses import dataclass, replace
from itertools import chain

from workbench.core.analysis import Analysis
from workbench.core.apply.drift import Profile
from workbench.core.apply.scorer import Scorer
from workbench.core.arrays import Floats
from workbench.core.data.table import Column, ColumnSpec, ColumnType
from workbench.core.decision.decide import judge
from workbench.core.decision.policy import Rule
from workbench.core.decision.uncertainty import uncertainty
from workbench.core.evaluation.scored import Scored
from workbench.core.evaluation.summary import Summary, summarise
from workbench.core.report import audits
from workbench.core.subgroups.audit import Group
from workbench.core.subgroups.grouping import LEAST_NAMED, Bands

SCORE = "The model’s score"
PER_CASES = 1000  # costs are compared for this many
_SCORED_ROWS = 5000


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

    @classmethod
    def of(cls, analysis: Analysis, scorer: Scorer) -> Reference:
        analysis = analysis.as_tested()
        development, (table, scored, decision) = analysis.trained_study.development, analysis.judged(on_test=True)
        split, subgroups = development.split, []
        for report in audits(analysis, True, LEAST_NAMED):
            columns = [table[name] for name in report.grouping.columns]
            bands = {column.name: Bands.of(column) for column in columns if not column.type.has_levels}
            subgroups.append(Crossing(report.grouping.columns, bands, report.groups))
        wanted = {development.target.column, split.time, split.entity, *chain(*analysis.subgroups)}
        specs = tuple(spec for spec in development.table.schema if spec.name in wanted)
        # Dates always move on, so they are no sign of drift.
        features = tuple(Profile.of(development.table[s.name]) for s in scorer.specs if s.type is not ColumnType.DATE)
        probabilities = scored.probabilities
        if not analysis.final and not scorer.holds_rows:  # the folds' models score on scales of their own
            probabilities = scorer.probabilities(development.table.take(development.sample(_SCORED_ROWS)))
        decided = tuple((decision.restated.sum(axis=0) / decision.restated.sum()).tolist())
        score, figures = Profile.of(score_column(probabilities)), measured(scored, scorer.rule)
        return cls(specs, features, score, figures, decided, tuple(subgroups))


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
