"""A later file against the reference: drift, and where it has outcomes, performance."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal

import numpy as np

from workbench.core import formats
from workbench.core.apply.drift import Drift, measure_drift
from workbench.core.apply.reference import Crossing, Reference, measured, score_column
from workbench.core.apply.scorer import NOT_FINAL, Scorer
from workbench.core.arrays import Floats, Ints
from workbench.core.data.table import ColumnSpec, Table
from workbench.core.decision.assign import apply_rule
from workbench.core.decision.decide import judge
from workbench.core.errors import InputError
from workbench.core.evaluation.intervals import Interval, difference
from workbench.core.evaluation.periods import Per, date_text, period_bounds
from workbench.core.evaluation.scored import Scored
from workbench.core.evaluation.summary import FIGURES, Summary
from workbench.core.progress import Progress
from workbench.core.study.classes import Target
from workbench.core.study.sealing import coverage, dates_of, entities_of
from workbench.core.subgroups.audit import Audit, GroupReport
from workbench.core.subgroups.grouping import LEAST_NAMED, group_rows

type Verdict = Literal["holding", "recalibrate", "retrain"]

# What is tolerated, beyond what chance explains.
_AUC_DROP, _INTERCEPT, _SLOPE = 0.02, 0.15, (0.85, 1.18)
_LEAST_OUTCOMES, _FEW_ROWS = 30, 100
_MOST_PERIODS = 26


@dataclass(frozen=True, eq=False)
class Outcomes:
    rows: int
    figures: Summary
    per: Per | None
    periods: dict[str, tuple[int, Summary]]  # by first day
    subgroups: tuple[tuple[Crossing, GroupReport], ...]


@dataclass(frozen=True, eq=False)
class Monitoring:
    scorer: Scorer
    reference: Reference
    name: str
    rows: int
    score: Drift
    features: tuple[Drift, ...]  # the worst first
    decided: tuple[float, ...]
    outcomes: Outcomes | None
    notes: tuple[str, ...]

    @property
    def drifted(self) -> list[str]:
        return [each.name for each in (self.score, *self.features) if each.verdict == "drifted"]

    @property
    def is_alarming(self) -> bool:
        return bool(self.drifted) or self.finding[0] != "holding"

    @cached_property
    def finding(self) -> tuple[Verdict, str]:
        names = [f"“{each.name}”" for each in self.features if each.verdict == "drifted"]
        moved = ["the model’s score"] * (self.score.verdict == "drifted") + names[:4]
        moved += [f"{len(names) - 4} more"] * (len(names) > 4)
        drift = (
            f"There is drift in {', '.join(moved)}." if moved else "Neither the features nor the score have drifted."
        )
        if self.outcomes is None:
            verdict: Verdict = "retrain" if moved else "holding"
            return verdict, f"{drift} With no outcomes, how well the model still does could not be checked."
        now, then = self.outcomes.figures, self.reference.figures
        if (change := _change(now, then, "roc_auc")) and change[1] < -_AUC_DROP:
            fall = " to ".join(formats.figure(each.values["roc_auc"]) for each in (then, now))
            return "retrain", f"The model ranks cases clearly worse: ROC AUC fell from {fall}. {drift}"
        for key, (low, high) in (("calibration_intercept", (-_INTERCEPT, _INTERCEPT)), ("calibration_slope", _SLOPE)):
            bounds, change = now.intervals[key], _change(now, then, key)
            if bounds and change and (bounds[0] > high or bounds[1] < low) and change[0] * change[1] > 0:
                figure = f"{FIGURES[key][0].lower()} is {formats.with_interval(now.values[key], bounds)}"
                return "recalibrate", f"The ranking holds, but the probabilities are off: the {figure}. {drift}"
        return "holding", f"Neither discrimination nor calibration is clearly worse than before. {drift}"


def _change(now: Summary, then: Summary, key: str) -> Interval | None:
    new, new_bounds, old, old_bounds = now.values[key], now.intervals[key], then.values[key], then.intervals[key]
    return (
        difference(new, new_bounds, old, old_bounds)
        if new is not None and old is not None and new_bounds and old_bounds
        else None
    )


def monitored_specs(scorer: Scorer, reference: Reference) -> list[ColumnSpec]:
    return list({spec.name: spec for spec in (*scorer.specs, *reference.specs)}.values())


def monitor(scorer: Scorer, reference: Reference, table: Table, progress: Progress) -> Monitoring:
    """`table` is read with the `monitored_specs`."""
    probabilities, tests = scorer.probabilities(table, progress), len(reference.features) + 1
    known = {spec.name: set(spec.levels) for spec in scorer.specs}
    drifts = [measure_drift(profile, table[profile.name], known[profile.name], tests) for profile in reference.features]
    drifts.sort(key=lambda each: (each.verdict == "stable", -each.psi))
    score = measure_drift(reference.score, score_column(probabilities), (), tests)
    decisions = apply_rule(scorer.rule, probabilities, scorer.dates(table)).decisions
    decided = tuple((np.bincount(decisions, minlength=len(reference.decided)) / len(table)).tolist())
    notes = [NOT_FINAL] * (not scorer.is_final)
    notes += ["With so few rows, only a very large drift can be told from chance."] * (len(table) < _FEW_ROWS)
    if faults := sum(row.is_fault for row in table.skipped):
        notes.append(f"Left out: {formats.counted(faults, 'line')} with too many or too few fields.")
    truth = _truth(scorer.target, table, notes)
    outcomes = None if truth is None else _outcomes(scorer, reference, table, truth, probabilities, progress)
    return Monitoring(scorer, reference, table.name, len(table), score, tuple(drifts), decided, outcomes, tuple(notes))


def _truth(target: Target, table: Table, notes: list[str]) -> Ints | None:
    if target.column not in table or (column := table[target.column]).missing.all():
        return None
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
    decision, subgroups = judge(scored, scorer.rule), []
    for crossing in reference.subgroups:
        progress.check()
        if all(name in table for name in crossing.columns):
            columns = [crossing.bands[n](table[n]) if n in crossing.bands else table[n] for n in crossing.columns]
            audit = Audit(scored, group_rows(columns, LEAST_NAMED, scored.entities))
            subgroups.append((crossing, audit.report(decision)))
    per, periods = _by_period(scored, scorer, progress)
    return Outcomes(len(rows), measured(scored, scorer.rule), per, periods, tuple(subgroups))


def _by_period(scored: Scored, scorer: Scorer, progress: Progress) -> tuple[Per | None, dict[str, tuple[int, Summary]]]:
    """By week or by month, and never more finely than the capacity. Only the latest are kept."""
    if scored.time is None or np.isnan(scored.time).all():
        return None, {}
    capacity, span = scorer.rule.policy.capacity, np.nanmax(scored.time) - np.nanmin(scored.time)
    per: Per = "month" if span > 120 else "week"
    if capacity and capacity.per in ("week", "month"):
        per = capacity.per
    firsts, periods = period_bounds(scored.time, per)[0], {}
    for first in np.unique(firsts[~np.isnan(firsts)])[-_MOST_PERIODS:]:
        progress.check()
        part = scored.take(np.flatnonzero(firsts == first))
        periods[date_text(first)] = len(part), measured(part, scorer.rule)
    return per, periods
