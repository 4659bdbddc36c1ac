"""Free text, from its words to a data-free project."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB

import workbench
from tests.support import table_of
from workbench.core.base import Progress
from workbench.core.explain import case_at, case_reasons, contributions, importance, separations, with_text, words_chart
from workbench.core.features import Outcomes, training_design, word_leans, word_spans, words_in
from workbench.core.study import Plan, train

FILLER = "the parcel came on monday and we opened it at home with my son who said so then left for work"
ENGLISH = FILLER.split(), ["lovely", "superb"], ["broken", "refund"], " "
SCRIPTS = {
    "chinese": (list("我们今天收到了包裹在家里打开看见东西然后去上班"), ["很棒", "满意"], ["退款", "损坏"], ""),
    "hindi": (
        ["आज", "हमें", "घर", "पर", "सामान", "मिला", "और", "हमने", "उसे", "खोला", "फिर", "काम", "किया"],
        ["बढ़िया"],
        ["टूटा"],
        " ",
    ),
    "thai": (
        ["วันนี้", "เรา", "ได้รับ", "พัสดุ", "ที่", "บ้าน", "แล้ว", "เปิด", "ดู", "จากนั้น", "ไป", "ทำงาน"],
        ["เยี่ยม"],
        ["ชำรุด"],
        "",
    ),
}


def reviews(rows=400, language=ENGLISH, seed=0, noise=0.1):
    (filler, good, bad, space), random = language, np.random.default_rng(seed)
    is_bad = random.random(rows) < 0.4
    texts = [
        space.join(random.permutation([*random.choice(filler, 9), random.choice(bad if sounds_bad else good)]))
        for sounds_bad in is_bad ^ (random.random(rows) < noise)
    ]
    return pd.DataFrame({"review": texts, "price": random.normal(size=rows), "outcome": np.where(is_bad, "yes", "no")})


def design_of(frame, entities=None):
    return training_design(table_of(frame), ["review", "price"], (frame.outcome == "yes").to_numpy(int), entities)


def matrix_of(design):
    return (design.words[0].presence @ design.words[0].spelling).toarray()


@settings(max_examples=100, deadline=None)
@given(st.text(max_size=40))
def test_every_word_has_its_place_in_the_text(text):
    spans = list(word_spans(text))
    assert len(spans) == len(words_in(text)) and np.all(np.diff(np.ravel(spans)) >= 0)
    assert all(word and " " not in word for word in words_in(text))


def test_addresses_and_long_numbers_are_no_words():
    text = "Don’t call 555-0199123 or Ann.Lee@example.com on order A10234, see https://example.com/x; 2 CAFÉS हिन्दी"
    assert words_in(text) == ["don't", "call", "555", "or", "on", "order", "see", "2", "cafés", "हिन्दी"]


@pytest.mark.parametrize("script", SCRIPTS)
def test_text_tells_in_any_script(script):
    study = train(table_of(reviews(300, SCRIPTS[script])), Plan(models=("logistic",), test_size=0))
    assert study["logistic"].summary.values["roc_auc"] > 0.82


def test_text_without_signal_gives_no_input_and_its_lean_does_not_flatter():
    frame = reviews(noise=0.5)
    assert design_of(frame).encoder.columns == ("price",)
    forced = training_design(table_of(frame, feature="review"), ["review"], (frame.outcome == "yes").to_numpy(int))
    own, again = forced.numbers[0], forced.encoder.encode(table_of(frame)).numbers[0]
    assert roc_auc_score(frame.outcome, own) < 0.57 < 0.62 < roc_auc_score(frame.outcome, again)


def test_a_word_that_few_entities_use_is_not_learned():
    frame = reviews()
    frame.loc[:29, "review"] += " zanzibar"
    assert "zanzibar" in design_of(frame).encoder.texts[0].words
    vocabulary = design_of(frame, np.arange(400) // 5).encoder.texts[0]
    assert not any("zan" in term for term in vocabulary.words + vocabulary.grams)


def test_leans_are_ridge_regressions_without_the_rows_own_part():
    frame = reviews()
    design, outcomes = design_of(frame), Outcomes((frame.outcome == "yes").to_numpy(int), None, 0)
    own, matrix, held = (
        word_leans(design.words[0], np.arange(400), outcomes, Progress()).own,
        matrix_of(design),
        outcomes.parts == 2,
    )
    oracle = Ridge(2, fit_intercept=False).fit(matrix[~held], outcomes.truth[~held] - outcomes.truth[~held].mean())
    assert np.corrcoef(own[held, 0], oracle.predict(matrix[held]))[0, 1] > 0.999


@pytest.mark.parametrize("name", ["logistic", "naive_bayes"])
def test_linear_models_weigh_the_words_as_scikit_learn_does(name):
    frame, fixed = reviews().drop(columns="price"), {"C": 0.3} if name == "logistic" else {}
    plan = Plan(test_size=0, models=(name,), settings={name: fixed}, calibration="none")
    predictor = train(table_of(frame), plan)[name].predictor
    design = predictor.encoder.encode(table_of(frame))
    if name == "logistic":
        oracle, matrix = LogisticRegression(alpha=1 / 0.3, tol=1e-8, max_iter=999), 3 * matrix_of(design)
    else:
        oracle, matrix = MultinomialNB(), design.words[0].marks(len(predictor.encoder.texts[0].words))
    expected = oracle.fit(matrix, frame.outcome).predict_proba(matrix)
    np.testing.assert_allclose(predictor.probabilities(table_of(frame)), expected, atol=0.02)


@pytest.fixture(scope="module")
def study():
    frame = reviews()
    frame.loc[::15, "review"] = None
    plan = Plan(models=("logistic", "naive_bayes", "tree", "svm"), settings={"svm": {"kernel": "linear"}})
    return train(table_of(frame), plan)


@pytest.mark.parametrize("name", ["logistic", "naive_bayes", "tree", "svm"])
def test_explanations_find_the_telling_words(study, name):
    result, development = study[name], study.development
    assert next(iter(importance(study, name, Progress()).rises)) == "review"
    named = words_chart(development, "review", Progress(), result.predictor).y.categories
    assert {"broken", "refund"} <= set(named[:8]) and {"lovely", "superb"} <= set(named[-8:])
    text = "The <b>parcel</b> came BROKEN, but superb"
    reasons = case_reasons(result, with_text(case_at(development, 1), "review", text), 1, Progress())
    pieces = reasons.texts[0].pieces
    assert "".join(piece for piece, _ in pieces) == text
    assert [pick(pieces, key=lambda piece: piece[1])[0] for pick in (max, min)] == ["BROKEN", "superb"]


def test_a_texts_reason_is_its_change_from_an_empty_text(study):
    predictor, rows = study["logistic"].predictor, study.development.feature_table.take(np.arange(5))
    moves = contributions(predictor, rows, np.ones(5, int), Progress())[:, predictor.columns.index("review")]
    case = case_at(study.development, 3)
    scores = [predictor.scores(each)[0, 1] for each in (case, with_text(case, "review", "?"))]
    assert moves[3] == pytest.approx(scores[0] - scores[1])
    assert next(iter(separations(study.development, Progress()))) == "review"


def test_a_text_scores_the_same_alone_as_in_a_batch_and_a_misspelling_still_tells(study):
    result, table = study["logistic"], table_of(reviews(20, seed=1))
    alone = [result.probabilities(table.take(np.array([row])))[0] for row in range(20)]
    np.testing.assert_allclose(alone, result.probabilities(table), atol=1e-8)
    bad, good = (
        result.probabilities(with_text(table.take(slice(1)), "review", each)) for each in ("refunded", "superbly")
    )
    assert bad[0, 1] > good[0, 1] + 0.2


def test_no_rare_word_leaves_in_a_card_or_a_data_free_project(tmp_path):
    frame = reviews()
    frame.loc[frame.index[frame.outcome == "yes"][:9], "review"] += " Quixotry"
    card, saved = tmp_path / "card.html", tmp_path / "model.cwb"
    analysis = workbench.run(frame, "outcome", models=["logistic"], card=card, final_test=True)
    analysis.without_data().save(saved)
    with zipfile.ZipFile(saved) as archive:
        written = [card.read_bytes().lower(), *(archive.read(name).lower() for name in archive.namelist())]
    assert b"refund" in written[0] and not any(b"quixo" in each or b"otry" in each for each in written)
    np.testing.assert_allclose(workbench.load(saved).predict_proba(frame), analysis.predict_proba(frame), atol=1e-9)
