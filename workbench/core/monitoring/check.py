"""A later file against the reference: drift, and where it has outcomes, performance."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.decision import Rule, apply_rule, judge
from workbench.core.evaluation import Per, Scored, Summary, date_text, period_bounds, tie_keys
from workbench.core.monitoring.drift import Drift, any_moved, measure_drift
from workbench.core.monitoring.effect import with_effects
from workbench.core.monitoring.finding import Finding, judge_outcomes
from workbench.core.monitoring.reference import Crossing, Reference, measured, score_column
from workbench.core.presentation import formats
from workbench.core.project import Check
from workbench.core.scoring import NOT_FINAL, Scorer
from workbench.core.study import Target, coverage, dates_of, entities_of
from workbench.core.subgroups import LEAST_NAMED, Audit, GroupReport, group_rows
from workbench.core.table import ColumnSpec, Table

_LEAST_OUTCOMES, _FEW_ROWS = 30, 100
_MOST_PERIODS = 26


@dataclass(frozen=True, eq=False)
class Outcomes:
    rows: int
    figures: Summary
    per: Per | None
    periods: dict[str, tuple[int, Summary]]  # by first day
    subgroups: tuple[tuple[Crossing, GroupReport], ...]
    finding: Finding


@dataclass(frozen=True, eq=False)
class Monitoring:
    scorer: Scorer
    reference: Reference
    name: str
    rows: int
    score: Drift
    features: tuple[Drift, ...]  # the greatest effect first
    decided: tuple[float, ...]
    outcomes: Outcomes | None
    notes: tuple[str, ...]
    has_outcomes: bool  # even if they are too few to judge
    until: str = ""  # the latest of the rows' dates
    checks: tuple[Check, ...] = ()  # this one among the earlier ones

    @property
    def drifted(self) -> list[str]:
        """The score if it has drifted, and the columns whose drift moves it."""
        columns = [each.name for each in self.features if each.moves_score]
        return [self.score.name, *columns] if self.score.verdict == "drifted" else columns

    @property
    def is_alarming(self) -> bool:
        return bool(self.drifted) or self.finding[0] in ("recalibrate", "retrain")

    @cached_property
    def finding(self) -> Finding:
        drift = self._drift_sentences()
        if self.outcomes:
            verdict, reason = self.outcomes.finding
            return verdict, f"{reason} {drift}"
        lack = "too few outcomes" if self.has_outcomes else "no outcomes"
        reason = f"{drift} With {lack}, how well the model still does could not be checked."
        if self.drifted:
            return "retrain", reason
        return "cannot tell" if self.has_outcomes or self.rows < _FEW_ROWS else "holding", reason

    def _drift_sentences(self) -> str:
        weighty = [each.name for each in self.features if each.moves_score]
        slight = [each.name for each in self.features if each.verdict == "drifted" and not each.moves_score]
        sentences = []
        if self.score.verdict == "drifted":
            sentences.append("The model’s score has drifted.")
        if weighty:
            sentences.append(f"There is drift in {_listed(weighty)}, which moves the score.")
        if slight:
            sentences.append(f"The drift in {_listed(slight)} has little effect on the score by itself.")
        return " ".join(sentences) or "No drift was found in the features or the score."


def _listed(names: list[str]) -> str:
    named = ", ".join(f"“{name}”" for name in names[:4])
    return f"{named} and {len(names) - 4:,} more" if len(names) > 4 else named


def monitored_specs(scorer: Scorer, reference: Reference) -> list[ColumnSpec]:
    return list({spec.name: spec for spec in (*scorer.specs, *reference.specs)}.values())


def monitor(scorer: Scorer, reference: Reference, table: Table, progress: Progress) -> Monitoring:
    """`table` is read with the `monitored_specs`."""
    own, tests = scorer.probabilities(table, progress), len(reference.features) + 1
    probabilities, rule = scorer.rule.restate(own), scorer.rule.for_restated()
    known = {spec.name: set(spec.levels) for spec in scorer.specs}
    drifts = [measure_drift(profile, table[profile.name], known[profile.name], tests) for profile in reference.features]
    drifts = with_effects(scorer, reference.features, drifts, table, progress)
    drifts.sort(key=lambda each: (each.verdict == "stable", -(each.effect or 0), -each.psi))
    score = measure_drift(reference.score, score_column(probabilities if reference.is_restated else own), (), tests)
    if scorer.holds_rows and not scorer.is_final and not any_moved(drifts):
        score = replace(score, verdict="stable")  # it was compared with the folds' models, whose scales differ
    assignment = apply_rule(rule, probabilities, scorer.dates(table), entities_of(table), tie_keys(table))
    decided = tuple((np.bincount(assignment.decisions, minlength=len(reference.decided)) / len(table)).tolist())
    notes = [] if scorer.is_final else [NOT_FINAL]
    notes += assignment.notes
    if len(table) < _FEW_ROWS:
        notes.append("With so few rows, only a very large drift can be told from chance.")
    if faults := sum(row.is_fault for row in table.skipped):
        notes.append(f"Left out: {formats.counted(faults, 'line')} with too many or too few fields.")
    has_outcomes = scorer.target.column in table and not table[scorer.target.column].missing.all()
    truth = _truth(scorer.target, table, notes) if has_outcomes else None
    outcomes = None if truth is None else _outcomes(scorer, reference, table, truth, probabilities, progress)
    dates = dates_of(table)
    until = "" if dates is None or np.isnan(dates).all() else date_text(np.floor(np.nanmax(dates)))
    return Monitoring(
        scorer,
        reference,
        table.name,
        len(table),
        score,
        tuple(drifts),
        decided,
        outcomes,
        tuple(notes),
        has_outcomes,
        until,
    )


def _truth(target: Target, table: Table, notes: list[str]) -> Ints | None:
    column = table[target.column]
    truth = target.truth(column)
    known, strange = truth[truth >= 0], np.unique(column.values[(truth < 0) & ~column.missing])
    if len(strange):
        named = ", ".join(f"“{column.levels[code]}”" for code in strange[:5])
        if not len(known):
            expected = ", ".join(f"“{value}”" for value in list(chain(*target.members))[:10])
            raise InputError(f"“{target.column}” holds {named}, but the model knows {expected}. Recode the outcomes.")
        notes.append(f"Outcomes that the model does not know are left out of its performance: {named}.")
    if len(known) < _LEAST_OUTCOMES or known.min() == known.max():
        notes.append(f"Performance needs {_LEAST_OUTCOMES} or more outcomes, of two classes or more.")
        return None
    return truth


def _outcomes(
    scorer: Scorer, reference: Reference, whole: Table, truth: Ints, probabilities: Floats, progress: Progress
) -> Outcomes:
    rows = np.flatnonzero(truth >= 0)
    table, dates = whole.take(rows), dates_of(whole)
    share = (
        coverage(whole, rows[~np.isnan(dates[rows])]) if dates is not None and np.isfinite(dates[rows]).any() else 1.0
    )
    scored = Scored(truth[rows], probabilities[rows], entities_of(table), dates_of(table), scorer.is_probability, share)
    scored, rule = replace(scored, tie_keys=tie_keys(table)), scorer.rule.for_restated()
    decision, subgroups = judge(scored, rule), []
    for crossing in reference.subgroups:
        progress.check()
        if all(name in table for name in crossing.columns):
            columns = [crossing.bands[n](table[n]) if n in crossing.bands else table[n] for n in crossing.columns]
            audit = Audit(scored, group_rows(columns, LEAST_NAMED, scored.entities))
            subgroups.append((crossing, audit.report(decision)))
    per, periods = _by_period(scored, rule, progress)
    figures = measured(scored, rule)
    finding = judge_outcomes(scored, figures, reference.pooled or reference.figures, scorer.target.classes)
    return Outcomes(len(rows), figures, per, periods, tuple(subgroups), finding)


def _by_period(scored: Scored, rule: Rule, progress: Progress) -> tuple[Per | None, dict[str, tuple[int, Summary]]]:
    """By week or by month, and never more finely than the capacity. Only the latest are kept."""
    if scored.time is None or np.isnan(scored.time).all():
        return None, {}
    capacity, span = rule.policy.capacity, np.nanmax(scored.time) - np.nanmin(scored.time)
    per: Per = "month" if span > 120 else "week"
    if capacity and capacity.per in ("week", "month"):
        per = capacity.per
    firsts, periods = period_bounds(scored.time, per)[0], {}
    for first in np.unique(firsts[~np.isnan(firsts)])[-_MOST_PERIODS:]:
        progress.check()
        part = scored.take(np.flatnonzero(firsts == first))
        periods[date_text(first)] = len(part), measured(part, rule)
    return per, periods
