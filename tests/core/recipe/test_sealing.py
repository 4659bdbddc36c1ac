"""No edit to a recipe moves a row across the seal."""

from dataclasses import replace

import numpy as np
import pytest

from tests.core.recipe.support import table, visit_table, visits
from workbench.core.base import InputError
from workbench.core.decision import Policy
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, Recipe
from workbench.core.study import Plan, Preparation, final_test, seal, train
from workbench.core.table import Role

FRAME = visits(600, patients=200)
FRAME["grade"] = np.random.default_rng(1).choice(["a", "b", "c"], len(FRAME))
STEPS = (
    AddColumn("half", "[fee] / 2"),
    KeepRows("[half] > 10"),
    LabelLevels("grade", (("b", "a"), ("c", "low"))),
    LabelLevels("ward", (("east", "west"),)),
)


def sides(source, recipe, plan):
    sealing = seal(Preparation(source, recipe).table(plan), plan)
    return set(sealing.development), set(sealing.test)


@pytest.mark.parametrize("roles", [{}, {"entity": "patient"}, {"entity": "patient", "time": "day"}])
@pytest.mark.parametrize("plan", [Plan(), Plan(("a",), seed=3, drop_duplicates=True), Plan(("c",), split="random")])
def test_each_side_only_loses_the_rows_that_a_filter_leaves_out(roles, plan):
    source = table(FRAME if "time" in roles else FRAME.drop(columns="day"), target="grade", **roles)
    kept = set(FRAME.index[FRAME.fee > 20])
    assert sides(source, Recipe(STEPS), plan) == tuple(side & kept for side in sides(source, Recipe(), plan))


def test_a_made_target_can_be_redefined():
    source = table(FRAME.drop(columns="day"))
    one, other = (Recipe((AddColumn("dear", f"[fee] > {cut}"),), {"dear": Role.TARGET}) for cut in (30, 70))
    assert sides(source, one, Plan()) == sides(source, other, Plan())


def test_a_made_time_splits_by_time():
    recipe = Recipe((AddColumn("then", "[day] + 1"),), {"then": Role.TIME})
    development, test = sides(table(FRAME, target="missed"), recipe, Plan())
    assert FRAME.day[list(development)].max() < FRAME.day[list(test)].min()


def test_labels_keep_the_positive_class_even_where_it_is_the_majority():
    source = table({"y": [1] * 70 + [0] * 30, "x": np.arange(100) / 7}, target="y")
    preparation = Preparation(source, Recipe((LabelLevels("y", (("1", "defaults"), ("0", "repays"))),)))
    named = [preparation.table(Plan(positive)).target.positive for positive in ((), ("0",), ("repays",))]
    assert named == ["defaults", "repays", "repays"]


def test_the_final_test_scores_the_kept_test_rows():
    recipe, plan = Recipe((*STEPS, AddColumn("rate", "EARLIER_MEAN([missed])"))), Plan(models=("logistic",))
    prepared = Preparation(visit_table(FRAME), recipe).table(plan)
    study = train(prepared, plan)
    assert set(final_test(prepared, study, "logistic", Policy()).rows) == sides(visit_table(FRAME), recipe, plan)[1]
    assert study.source != Preparation(visit_table(FRAME), replace(recipe, outcome_delay=3)).fingerprint


def test_a_filter_that_empties_the_test_set_is_refused():
    with pytest.raises(InputError, match="leave no test rows"):
        sides(visit_table(FRAME), Recipe((KeepRows('[day] < "2025-02-01"'),)), Plan())
