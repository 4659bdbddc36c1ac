"""Categories of many levels, ordered ones, and lists of choices."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import TargetEncoder

import workbench
from tests.support import table_of
from workbench.core.base import Progress
from workbench.core.explain import TreeStory, odds_ratios
from workbench.core.features import Encoder, training_design
from workbench.core.reading import set_type
from workbench.core.study import Plan, train
from workbench.core.table import ColumnType, in_order


def towns(rows=4000, levels=500, spread=1.5):
    random = np.random.default_rng(0)
    codes = random.integers(levels, size=rows)
    risk = spread * random.normal(size=levels)[codes] + random.logistic(size=rows)
    names = [f"town {chr(97 + code % 26)}{chr(97 + code // 26)}" for code in codes]
    return pd.DataFrame({"town": names, "size": random.normal(size=rows), "outcome": np.where(risk > 0, "yes", "no")})


def design_of(frame, entities=None):
    return training_design(table_of(frame), ["size", "town"], (frame.outcome == "yes").to_numpy(int), entities)


def test_many_levels_keep_their_signal_as_in_scikit_learns_target_encoder():
    frame = towns()
    design, oracle = design_of(frame), TargetEncoder()
    crossed = roc_auc_score(frame.outcome, oracle.fit_transform(frame[["town"]], frame.outcome)[:, 0])
    assert roc_auc_score(frame.outcome, design.numbers[1]) == pytest.approx(crossed, abs=0.015) and crossed > 0.7
    new = design.encoder.encode(table_of(frame)).numbers[1]
    assert np.corrcoef(new, oracle.transform(frame[["town"]])[:, 0])[0, 1] > 0.97


def test_a_rows_own_outcome_is_not_in_its_lean():
    frame = towns()
    flipped = frame.assign(
        outcome=np.where(frame.index == 7, {"yes": "no", "no": "yes"}[frame.outcome[7]], frame.outcome)
    )
    leans = [(each := design_of(rows)).encoder.numbers[1].restore(each.numbers[1]) for rows in (frame, flipped)]
    assert leans[0][7] == pytest.approx(leans[1][7]) and not np.allclose(*leans)


def test_levels_that_are_noise_or_that_only_name_an_entity_get_no_lean():
    frame = towns()
    assert len(design_of(towns(spread=0)).numbers) == len(design_of(frame, pd.factorize(frame.town)[0]).numbers) == 1


def test_a_data_free_project_names_no_rare_level_and_keeps_the_others_leans(tmp_path):
    frame = towns()
    analysis = workbench.run(frame, "outcome", models=["logistic"], final_test=True)
    assert analysis.project.result.summary.values["roc_auc"] > 0.68
    analysis.without_data().save(tmp_path / "model.cwb")
    handed, sizes = workbench.load(tmp_path / "model.cwb"), frame.town.value_counts()
    named = handed.scorer.predictor.encoder.numbers[1].derived.levels
    assert set(named) == set(sizes.index[sizes >= 10])
    common = frame[frame.town.isin(named)]
    np.testing.assert_allclose(handed.predict_proba(common), analysis.predict_proba(common), atol=1e-6)


def test_an_ordered_category_is_used_by_its_rank():
    order, random = ["poor", "fair", "good", "fine", "excellent"], np.random.default_rng(0)
    ranks = random.choice(5, 600, p=[0.25, 0.25, 0.01, 0.24, 0.25])
    outcome = np.where(ranks - 2 + random.logistic(size=600) > 0, "yes", "no")
    table = table_of(pd.DataFrame({"grade": np.take(order, ranks), "outcome": outcome}))
    study = train(table.with_column(in_order(table["grade"], order)), Plan(models=("logistic", "tree"), test_size=0))
    new = table_of(pd.DataFrame({"grade": [*order, "unheard of"], "outcome": ["yes", "no"] * 3}))
    assert (np.diff(study["logistic"].probabilities(new)[:5, 1]) > 0).all()
    assert study["logistic"].predictor.unfamiliar(new)["grade"].tolist() == [False] * 5 + [True]
    (ratio,) = odds_ratios(study, study["logistic"], 1, True, Progress()).ratios
    assert ratio.label == "grade, per level up" and ratio.interval[0] < np.e < ratio.interval[1]
    story = TreeStory(study["tree"])
    assert story.condition(story.tree.children[0, 0]) in ("grade ≤ fair", "grade ≤ good")


def test_each_choice_of_a_list_is_an_input():
    lists = ["bus;train", "bus", "car; Bus", "train;car", None] * 60 + ["bus;ferry"]
    table = set_type(
        table_of(pd.DataFrame({"travel": lists, "outcome": ["yes", "no"] * 150 + ["no"]})),
        ["travel"],
        ColumnType.CHOICES,
    )
    encoder = Encoder.learn(table, ["travel"])
    assert [each.label.lower() for each in encoder.inputs] == [
        "travel: bus",
        "travel: car",
        "travel: train",
        "travel (gap)",
    ]
    new = table.with_column(replace(table["travel"], values=np.array([0, 1, -1]), levels=("train;CAR;bus", "ferry")))
    new = replace(new, columns=(new["travel"],))
    assert encoder.encode(new).matrix.tolist() == [[1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 1]]
    assert not any(each.unfamiliar(new["travel"]).any() for each in encoder.inputs)
