import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from workbench.core.decision import Capacity, Goal, Policy, decide, decisions
from workbench.core.presentation.charts import to_svg
from workbench.core.subgroups import (
    MOST_GROUPS,
    Audit,
    find_proxies,
    gap_grid,
    gap_sentences,
    group_chart,
    group_grid,
    group_rows,
    subgroup_json,
)
from workbench.core.table import Column, ColumnSpec, ColumnType


def category(codes, levels="abcdef", name="kind"):
    return Column(ColumnSpec(name, ColumnType.CATEGORY), np.asarray(codes, np.int32), tuple(levels))


def number(values, name="age", type=ColumnType.NUMBER):
    return Column(ColumnSpec(name, type), np.asarray(values, float))


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (number([*range(20, 100), np.nan]), ("under 40", "40 to 59", "60 to 79", "80 or more", "(missing)")),
        (number([0] * 90 + list(range(1, 11))), ("0", "1 or more")),
        (number([2009, 2008, 2009]), ("2008", "2009")),
        (number(np.linspace(0, 1, 98)), ("under 0.25", "0.25 to under 0.5", "0.5 to under 0.75", "0.75 or more")),
        (number([np.nan] * 3), ("(missing)",)),
        (number([0.5, 1.2, 1.9], type=ColumnType.DATE), ("1970-01-01", "1970-01-02")),
    ],
)
def test_numbers_come_in_named_bands(column, names):
    assert group_rows([column]).names == names


@given(st.lists(st.floats(-1e6, 1e6, width=32) | st.integers(0, 3), min_size=1, max_size=60))
def test_bands_are_in_order_and_none_is_empty(values):
    grouping = group_rows([number(sorted(values))])
    assert (np.diff(grouping.codes) >= 0).all()
    assert set(grouping.codes) == set(range(len(grouping.names)))


def test_two_columns_cross():
    grouping = group_rows([category([0, 1, 1, -1]), category([1, 0, 0, 1], "FM", "sex")])
    assert (grouping.title, grouping.names) == ("kind × sex", ("a · M", "b · F", "(missing) · M"))
    assert grouping.codes.tolist() == [0, 1, 1, 2]


def test_groups_under_the_least_size_are_pooled_or_withheld():
    pooled = group_rows([category(np.repeat([0, 1, 2], [20, 6, 5]))], least=10)
    assert (pooled.names, pooled.withheld) == (("a", "(2 smaller groups)"), 0)
    withheld = group_rows([category(np.repeat([0, 1, 2], [20, 6, 3]))], least=10)
    assert (withheld.names, withheld.withheld) == (("a",), 9)
    assert "withheld" in withheld.note


def test_many_rows_of_one_entity_do_not_make_a_group():
    entities = np.append(np.arange(20), np.full(15, 99))
    assert group_rows([category(np.repeat([0, 1], [20, 15]))], 10, entities).names == ("a",)


def test_a_column_of_very_many_levels_names_the_largest():
    grouping = group_rows([category([*range(500), 499], map(str, range(500)))])
    assert len(grouping.names) == MOST_GROUPS + 1
    assert "499" in grouping.names


@pytest.mark.parametrize("policy", [Policy(threshold=0.15), Policy(Goal.CAPACITY, capacity=Capacity(40))])
@pytest.mark.parametrize("visits", [1, 3])
def test_each_group_has_the_figures_of_its_own_rows(simulate, policy, visits):
    scored, codes = simulate(3000, visits=visits, days=70), np.random.default_rng(1).integers(0, 3, 3000)
    codes[:4] = 3
    audit, decision = Audit(scored, group_rows([category(codes)], least=10)), decide(scored, policy)
    flags = decisions(scored, decision.rule)
    for code, (group, glanced) in enumerate(
        zip(audit.report(decision).groups, audit.glance(decision).groups, strict=True)
    ):
        truth, flagged, score = (values[codes == code] for values in (scored.truth, flags, scored.score))
        expected = {
            "prevalence": truth.mean(),
            "selection_rate": flagged.mean(),
            "recall": oracle.recall_score(truth, flagged),
            "false_positive_rate": flagged[truth == 0].mean(),
            "precision": oracle.precision_score(truth, flagged),
            "roc_auc": oracle.roc_auc_score(truth, score),
            "calibration_gap": truth.mean() - score.mean(),
        }
        assert group.values == glanced.values == pytest.approx(expected)
        assert glanced.intervals["recall"] == (group.intervals["recall"] if visits == 1 else None)


def test_a_group_that_the_model_serves_worse_is_named(simulate, scored_from):
    true, codes = simulate(9000), np.repeat([0, 1, 2], [5000, 3980, 20])
    scored = scored_from(true.truth, np.where(codes == 1, true.score / 3, true.score))
    report = Audit(scored, group_rows([category(codes)])).report(decide(scored, Policy(threshold=0.15)))
    assert gap_sentences(report)[1].startswith("It is clearly lower in b (−")
    assert report.groups[1].intervals["calibration_gap"][0] > 0
    assert [row[0] for row in gap_grid(report).rows] == ["b", "c (small)"]


def test_several_classes_are_audited_as_a_whole_or_one_against_the_rest(several):
    scored, codes = several(900), np.arange(900) % 2
    grouping, decision = group_rows([category(codes)]), decide(scored, Policy())
    truth, decided = scored.truth[1::2], scored.probabilities.argmax(axis=1)[1::2]
    whole, focused = (Audit(scored, grouping, focus).report(decision).groups[1].values for focus in (None, 2))
    assert whole["accuracy"] == pytest.approx(oracle.accuracy_score(truth, decided))
    assert whole["mean_recall"] == pytest.approx(oracle.recall_score(truth, decided, average="macro"))
    assert focused["precision"] == pytest.approx(oracle.precision_score(truth == 2, decided == 2))


@pytest.mark.parametrize("least", [1, 100])
@pytest.mark.parametrize("is_probability", [True, False])
def test_groups_of_one_row_or_none_can_be_shown(scored_from, least, is_probability):
    scored = replace(scored_from([0, 1, 0, 1], [0.1, 0.9, 0.2, 0.3]), is_probability=is_probability)
    report = Audit(scored, group_rows([category([0, 1, 2, 2])], least)).report(decide(scored, Policy(threshold=0.5)))
    groups = json.loads(json.dumps(subgroup_json(report), allow_nan=False))["groups"]
    assert [group["recall"] for group in groups] == ([None, 1, 0] if least == 1 else [])
    assert len(group_grid(report).rows) == len(groups)
    assert all("<svg" in to_svg(group_chart(report, key)) for key in report.keys)


def test_proxies_are_named_and_noise_of_many_levels_is_not():
    from scipy.stats.contingency import association, crosstab

    random = np.random.default_rng(0)
    sex = random.integers(0, 2, 2000)
    role = np.where(random.random(2000) < 0.7, sex, 2)
    features = [
        category(sex, name="sex"),
        category(role, name="role"),
        number(sex + random.normal(size=2000), "height"),
        category(random.integers(0, 400, 2000), map(str, range(400)), "postcode"),
    ]
    proxies = find_proxies(group_rows(features[:1]), features)
    assert [proxy.name for proxy in proxies] == ["role", "height"]
    assert proxies[0].strength == pytest.approx(association(crosstab(sex, role).count), abs=0.002)
