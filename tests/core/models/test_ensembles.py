"""Boosting, the forest, the additive model and the blend, against independent sources and known truths."""

import ctypes
from functools import cache

import lightgbm
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

import workbench
from tests.core.card.test_withholding import assert_absent, planted
from tests.support import probabilities, synthetic, table_of
from workbench.core.base import Cancelled, InputError, Progress
from workbench.core.decision import Costs, Goal, Policy, decide
from workbench.core.models.families.boosting import Boosting
from workbench.core.models.numerics import lightgbm as binding
from workbench.core.study import Plan, blend_weights, cross_fit_weights, encode, price_of_readability, train, training


def crossed(rows, seed=0):
    """A wave in a, and an effect of b whose sign depends on the site. c is noise."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(-2, 2, (rows, 3)).round(3), columns=list("abc"))
    frame["site"] = random.choice(["x", "y"], rows)
    risk = 1.5 * np.sin(2 * frame.a) + frame.b * np.where(frame.site == "x", 1, -1)
    return frame.assign(outcome=np.where(random.random(rows) < expit(risk), "yes", "no"))


@cache
def compared(classes):
    models = ("logistic", "knn", "additive", "boosting", "forest", "blend")
    return train(table_of(synthetic(500, classes)), Plan(models=models))


def design_of(result, frame):
    return result.predictor.encoder.encode(table_of(frame))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("leaves", [20, 100], ids=["sieved", "walked"])
def test_the_arrays_score_as_lightgbm_does(classes, leaves):
    random = np.random.default_rng(0)
    codes = random.integers(0, [[21], [30], [70]], (3, 1500)).astype(np.uint8)
    truth = (codes[0] // 5 + codes[1] // 12 + codes[2] % 3 + (random.random(1500) < 0.1)) % classes
    matrix = codes.T.astype(np.float32)
    matrix[codes[0] == 20, 0] = np.nan
    settings = {"num_leaves": leaves, "min_data_in_leaf": 2, "min_data_per_group": 5, "cat_smooth": 5}
    with binding.booster(matrix, truth, classes, settings | {"categorical_feature": 2}) as booster:
        for _ in range(8):
            booster.grow()
        trees = booster.trees(gaps=[20, 30], medians=[10, 15])
    settings |= {"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}
    data = lightgbm.Dataset(matrix, truth, categorical_feature=[2])
    theirs = lightgbm.train(settings | {"num_threads": 1, "verbosity": -1}, data, 8)
    assert trees(codes).ravel() == approx(theirs.predict(matrix, raw_score=True, num_threads=1).ravel(), abs=1e-9)
    assert len(set(trees.asked)) == 3


@pytest.mark.parametrize("classes", [2, 3])
def test_the_rounds_that_are_judged_are_those_that_are_handed_over(classes):
    study = compared(classes)
    fold = encode(study.development, study.plan, Progress(), study.development.folds[0])
    fold.held_out.numbers[0, :5] = np.nan  # a gap that training did not have
    settings = study["boosting"].settings | {"random_share": 0.25}
    best, random = (
        list(Boosting.stages(fold.training, fold.held_out, settings, each))[-1][1] for each in Boosting.series
    )
    assert Boosting.fit(fold.training, settings).scores(fold.held_out) == approx(0.75 * best + 0.25 * random)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["additive", "boosting", "forest"])
def test_contributions_sum_to_the_score(name, classes):
    result = compared(classes)[name]
    model, design = result.predictor.model, design_of(result, synthetic(60, classes, seed=1))
    base, parts = model.contributions(design)
    assert base + parts.sum(axis=1) == approx(model.scores(design), abs=1e-10)
    assert result.predictor.encoder.numbers[np.abs(parts).mean(axis=(0, 2)).argmax()].column == "age"


def test_a_fold_is_not_stopped_by_its_own_outcomes(monkeypatch):
    """With a held-out score that is right at one round only, a fold that chose its own would look perfect."""
    frame = synthetic(400)
    plan = Plan(models=("boosting",), calibration="none")
    development = train(table_of(frame), Plan(models=("lda",))).development
    truths = {
        encode(development, plan, Progress(), fold).held_out.numbers.tobytes(): (place + 1, fold.held_out)
        for place, fold in enumerate(development.folds)
    }

    def stages(training, held_out, settings, series):
        lucky, rows = truths[held_out.numbers.tobytes()]
        for rounds in range(1, settings.get(series, 8) + 1):
            yield rounds, np.eye(2)[development.truth[rows]] * (9 if rounds == lucky else 0)

    monkeypatch.setattr(Boosting, "stages", stages)
    assert train(table_of(frame), plan)["boosting"].summary.values["log_loss"] == approx(np.log(2))


def test_a_constrained_feature_moves_the_risk_one_way():
    frame = crossed(1200).assign(flag=lambda each: (each.b > 0).astype(int))
    along = pd.DataFrame({"a": np.linspace(-2, 2, 50), "b": 0.5, "c": 0.0, "site": "x", "flag": [1] * 49 + [0]})

    def rises(**settings):
        plan = Plan(models=("boosting",), settings={"boosting": settings}, comparison="validation")
        return np.diff(probabilities(train(table_of(frame), plan)["boosting"], along)[:-1, 1])

    assert rises().min() < -0.02
    raised, lowered = rises(raises="a, flag"), rises(lowers="a")
    assert raised.min() >= 0 and raised.max() > 0 and lowered.max() <= 0


@pytest.mark.parametrize(
    ("classes", "settings", "advice"),
    [
        (2, {"raises": "agee"}, "not among the features"),
        (2, {"raises": "ward"}, "has no order"),
        (2, {"raises": "age", "lowers": "age"}, "cannot both"),
        (3, {"lowers": "age"}, "two classes"),
    ],
)
def test_a_constraint_that_means_nothing_is_refused(classes, settings, advice):
    with pytest.raises(InputError, match=advice):
        train(table_of(synthetic(300, classes)), Plan(models=("boosting",), settings={"boosting": settings}))


def test_boosting_finds_the_signal_in_a_wide_table():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 600)).round(2)).add_prefix("x")
    frame = noise.assign(outcome=np.where((noise.x7.abs() > 0.7) ^ (np.arange(300) % 20 == 0), "yes", "no"))
    result = train(table_of(frame), Plan(models=("boosting",), comparison="validation", test_size=0.1))["boosting"]
    assert result.summary.values["log_loss"] < 0.45 and "150 inputs" in " ".join(result.notes)


def test_without_openmp_boosting_says_what_to_install_and_the_rest_train(monkeypatch):
    def absent(path, *others, load=ctypes.CDLL, **options):
        if "lightgbm" in str(path):
            raise OSError("libgomp.so.1: cannot open shared object file")
        return load(path, *others, **options)

    monkeypatch.setattr(ctypes, "CDLL", absent)
    monkeypatch.setattr(binding, "load", binding.load.__wrapped__)
    study = train(table_of(synthetic()), Plan(models=("logistic", "lda", "boosting", "blend")))
    assert "needs OpenMP" in study.failures["boosting"] and "install" in study.failures["boosting"]
    assert [each.name for each in study.models] == ["logistic", "lda", "blend"]


@pytest.mark.parametrize("name", ["additive", "boosting", "forest"])
def test_a_fit_stops_when_cancelled(name):
    study, progress = compared(2), Progress()
    training = encode(study.development, study.plan, progress, None).training
    progress.cancel()
    with pytest.raises(Cancelled):
        study[name].predictor.refitted(training, study[name].settings)


@cache
def on_crossed():
    return train(table_of(crossed(2500)), Plan(models=("logistic", "additive", "boosting"), comparison="validation"))


def test_the_additive_model_finds_the_true_curve_and_pair_and_no_other():
    result, fresh = on_crossed()["additive"], crossed(500, seed=1)
    model, design = result.predictor.model, design_of(result, fresh)
    assert [each for each in model.curves if len(each) == 2] == [(1, 3)]
    wave, noise = (model.curve_scores(model.curves.index((place,)), design)[:, 1] for place in (0, 2))
    assert (wave - 1.5 * np.sin(2 * fresh.a)).std() < 0.25 and noise.std() < 0.11
    assert on_crossed().leader == "additive"


def votes(rows=600):
    random = np.random.default_rng(0)
    parts = random.normal(size=(2, rows, 3))
    truth = (parts.sum(axis=0) + random.gumbel(size=(rows, 3))).argmax(axis=1)
    return log_softmax([*parts, -parts[0] - parts[1]], axis=2), truth


def test_blend_weights_are_the_optimum():
    logs, truth = votes()
    logs = np.array([logs[0], logs[1], logs[0] + 3 * logs[2]])

    def loss(weights):
        blended = log_softmax(np.tensordot(weights, logs, 1), axis=1)
        return 15 * np.square(weights - 1 / 3).sum() - blended[np.arange(len(truth)), truth].sum()

    expected = minimize(loss, np.ones(3), bounds=[(0, None)] * 3).x
    assert blend_weights(logs, truth, Progress()) == approx(expected, abs=2e-3) and expected[2] == 0


def test_no_row_is_blended_by_weights_that_saw_it():
    (logs, truth), parts = votes(), np.arange(600) % 5
    changed = np.where(parts == 0, (truth + 1) % 3, truth)
    before, after = (cross_fit_weights(np.exp(logs), each, parts, Progress())[1] for each in (truth, changed))
    assert (before[parts == 0] == after[parts == 0]).all() and not np.allclose(before, after)


def test_a_blend_shows_its_weights_holds_no_rows_and_follows_its_members():
    study = compared(2)
    blend = study["blend"]
    weights = blend.predictor.model.member_weights
    assert sum(weights.values()) == approx(1) and "knn" not in weights and not blend.predictor.holds_rows
    assert f"Logistic regression {weights['logistic']:.0%}" in blend.chosen_settings
    fewer = train(table_of(synthetic(500)), Plan(models=("additive", "boosting", "blend")), previous=study)
    assert fewer["boosting"] is study["boosting"]
    assert set(fewer["blend"].predictor.model.member_weights) <= {"additive", "boosting"}


def test_by_default_the_classic_models_finish_first_and_the_simple_one_stays(every_default):
    *partial, study = training(table_of(synthetic(600)), Plan(), Progress())
    assert [each.name for each in study.models][-3:] == ["additive", "boosting", "blend"]
    assert partial[6].pending == ("additive", "boosting", "blend")
    assert study.leader == "logistic"


def test_the_price_of_being_readable_is_in_log_loss_and_in_the_users_costs():
    study = train(
        table_of(crossed(2500)), Plan(models=("logistic", "boosting"), comparison="validation"), None, on_crossed()
    )
    policy = Policy(Goal.COST, costs=Costs(fp=1, fn=4))
    price, own, best = price_of_readability(study, policy), study["logistic"], study["boosting"]
    assert price.log_loss == approx(own.summary.values["log_loss"] - best.summary.values["log_loss"])
    costs = [decide(each.scored, policy).cost for each in (own, best)]
    assert price.cost == approx((costs[0] - costs[1]) * 1000 / len(own.scored))
    assert price.cost == approx(4 * price.catches + price.errors) and "chance" not in price.sentence
    for_both = Policy(threshold=decide(best.scored, Policy()).rule.threshold)
    assert price_of_readability(study, Policy()) == price_of_readability(study, for_both)
    assert "costs nothing" in price_of_readability(on_crossed(), policy).sentence


@pytest.mark.parametrize("name", ["additive", "boosting", "forest", "blend"])
def test_a_data_free_project_holds_no_rare_value_and_scores_the_same(tmp_path, name):
    frame, values = planted()
    analysis = workbench.run(frame, "outcome", models=name, comparison="validation")
    assert_absent(analysis, tmp_path, ["Leprosarium", "Anthrax"], values)
    handed = analysis.without_data()
    assert handed.predict(frame).probability.to_numpy() == approx(analysis.predict(frame).probability, abs=1e-9)
