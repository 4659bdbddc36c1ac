"""By simulation, 95% intervals hold the truth 92 to 98% of the time."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.decision import Capacity, Costs, Goal, Policy, Rule, decide, judge, uncertainty
from workbench.core.evaluation import METRICS, compare, summarise
from workbench.core.subgroups import Audit, Grouping

SAMPLES, ROWS, POPULATION = 500, 2000, 1_000_000
PRICED = Policy(threshold=0.15, costs=Costs(1, 6), volume=1000)
POLICIES = {
    "threshold": PRICED,
    "supposed": replace(PRICED, prevalence=0.03),
    "capacity": replace(PRICED, goal=Goal.CAPACITY, capacity=Capacity(1, "cases", 5)),
}
FIXED_BY_THE_POLICY = {("capacity", "selection_rate"), ("supposed", "prevalence")}


def _decision_figures(scored, policy):
    """An interval is for a fixed rule, so a supposed prevalence shifts the odds alike in every sample."""
    decision = judge(scored, Rule(policy, policy.threshold, 0.3)) if policy.prevalence else decide(scored, policy)
    values, intervals = decision.rates | {"cost": decision.cost}, uncertainty(scored, decision).intervals
    return {key: (value, intervals[key]) for key, value in values.items()}


def _figures(scored):
    summary = summarise(scored)
    figures = {("model", key): (value, summary.intervals[key]) for key, value in summary.values.items()}
    del figures["model", "calibration_error"]  # its true value is 0, the end of its range
    for name, policy in POLICIES.items():
        figures |= {(name, key): pair for key, pair in _decision_figures(scored, policy).items()}
    coarse = replace(scored, probabilities=scored.probabilities.round(1).clip(0.02, 0.98))
    for key in ("roc_auc", "log_loss"):
        comparison = compare(coarse, scored, METRICS[key])
        figures["paired", key] = comparison.difference, comparison.interval
    halves = Grouping(("half",), ("first", "second"), (np.arange(len(scored)) >= 0.6 * len(scored)).astype(int))
    report = Audit(scored, halves).report(decide(scored, PRICED))
    group = report.groups[1]
    for key in report.keys:
        figures["group", key], figures["gap", key] = (group.values[key], group.intervals[key]), report.gap(group, key)
    return {key: pair for key, pair in figures.items() if key not in FIXED_BY_THE_POLICY}


def _alike(scored):
    """Rows that share their luck, but not a slot."""
    return replace(scored, entities=None, units=scored.entities)


def _outside_the_range(truth, samples):
    held = defaultdict(list)
    for figures in samples:
        for key, (_, (low, high)) in figures.items():
            held[key].append(low <= truth[key][0] <= high)
    return {key: np.mean(hits) for key, hits in held.items() if not 0.92 <= np.mean(hits) <= 0.98}


@pytest.fixture(scope="module")
def truth(simulate):
    return _figures(simulate(POPULATION, seed=SAMPLES))


@pytest.mark.parametrize("visits", [1, 4])
def test_intervals_cover(simulate, truth, visits):
    assert _outside_the_range(truth, (_figures(_alike(simulate(ROWS, seed, visits))) for seed in range(SAMPLES))) == {}


def test_intervals_that_ignore_the_entities_do_not(simulate, truth):
    samples = (_decision_figures(replace(simulate(ROWS, seed, 4), entities=None), PRICED) for seed in range(200))
    named = ({("threshold", "recall"): figures["recall"]} for figures in samples)
    assert _outside_the_range(truth, named)["threshold", "recall"] < 0.9


def test_intervals_cover_under_a_weekly_capacity(simulate):
    policy = replace(PRICED, goal=Goal.CAPACITY, capacity=Capacity(40))
    truth = _decision_figures(simulate(200 * 2000, seed=SAMPLES, days=7 * 2000), policy)
    samples = (_decision_figures(_alike(simulate(ROWS, seed, 4, days=70)), policy) for seed in range(SAMPLES))
    assert (
        _outside_the_range(truth, ({key: each[key] for key in ("recall", "precision", "cost")} for each in samples))
        == {}
    )


def test_intervals_cover_where_a_person_takes_one_slot(simulate):
    policy = replace(PRICED, goal=Goal.CAPACITY, capacity=Capacity(1, "cases", 10))
    truth = _decision_figures(simulate(POPULATION // 2, SAMPLES, 2), policy)
    samples = (_decision_figures(simulate(ROWS, seed, 2), policy) for seed in range(SAMPLES))
    named = ({key: each[key] for key in ("recall", "precision", "cost")} for each in samples)
    assert _outside_the_range(truth, named) == {}


def test_intervals_cover_with_several_classes(several):
    policy = Policy(class_costs=((0, 1, 4), (3, 0, 1), (2, 1, 0)), volume=1000)
    truth = _decision_figures(several(POPULATION // 2, seed=SAMPLES), policy)
    assert (
        _outside_the_range(truth, (_decision_figures(several(600, seed=seed), policy) for seed in range(SAMPLES))) == {}
    )
