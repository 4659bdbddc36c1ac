import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.linear_model import LogisticRegression

from workbench.core.decision import Costs, Policy, decide, uncertainty
from workbench.core.evaluation import (
    METRICS,
    Counts,
    Series,
    Z,
    calibration_chart,
    class_series,
    compare,
    difference,
    pr_chart,
    roc_chart,
    summarise,
    wilson,
)
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Line, Points

tied_cases = st.lists(st.tuples(st.booleans(), st.integers(1, 9)), min_size=2, max_size=40).filter(
    lambda cases: len({outcome for outcome, _ in cases}) == 2
)


@pytest.fixture
def asah(public_data, scored_from):
    with (public_data / "aSAH.csv").open() as file:
        rows = list(csv.DictReader(file))
    truth = [row["outcome"] == "Poor" for row in rows]
    return {
        name: scored_from(truth, [float(row[name]) for row in rows], is_probability=False) for name in ("s100b", "wfns")
    }


@pytest.mark.parametrize(
    ("name", "area", "variance"),
    [("s100b", 0.731368563685637, 0.00266868245717244), ("wfns", 0.823678861788618, 0.00146991470882363)],
)
def test_auc_and_its_variance_are_those_of_proc(asah, name, area, variance):
    summary = summarise(asah[name])
    low, high = summary.intervals["roc_auc"]
    assert summary.values["roc_auc"] == pytest.approx(area, abs=1e-12)
    assert ((high - low) / 2 / Z) ** 2 == pytest.approx(variance, abs=1e-12)


def test_the_paired_comparison_is_that_of_proc(asah):
    comparison = compare(asah["s100b"], asah["wfns"], METRICS["roc_auc"])
    z = -comparison.difference / (np.ptp(comparison.interval) / 2 / Z)
    assert z == pytest.approx(2.20898359144091, abs=1e-10)
    assert math.erfc(z / math.sqrt(2)) == pytest.approx(0.0271757822291882, abs=1e-10)
    assert comparison.clearly_worse
    assert not compare(asah["wfns"], asah["s100b"], METRICS["roc_auc"]).clearly_worse


@pytest.mark.parametrize("events", [1, 4])
def test_under_five_events_no_interval_rests_on_them(scored_from, events):
    scored = scored_from(np.arange(200) % 50 + 50 * (np.arange(200) >= 50 * events) == 7, np.linspace(0.01, 0.6, 200))
    sure = uncertainty(scored, decide(scored, Policy(threshold=0.2, costs=Costs())))
    given = {key for key, bounds in (summarise(scored).intervals | sure.intervals).items() if bounds}
    assert given == {"accuracy", "selection_rate", "prevalence", "specificity", "false_positive_rate"}
    assert compare(scored, scored, METRICS["roc_auc"]).interval is None
    repeated = replace(scored, entities=np.arange(200)).take(np.tile(np.arange(200), 6))
    assert summarise(repeated).intervals["roc_auc"] is None


def test_the_auc_of_six_events_is_covered(scored_from):
    random, truth = np.random.default_rng(0), np.arange(60) < 6
    samples = (scored_from(truth, random.normal(size=60) + 1.5 * truth, is_probability=False) for _ in range(1000))
    area = (1 + math.erf(1.5 / 2)) / 2
    held = [low <= area <= high for low, high in (METRICS["roc_auc"].measure(each)[1] for each in samples)]
    assert 0.93 <= np.mean(held) <= 0.99


def test_a_score_that_is_no_probability_has_only_ranking_figures(asah):
    defined = {key for key, value in summarise(asah["wfns"]).values.items() if value is not None}
    assert defined == {"roc_auc", "average_precision"}


def test_rates_worked_by_hand():
    counts = Counts(tn=880, fp=18, fn=60, tp=42)
    expected = {"accuracy": 0.922, "precision": 0.7, "recall": 0.4118, "specificity": 0.98, "f1": 0.5185}
    assert {key: counts.rate(key) for key in expected} == pytest.approx(expected, abs=5e-5)


def test_a_zero_denominator_is_undefined():
    counts = Counts(tn=5, fp=0, fn=2, tp=0)
    assert counts.rate("precision") is None
    assert counts.interval("precision") is None
    assert counts.rate("recall") == 0


def test_wilson_intervals_are_those_of_scipy():
    from scipy.stats import binomtest

    for hits, size in [(81, 263), (0, 20), (1, 29), (10, 10)]:
        assert wilson(hits / size, size) == pytest.approx(tuple(binomtest(hits, size).proportion_ci(method="wilson")))


def test_the_interval_of_a_gap_is_symmetric_in_its_groups():
    first, second = (0.8, wilson(0.8, 70)), (0.6, wilson(0.6, 80))
    low, high = difference(*first, *second)
    assert 0 < low < 0.2 < high
    assert difference(*second, *first) == pytest.approx((-high, -low))


@given(tied_cases)
def test_figures_equal_those_of_scikit_learn(scored_from, cases):
    truth, score = np.array(cases).T * [[1], [0.1]]
    values = summarise(scored_from(truth, score)).values
    assert values["roc_auc"] == pytest.approx(oracle.roc_auc_score(truth, score))
    assert values["average_precision"] == pytest.approx(oracle.average_precision_score(truth, score))
    assert values["log_loss"] == pytest.approx(oracle.log_loss(truth, score))
    assert values["brier"] == pytest.approx(oracle.brier_score_loss(truth, score))
    assert values["accuracy"] == pytest.approx(oracle.accuracy_score(truth, score >= 0.5))


def test_figures_for_several_classes_equal_those_of_scikit_learn(several):
    scored = several(500, classes=4)
    truth, probabilities, values = scored.truth, scored.probabilities, summarise(scored).values
    assert values["roc_auc"] == pytest.approx(oracle.roc_auc_score(truth, probabilities, multi_class="ovr"))
    assert values["average_precision"] == pytest.approx(oracle.average_precision_score(truth, probabilities))
    assert values["log_loss"] == pytest.approx(oracle.log_loss(truth, probabilities))
    assert values["brier"] == pytest.approx(oracle.brier_score_loss(truth, probabilities))


def test_the_calibration_slope_is_that_of_a_logistic_regression(simulate, scored_from):
    true = simulate(3000)
    log_odds = 2 * np.log(true.score / (1 - true.score)) + 1
    fit = LogisticRegression(alpha=1e-12, tol=1e-10).fit(log_odds[:, None], true.truth)
    values = summarise(scored_from(true.truth, 1 / (1 + np.exp(-log_odds)))).values
    assert values["calibration_slope"] == pytest.approx(fit.coef_.item(), abs=1e-4)
    shifted = 1 / (1 + np.exp(-log_odds - values["calibration_intercept"]))
    assert shifted.mean() == pytest.approx(true.truth.mean(), abs=1e-6)


@pytest.mark.parametrize(
    ("truth", "score"), [([1, 1], [0.2, 0.9]), ([0, 1], [0, 1]), ([0, 1], [1, 0]), ([0, 1, 0], [0.3] * 3), ([0], [0.5])]
)
def test_degenerate_rows_give_finite_or_undefined_figures(scored_from, truth, score):
    summary = summarise(scored_from(truth, score))
    numbers = [*summary.values.values(), *(end for bounds in summary.intervals.values() for end in bounds or ())]
    assert all(number is None or math.isfinite(number) for number in numbers)


def _curve(chart):
    return [mark for mark in chart.marks if isinstance(mark, Line) and mark.label][-1]


@pytest.mark.parametrize(("rows", "digits"), [(200, 1), (200, 9), (50_000, 2), (50_000, 9)])
def test_the_drawn_curves_have_the_printed_areas(simulate, scored_from, rows, digits):
    true = simulate(rows)
    scored = scored_from(true.truth, true.score.round(digits))
    for chart, key, slack in ((roc_chart, "roc_auc", 1e-4), (pr_chart, "average_precision", 3e-3)):
        line, figure = _curve(chart([Series("Model", "logistic", scored)])), METRICS[key].compute(scored)
        assert np.trapezoid(line.y, line.x) == pytest.approx(figure, abs=slack)
        assert line.label.endswith(formats.figure(figure))


def test_the_mean_roc_of_several_classes_has_the_printed_area(several):
    scored = several(2000)
    line = _curve(roc_chart([Series("Model", "logistic", scored)]))
    assert np.trapezoid(line.y, line.x) == pytest.approx(METRICS["roc_auc"].compute(scored), abs=1e-3)
    assert len(roc_chart(class_series(scored, "abc")).marks) == 4


def test_true_probabilities_lie_on_the_diagonal_at_a_low_prevalence(simulate):
    scored = simulate(200_000)
    assert scored.truth.mean() == pytest.approx(0.1, abs=0.01)
    (points,) = (m for m in calibration_chart([Series("True", "svm", scored)]).marks if isinstance(m, Points))
    assert points.y == pytest.approx(points.x, abs=0.008)
    assert summarise(scored).intervals["calibration_error"][0] == 0


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (formats.figure, -0.0001, "0.000"),
        (formats.figure, None, "undefined"),
        (formats.percent, 0.41176, "41.2%"),
        (formats.percent, 0.0001, "<0.1%"),
        (formats.percent, 0.9999, ">99.9%"),
        (formats.amount, 1234.5678, "1,235"),
        (formats.amount, 99.97, "100"),
        (formats.amount, -0.012345, "−0.0123"),
        (formats.threshold, 0.99999, "0.99999"),
        (formats.points, 0.052, "+5.2"),
    ],
)
def test_how_figures_are_written(write, value, text):
    assert write(value) == text
