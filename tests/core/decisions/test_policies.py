"""Every policy against brute force over every distinct score, with ties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from sklearn import metrics as oracle

from workbench.core.base import InputError
from workbench.core.decision import (
    Capacity,
    Costs,
    Goal,
    Policy,
    apply_rule,
    decide,
    decisions,
    judge,
    rows_in_cell,
    uncertainty,
)
from workbench.core.evaluation import RATES

MONDAY = 18_995
cases = st.lists(st.tuples(st.booleans(), st.integers(0, 10), st.integers(0, 3)), min_size=2, max_size=40).filter(
    lambda rows: len({row[0] for row in rows}) == 2
)
limits = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"capacity": st.builds(Capacity, st.integers(1, 6), st.just("week"))}),
    st.fixed_dictionaries({"prevalence": st.sampled_from([0.03, 0.5])}),
)
prices = st.builds(
    Costs, *(st.integers(*ends) for ends in ((0, 9), (0, 30), (-5, 2), (-2, 0), (0, 3))), st.sampled_from([0.3, 1])
)


def _build(scored_from, rows, **more):
    truth, tenths, week = np.array(rows).T
    return scored_from(truth, tenths / 10, time=MONDAY + 7.0 * week, **more)


def _flags(scored, threshold, policy):
    """Which cases have a slot is tested with the capacity."""
    in_reach = decisions(scored, decide(scored, replace(policy, goal=Goal.CAPACITY)).rule) if policy.capacity else 1
    return (_restated(scored, policy) >= threshold) & np.asarray(in_reach, bool)


def _restated(scored, policy):
    return decide(scored, replace(policy, goal=Goal.THRESHOLD, threshold=0)).rule.restated(scored.score)


def _figures(scored, flags, policy):
    share, supposed = scored.outcome.mean(), policy.prevalence
    weights = np.where(scored.outcome, supposed / share, (1 - supposed) / (1 - share)) if supposed else None
    tn, fp, fn, tp = np.bincount(2 * scored.outcome + flags, weights, 4)
    costs = policy.costs or Costs()
    caught = costs.success * costs.tp + (1 - costs.success) * costs.fn
    return {
        "recall": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "precision": tp / (tp + fp) if flags.any() else -1,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "youden": tp / (tp + fn) - fp / (tn + fp),
        "cost": tn * costs.tn + fp * costs.fp + fn * costs.fn + tp * caught + (tp + fp) * costs.intervention,
        "flagged": flags.sum(),
    }


def _chosen_and_all(scored, policy):
    decision = decide(scored, policy)
    flags = _flags(scored, decision.rule.threshold, policy)
    assert decision.confusion.ravel().tolist() == np.bincount(2 * scored.outcome + flags, minlength=4).tolist()
    assert decisions(scored, decision.rule).tolist() == flags.tolist()
    everything = [_flags(scored, threshold, policy) for threshold in (*np.unique(_restated(scored, policy)), np.inf)]
    return decision, _figures(scored, flags, policy), [_figures(scored, each, policy) for each in everything]


@given(cases, limits, st.integers(0, 10))
def test_a_threshold_flags_the_scores_at_or_above_it(scored_from, rows, limit, tenths):
    decision, own, _ = _chosen_and_all(_build(scored_from, rows), Policy(threshold=tenths / 10, **limit))
    assert decision.rule.threshold == tenths / 10
    assert decision.rates["f1"] == pytest.approx(own["f1"])


@pytest.mark.parametrize("goal", [Goal.F1, Goal.YOUDEN])
@given(cases, limits)
def test_the_best_f1_and_youden(scored_from, goal, rows, limit):
    _, own, others = _chosen_and_all(_build(scored_from, rows), Policy(goal, **limit))
    best = max(other[goal] for other in others)
    assert own[goal] == pytest.approx(best)
    assert own["flagged"] == min(other["flagged"] for other in others if other[goal] > best - 1e-9)


@pytest.mark.parametrize("goal", [Goal.RECALL, Goal.PRECISION, Goal.SPECIFICITY])
@given(cases, limits, st.sampled_from([0.1, 0.5, 0.6, 0.75, 1]))
def test_a_floor_is_met_or_the_nearest_is_shown(scored_from, goal, rows, limit, floor):
    decision, own, others = _chosen_and_all(
        _build(scored_from, rows), Policy(goal, floor=floor, confidence=None, **limit)
    )
    meeting = [other for other in others if other[goal] >= floor - 1e-12]
    assert ("floor_unmet" in [notice.code for notice in decision.messages]) == (not meeting)
    if not meeting:
        assert own[goal] == pytest.approx(max(other[goal] for other in others))
    elif goal == Goal.RECALL:
        assert own == min(meeting, key=lambda other: other["flagged"])
    else:
        assert own == max(meeting, key=lambda other: (round(other["recall"], 9), -other["flagged"]))


@given(cases, limits, prices)
def test_a_score_is_cut_where_it_cost_least(scored_from, rows, limit, costs):
    scored = _build(scored_from, rows, is_probability=False)
    decision, own, others = _chosen_and_all(scored, Policy(Goal.COST, costs=costs, **limit))
    assert decision.cost == pytest.approx(own["cost"]) == min(other["cost"] for other in others)


@given(cases, limits, prices)
def test_the_lowest_observed_cost_is_shown_beside_the_implied_threshold(scored_from, rows, limit, costs):
    scored = _build(scored_from, rows)
    decision, own, others = _chosen_and_all(scored, Policy(Goal.COST, costs=costs, **limit))
    assert decision.cost == pytest.approx(own["cost"])
    if cheapest := uncertainty(scored, decision).cheapest:
        assert cheapest.cost == pytest.approx(min(other["cost"] for other in others))
        assert cheapest.low <= cheapest.threshold <= cheapest.high
        at_cheapest = decide(scored, replace(decision.policy, goal=Goal.THRESHOLD, threshold=cheapest.threshold))
        assert at_cheapest.cost == pytest.approx(cheapest.cost)


def test_costs_worked_by_hand(scored_from):
    decision = decide(scored_from([0, 1, 1], [0.19, 0.2, 0.35]), Policy(Goal.COST, costs=Costs(fp=20, fn=80)))
    assert decision.rule.threshold == 0.2
    assert decision.counts.cells == (1, 0, 0, 2)
    assert Costs(fp=0, fn=1000, intervention=50, success=0.25).threshold == pytest.approx(50 / 250)


def test_a_supposed_prevalence_matches_a_sample_with_that_prevalence(simulate, scored_from):
    scored = simulate(2000)
    diluted = scored.take(np.concatenate([np.arange(2000), *[np.flatnonzero(~scored.outcome)] * 3]))
    policy = Policy(threshold=0.2, costs=Costs(1, 5), volume=1000)
    # Four times the negatives quarter the odds.
    right = scored_from(diluted.truth, diluted.score / (diluted.score + 4 * (1 - diluted.score)))
    supposed, real = decide(scored, replace(policy, prevalence=diluted.outcome.mean())), decide(right, policy)
    assert supposed.rates == pytest.approx(real.rates)
    assert supposed.cost == pytest.approx(real.cost)
    assert supposed.rule.restate(diluted.probabilities) == pytest.approx(right.probabilities)


@pytest.mark.parametrize("policy", [Policy(), Policy(Goal.F1), Policy(Goal.COST, costs=Costs(1, 9))])
def test_a_restated_probability_reaches_the_threshold_just_when_it_is_flagged(simulate, policy):
    scored = simulate(3000)
    rule = decide(scored, replace(policy, prevalence=0.013)).rule
    flags = rule.restate(scored.probabilities)[:, 1] >= rule.threshold
    assert flags.any() and flags.tolist() == apply_rule(rule, scored.probabilities).decisions.tolist()
    assert policy.costs is None or rule.threshold == 0.1


@pytest.mark.parametrize(("shrink", "prevalence"), [(3, None), (1, 0.01)])
def test_with_no_aim_a_rare_class_gets_as_many_flags_as_it_has_cases(simulate, scored_from, shrink, prevalence):
    true = simulate(5000)
    scored = scored_from(true.truth, true.score / shrink)
    decision = decide(scored, Policy(prevalence=prevalence))
    assert decision.rates["selection_rate"] == pytest.approx(prevalence or true.truth.mean(), abs=1 / 5000)
    assert [notice.code for notice in decision.messages] == ["automatic_threshold"]
    assert decide(scored, Policy(threshold=0.5, prevalence=prevalence)).threshold == 0.5


@pytest.mark.parametrize(("caught", "threshold"), [(2, 0.5), (1, 0.3)])
def test_even_odds_stay_while_they_catch_a_tenth(scored_from, caught, threshold):
    scored = scored_from(np.arange(100) < 20, np.repeat([0.6, 0.3, 0.1], [caught, 22 - caught, 78]))
    assert decide(scored, Policy()).threshold == threshold


def test_with_no_aim_a_score_is_cut_on_its_own_scale(scored_from):
    assert decide(scored_from([0, 0, 1, 0, 1], [10, 20, 30, 40, 50], is_probability=False), Policy()).threshold == 40


@pytest.mark.parametrize("goal", [Goal.RECALL, Goal.PRECISION, Goal.SPECIFICITY])
def test_a_floor_is_the_best_whose_exact_lower_bound_meets_it(simulate, goal):
    scored, floor = simulate(600), 0.25 if goal == Goal.PRECISION else 0.8

    def bound(counts):
        hits, cases = int(counts.weigh(RATES[goal].part)), int(counts.weigh(RATES[goal].whole))
        return beta.ppf(0.1, hits, cases - hits + 1)

    others = [decide(scored, Policy(threshold=score)).counts for score in scored.score[scored.outcome]]
    meeting = [counts for counts in others if bound(counts) >= floor]
    decision = decide(scored, Policy(goal, floor=floor))
    assert decision.counts == (min if goal == Goal.RECALL else max)(meeting, key=lambda counts: counts.tp)
    assert decision.assurance >= 0.9 and not decision.messages


def test_too_few_cases_for_a_floor_say_how_sure_it_is(scored_from):
    decision = decide(scored_from(np.arange(50) % 5 == 0, np.linspace(0.01, 0.99, 50)), Policy(Goal.RECALL, floor=0.9))
    assert (decision.rates["recall"], decision.assurance) == (1, pytest.approx(1 - 0.9**10))
    assert [notice.code for notice in decision.messages] == ["floor_unsure"]


def test_copies_of_a_case_make_a_floor_no_surer(simulate):
    scored, policy = replace(simulate(1000), entities=np.arange(1000)), Policy(Goal.RECALL)
    copied = scored.take(np.tile(np.arange(1000), 5))
    assert decide(copied, policy).threshold == decide(scored, policy).threshold


def test_rows_that_are_part_of_each_week_get_that_part_of_the_slots(simulate):
    scored = replace(simulate(7000, days=140), coverage=0.8)
    assert set(decide(scored, Policy(Goal.CAPACITY, capacity=Capacity(50))).usage.flagged) == {40}


def test_months_follow_the_calendar_and_an_undated_case_gets_no_slot(scored_from):
    days = np.array(["2024-01-01", "2024-01-31", "2024-02-01", "2024-02-29"], "datetime64[D]").astype(float)
    scored = scored_from([0, 1, 1, 0, 1], [0.1, 0.2, 0.4, 0.3, 0.9], time=np.append(days, np.nan))
    decision = decide(scored, Policy(Goal.CAPACITY, capacity=Capacity(1, "month")))
    assert decisions(scored, decision.rule).tolist() == [0, 1, 1, 0, 0]
    assert [notice.code for notice in decision.messages] == ["undated_cases"]


def test_one_more_slot_is_worth_what_the_next_case_would_save(scored_from):
    scored = scored_from([1, 0, 1], [0.9, 0.5, 0.1], time=np.full(3, float(MONDAY)))
    usage = decide(scored, Policy(Goal.COST, costs=Costs(20, 80), capacity=Capacity(1, "day"))).usage
    assert (usage.binding, usage.slot_worth) == (1, 0.5 * 80 - 0.5 * 20)


def test_a_capacity_per_week_needs_dates(simulate):
    with pytest.raises(InputError, match="date column"):
        decide(simulate(50), Policy(Goal.CAPACITY, capacity=Capacity(5)))


def test_judging_tunes_nothing(simulate):
    rule = decide(simulate(500), Policy(Goal.F1)).rule
    later = simulate(500, seed=1)
    assert judge(later, rule).counts.flagged == (later.score >= rule.threshold).sum()


def test_a_cell_lists_its_rows_surest_first(scored_from):
    scored = scored_from([1, 1, 1, 1, 0], [0.3, 0.6, 0.1, 0.9, 0.7])
    rule = decide(scored, Policy(threshold=0.5)).rule
    assert rows_in_cell(scored, rule, 1, 1).tolist() == [3, 1]
    assert rows_in_cell(scored, rule, 1, 0).tolist() == [2, 0]


def test_several_classes_take_the_least_expected_cost(several):
    scored, table = several(300), ((0, 1, 4), (10, 0, 1), (2, 1, 0))
    expected = [min(range(3), key=lambda d: sum(p[t] * table[t][d] for t in range(3))) for p in scored.probabilities]
    decision = decide(scored, Policy(class_costs=table))
    assert decision.confusion.tolist() == oracle.confusion_matrix(scored.truth, expected).tolist()
    assert decision.cost == sum(table[truth][decided] for truth, decided in zip(scored.truth, expected, strict=True))
    means = oracle.precision_recall_fscore_support(scored.truth, expected, average="macro")[:3]
    assert [decision.rates[key] for key in ("precision", "recall", "f1")] == pytest.approx(means)


def test_a_class_that_is_never_decided_is_left_out_of_the_mean_precision(several):
    scored = several(300)
    decision = decide(scored, Policy(class_costs=((0, 1, 99), (1, 0, 99), (1, 1, 99))))
    decided = decisions(scored, decision.rule)
    assert decision.class_counts[2].rate("precision") is None
    expected = oracle.precision_score(scored.truth, decided, average="macro", zero_division=np.nan)
    assert decision.rates["precision"] == pytest.approx(expected)
