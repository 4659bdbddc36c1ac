"""The sentences, tables and charts of a decision, and its options on the command line."""

import json
from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pytest

from workbench.cli.policy import add_policy_arguments
from workbench.command import option_words
from workbench.core.base import InputError
from workbench.core.decision import (
    Capacity,
    Costs,
    Goal,
    Policy,
    Scenario,
    class_grid,
    curves,
    decide,
    decision_json,
    headline,
    plots,
    scenario_grid,
    uncertainty,
    with_figures,
    wording,
)
from workbench.core.evaluation import Series
from workbench.core.presentation.charts import Bars, Line, Points, Rule, to_svg
from workbench.core.workflow import PolicyRequest, policy_entries

CLASSES = ("stayed home", "readmitted")
CHEAPEST = Policy(Goal.COST, costs=Costs(20, 80))
POLICIES = [
    Policy(),
    Policy(threshold=1),
    Policy(threshold=0.5),
    Policy(Goal.RECALL, confidence=None),
    Policy(Goal.SPECIFICITY, confidence=0.99, prevalence=0.5),
    Policy(threshold=0, costs=Costs(0, 0)),
    CHEAPEST,
    replace(CHEAPEST, prevalence=0.03, volume=5000),
    replace(CHEAPEST, capacity=Capacity(5)),
    Policy(Goal.COST, costs=Costs(5, 10, -2, -1, 30, 0.5)),
    Policy(Goal.CAPACITY, capacity=Capacity(1, "cases", 10_000), costs=Costs()),
    Policy(Goal.PRECISION, floor=0.99, capacity=Capacity(2, "month")),
    Policy(Goal.YOUDEN),
]


def _parsed(options, classes=CLASSES):
    add_policy_arguments(parser := ArgumentParser())
    return PolicyRequest.among(vars(parser.parse_args(options))).policy(classes)


def _told(scored, policy):
    decision = decide(scored, policy)
    return " ".join(wording.findings(scored, decision, CLASSES, uncertainty(scored, decision)))


def _only(marks, kind):
    (mark,) = (mark for mark in marks if isinstance(mark, kind))
    return mark


@pytest.mark.parametrize(
    ("policy", "sentence"),
    [
        (CHEAPEST, "Flag a case when its probability of “readmitted” is at least 0.2."),
        (
            Policy(Goal.CAPACITY, capacity=Capacity(200)),
            "Each week, flag the 200 cases with the highest probability of “readmitted”.",
        ),
        (Policy(Goal.COST, costs=Costs(intervention=5)), "Flag no case."),
    ],
)
def test_the_rule_in_one_sentence(simulate, policy, sentence):
    assert wording.rule_sentence(decide(simulate(300, days=28), policy).rule, CLASSES) == sentence


def test_what_happens_to_a_thousand_cases(scored_from):
    scored = scored_from(np.repeat([1, 0, 0, 1], [84, 36, 1760, 120]), np.repeat([0.9, 0.1], [120, 1880]))
    assert wording.outcome_sentence(decide(scored, Policy()), CLASSES) == (
        "Of every 1,000 cases, 102 are “readmitted”. The rule flags 60: it catches 42 and misses 60, "
        "with 18 false alarms."
    )


def test_the_limit_that_binds_is_named(simulate):
    scored = simulate(4000, days=28)
    assert "capacity is the limit that binds in 4 of 4 weeks" in _told(scored, replace(CHEAPEST, capacity=Capacity(9)))
    assert "the threshold is the limit that binds" in _told(scored, replace(CHEAPEST, capacity=Capacity(900)))


def test_luck_is_told_from_poor_calibration(simulate, scored_from):
    true = simulate(20_000)
    assert "luck of the sample" in _told(true, CHEAPEST)
    assert "run too high" in _told(scored_from(true.truth, true.score**0.5), CHEAPEST)
    assert "run too low" in _told(scored_from(true.truth, true.score / 3), CHEAPEST)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("kind", ["probability", "constant", "score"])
def test_every_decision_can_be_told_and_drawn(simulate, scored_from, policy, kind):
    true = simulate(300, days=60)
    score = {"probability": true.score, "constant": np.full(300, 0.1), "score": (true.score * 900).round() - 50}[kind]
    scored = scored_from(true.truth, score, time=true.time, is_probability=kind != "score")
    series, decision = [Series("Other", "muted", true), Series("Own", "accent", scored, True)], decide(scored, policy)
    sure = uncertainty(scored, decision)
    builders = [curves.gains_chart, curves.lift_chart, curves.net_benefit_chart, curves.cost_ratio_chart]
    charts = [build(series, decision) for build in builders + [curves.capacity_chart] * bool(policy.capacity)]
    charts += [curves.cost_chart(series, decision, sure), plots.score_chart(scored, decision, CLASSES)]
    charts += [plots.confusion_chart(decision, CLASSES), *([plots.cutoff_chart(decision)] if policy.capacity else [])]
    told = [_told(scored, policy), *map(str, headline(decision, sure)), *map(to_svg, charts)]
    assert not [text for text in told if "nan" in text.replace("dominant", "")]
    assert json.loads(json.dumps(decision_json(scored, decision, CLASSES), allow_nan=False))["tp"] == decision.counts.tp


@pytest.mark.parametrize("limit", [{}, {"prevalence": 0.03, "volume": 500}, {"capacity": Capacity(60)}])
def test_the_cost_curve_is_the_cost_of_each_threshold(simulate, limit):
    scored = simulate(2000, days=70)
    policy = Policy(threshold=0.2, costs=Costs(2, 30, 1, -1, 3, 0.8), **limit)
    chart = curves.cost_chart([Series("Model", "accent", scored)], decision := decide(scored, policy))
    line = _only(chart.marks, Line)
    assert line.y[::20] == pytest.approx([decide(scored, replace(policy, threshold=x)).cost for x in line.x[::20]])
    assert [mark.y for mark in chart.marks if isinstance(mark, Rule)] == pytest.approx(decision.blanket_costs)


@pytest.mark.parametrize("build", [curves.gains_chart, curves.lift_chart, curves.net_benefit_chart])
@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_the_decision_lies_on_its_curve(simulate, build, prevalence):
    scored = simulate(20_000)
    chart = build([Series("Model", "accent", scored)], decide(scored, Policy(threshold=0.15, prevalence=prevalence)))
    line, dot = chart.marks[-1], _only(chart.moving, Points)
    assert np.interp(dot.x, line.x, line.y) == pytest.approx(dot.y, rel=0.02)


@pytest.mark.parametrize("capacity", [Capacity(40), Capacity(40, "cases", 200)])
def test_the_capacity_curve_passes_through_the_decision(simulate, capacity):
    scored = simulate(2000, days=70)
    decision = decide(scored, Policy(Goal.CAPACITY, capacity=capacity))
    line = _only(curves.capacity_chart([Series("Model", "accent", scored)], decision).marks, Line)
    assert np.interp(40, line.x, line.y) == pytest.approx(decision.rates["recall"], abs=0.006)


def test_the_better_model_is_named_the_cheapest(simulate, scored_from):
    true = simulate(20_000)
    series = [Series("Noise", "muted", scored_from(true.truth, true.score[::-1])), Series("True", "accent", true, True)]
    strips = [mark for mark in curves.cost_ratio_chart(series, decide(true, CHEAPEST)).marks if isinstance(mark, Bars)]
    assert {strip.texts for strip in strips} == {("True",)}


def test_the_histograms_hold_every_case(scored_from):
    scored = scored_from([0, 0, 1, 1, 1], [0, 1, 0, 0.5, 1])
    positives, negatives = plots.score_chart(scored, decide(scored, Policy()), CLASSES).marks
    assert (np.count_nonzero(positives.end), np.count_nonzero(negatives.end)) == (3, 2)


def test_a_scenario_keeps_its_figures_and_says_so_after_a_later_run(simulate):
    first, later = ({"svm": Series("SVM", "accent", simulate(500, seed))} for seed in (0, 1))
    scenarios = with_figures([Scenario("A", CHEAPEST)], first, "svm", CLASSES)
    (pinned,), (after,), (gone,) = (scenario_grid(scenarios, each, "svm", CLASSES).rows for each in (first, later, {}))
    assert pinned[-2].startswith(f"{decide(first['svm'].scored, CHEAPEST).cost:,.0f} (")
    assert (pinned[1], after[1]) == ("SVM", "Earlier run: SVM")
    assert pinned[2:-1] == after[2:-1] and after == gone


def test_a_scenario_with_no_figures_keeps_its_row_when_it_no_longer_fits(simulate):
    scenarios = [Scenario("B", Policy(Goal.CAPACITY, capacity=Capacity(5)), "svm"), Scenario("C", CHEAPEST, "knn")]
    rows = scenario_grid(scenarios, {"svm": Series("SVM", "accent", simulate(500))}, "svm", CLASSES).rows
    assert ["no longer" in row[-1] for row in rows] == [True, True]


def test_figures_of_several_classes_are_labelled_as_means(several):
    decision = decide(scored := several(400), Policy())
    assert [figure.label for figure in headline(decision)] == ["Accuracy", "Mean recall", "Mean precision", "Mean F1"]
    rows = class_grid(decision, "abc", uncertainty(scored, decision)).rows
    assert [row[:2] for row in rows[:3]] == [(name, str((scored.truth == k).sum())) for k, name in enumerate("abc")]


@pytest.mark.parametrize("policy", POLICIES)
def test_the_options_of_a_policy_give_it_back(policy):
    assert _parsed(option_words(policy_entries(policy, CLASSES))) == policy


def test_the_options_of_a_cost_table_give_it_back():
    policy, classes = Policy(class_costs=((0, 1, 5), (-2, 0, 1), (1, 1, 0))), ("a:b", "c=d", "-e")
    assert _parsed(option_words(policy_entries(policy, classes)), classes) == policy


def test_a_class_in_a_cost_may_be_spelled_as_in_the_file():
    costs = _parsed(["--class-cost", "1.0:HIGH=7"], ("0", "1", "High")).class_costs
    assert costs == ((0, 1, 1), (1, 0, 7), (1, 1, 0))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--threshold 1.5", "from 0 to 1"),
        ("--threshold nan", "from 0 to 1"),
        ("--cost-fp 1", "both sides"),
        ("--cost-fp=-1 --cost-fn 2", "cannot cost less"),
        ("--cost-fp 1 --cost-fn inf", "must be a number"),
        ("--min-recall 80", "such as 0.8"),
        ("--min-recall 0.8 --confidence 90", "such as 0.9"),
        ("--confidence 0.9", "goes with"),
        ("--capacity 0 --per week", "1 or more"),
        ("--capacity 5", "go together"),
        ("--capacity 5 --per year", "day, week, month"),
        ("--class-cost a:b=1", "three or more"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        _parsed(options.split())
