"""Cost and the number caught as figures of the leaderboard."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from tests.support import synthetic, table_of
from workbench.core.decision import Capacity, Costs, Goal, Policy, decide, decision_metrics, uncertainty
from workbench.core.evaluation import Scored, compare
from workbench.core.study import Plan, board_sentences, decision_board, select, train

COSTS, TOP = Costs(fp=1, fn=4), Capacity(100, "cases", 1000)


def binary(truth, score, **more):
    return Scored(truth.astype(int), np.column_stack((1 - score, score)), **more)


def two_models(seed, rows=2000):
    random = np.random.default_rng(seed)
    logit = random.normal(-1.5, 1.5, rows)
    truth = random.random(rows) < expit(logit)
    return binary(truth, expit(logit)), binary(truth, expit(logit + random.normal(0, 1, rows)))


def test_the_figures_are_those_of_counting_by_hand():
    scored, _ = two_models(0)
    flagged = scored.score >= 0.2
    cost = (flagged & ~scored.outcome).sum() + 4 * (~flagged & scored.outcome).sum()
    assert decision_metrics(Policy(Goal.COST, costs=COSTS))["cost"].compute(scored) == cost
    caught = scored.outcome[np.argsort(-scored.score)[:200]].sum()
    assert decision_metrics(Policy(threshold=0.99, capacity=TOP))["caught"].compute(scored) == caught
    assert not decision_metrics(Policy())


@pytest.mark.parametrize("more", [{}, {"capacity": TOP}, {"prevalence": 0.05}, {"volume": 50_000}])
def test_the_cost_and_its_interval_are_the_decide_pages(more):
    scored, policy = replace(two_models(1)[0], entities=np.arange(2000) // 4), Policy(Goal.COST, costs=COSTS, **more)
    decision = decide(scored, policy)
    value, interval = decision_metrics(policy)["cost"].measure(scored)
    assert value == pytest.approx(decision.cost)
    assert interval == pytest.approx(uncertainty(scored, decision).intervals["cost"])


def test_several_classes_are_priced_by_their_table():
    random, table = np.random.default_rng(0), ((0, 1, 2), (5, 0, 1), (9, 3, 0))
    scored = Scored(random.integers(0, 3, 300), random.dirichlet((1, 1, 1), 300))
    decided = (scored.probabilities @ table).argmin(axis=1)
    metric = decision_metrics(Policy(class_costs=table))["cost"]
    assert metric.compute(scored) == np.array(table)[scored.truth, decided].sum()
    assert metric.compute(two_models(0)[0]) is None


@pytest.mark.parametrize("key", ["cost", "caught"])
def test_the_paired_interval_covers_the_true_difference(key):
    policy = Policy(Goal.COST, costs=COSTS, capacity=TOP)
    gaps = [compare(*two_models(seed), decision_metrics(policy)[key]) for seed in range(150)]
    truth = np.mean([each.difference for each in gaps])
    assert 0.9 <= np.mean([each.interval[0] <= truth <= each.interval[1] for each in gaps]) <= 0.995


def test_the_simpler_model_stays_until_another_clearly_catches_more():
    good, noisy = two_models(2, 8000)
    nudged = binary(good.truth, np.clip(good.score + 0.002 * good.truth, 0, 1))
    metric = decision_metrics(Policy(Goal.CAPACITY, capacity=TOP))["caught"]
    assert select({"logistic": noisy, "svm": good}, metric) == "svm"
    nearly = binary(good.truth, np.where(np.arange(8000) < 2000, nudged.score, good.score))
    assert metric.compute(nearly) >= metric.compute(good)
    assert select({"logistic": good, "svm": nearly}, metric) == "logistic"


def test_judging_by_the_decision_refits_nothing_and_can_change_the_winner():
    table, policy = table_of(synthetic(500)), Policy(Goal.CAPACITY, capacity=TOP)
    study = train(table, Plan(models=("logistic", "lda")))
    # The other model now ranks perfectly, with probabilities too timid for log loss.
    timid = binary(study.scored("lda").truth, 0.5 + 0.01 * study.scored("lda").truth)
    timid = replace(study.scored("lda"), probabilities=timid.probabilities)
    results = tuple(replace(each, scored=timid) if each.name == "lda" else each for each in study.results)
    study = train(table, study.plan, previous=replace(study, results=results))
    assert study.leader == "logistic"
    (sentence,) = board_sentences(study, policy, decision_board(study, policy))
    assert sentence.startswith("By number caught, Linear discriminant would win, with 40 against")

    again = train(table, replace(study.plan, metric="caught", terms=policy), previous=study)
    assert again["lda"] is study["lda"]
    assert (again.leader, again.ranked[0].name, again.ranked[-1].kind) == ("lda", "lda", "baseline")
    assert "number caught" in again.selection
    assert not board_sentences(again, policy, decision_board(again, policy))
    wider = replace(policy, capacity=replace(TOP, slots=200))
    assert "before the rule was last changed" in board_sentences(again, wider, decision_board(again, wider))[0]
