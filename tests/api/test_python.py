"""The Python interface, as its manual describes it."""

import inspect
from argparse import ArgumentParser
from html.parser import HTMLParser

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics

import workbench
from tests.support import synthetic
from workbench.cli import run
from workbench.core.workflow import Request

FRAME, LATER = synthetic(300), synthetic(120, seed=1)
MARKUP = "<script>alert(1)</script>"


def trained(frame=FRAME, target="outcome", **options):
    return workbench.run(frame, target, **{"models": "lda"} | options)


@pytest.fixture(scope="module")
def analysis():
    return trained(models=["lda", "naive_bayes"], threshold=0.3, final_test=True)


def test_every_option_is_a_documented_keyword_and_a_field_of_the_request():
    run.add_arguments(parser := ArgumentParser())
    arguments = vars(parser.parse_args(["table.csv", "--target", "y"]))
    keywords = dict(inspect.signature(workbench.run).parameters)
    assert (
        keywords.keys() - {"data", "unknown"} == arguments.keys() - {"file"} == {*Request.__dataclass_fields__, "json"}
    )
    assert all(name in workbench.run.__doc__ for name in keywords.keys() - {"unknown"})
    defaults = {name: each.default for name, each in keywords.items() if each.kind is each.KEYWORD_ONLY}
    assert Request.among(defaults | {"target": "y"}) == Request.among(arguments) == Request(target=("y",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"help": True}, "no setting “help”"),
        ({"nonsense": False}, "no setting “nonsense”"),
        ({"treshold": None}, "Did you mean “threshold”"),
        ({"threshold": [0.2, 0.9]}, r"one number, not \[0.2, 0.9\]. \(threshold=\)$"),
        ({"threshold": True}, "one number"),
        ({"threshold": 0.2, "min_recall": 0.9}, r"one goal.*\(min_recall=, threshold=\)"),
        ({"seed": 1.5}, "whole number"),
        ({"split": "sideways"}, "one of auto, random"),
        ({"final_test": "perhaps"}, "true or false"),
        ({"save": 3}, "a path"),
        ({"capacity": 5}, r"\(capacity=, per=\)"),
    ],
)
def test_a_bad_keyword_is_refused_in_pythons_terms(options, message):
    with pytest.raises(workbench.InputError, match=message) as refusal:
        trained(**options)
    assert "--" not in str(refusal.value)


def test_lists_dictionaries_and_numpy_values_mean_what_the_options_do():
    loose = {"target": 3, "positive": False, "ignore": np.array(["a", "b"]), "seed": np.int64(4), "per": 100}
    loose |= {"set": {"knn.k": 25}, "order": {"size": ["S", "M, or so"]}, "subgroup": ["a", ("a", "b")]}
    assert Request.of(loose) == Request(
        target=("3",),
        positive=("False",),
        ignore=("a", "b"),
        seed=4,
        per="100",
        set=("knn.k=25",),
        order=('size=S,"M, or so"',),
        subgroup=("a", "a,b"),
    )


@pytest.mark.parametrize("kind", ["path", "polars", "arrow"])
def test_every_kind_of_table_gives_the_same_figures(analysis, kind, tmp_path):
    def converted(frame):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        return {"path": tmp_path / "rows.csv", "polars": pl.from_pandas(frame), "arrow": pa.table(frame)}[kind]

    assert trained(converted(FRAME)).figures["models"]["lda"]["roc_auc"] == analysis.figures["models"]["lda"]["roc_auc"]
    assert analysis.predict_proba(converted(LATER)) == pytest.approx(analysis.predict_proba(LATER))
    assert analysis.monitor(converted(LATER))["performance"] == analysis.monitor(LATER)["performance"]


@pytest.mark.parametrize(
    "names", [{"no": "well", "yes": "ill"}, {"no": 10, "yes": 9}, {"no": False, "yes": True}], ids=str
)
def test_scikit_learn_measures_what_the_final_test_did(names):
    frame = FRAME.assign(outcome=FRAME.outcome.map(names))
    model = trained(frame, threshold=0.3, final_test=True)
    test, figures = frame.iloc[model.project.final.rows], model.figures["test"]
    assert model.classes_.tolist() == sorted(names.values())
    for each in (model, model.without_data()):
        probabilities = each.predict_proba(test)
        assert metrics.log_loss(test.outcome, probabilities) == pytest.approx(figures["log_loss"], rel=1e-3)
        assert metrics.roc_auc_score(test.outcome, probabilities[:, 1]) == pytest.approx(figures["roc_auc"])
    assert metrics.get_scorer("roc_auc")(model.classifier, test, test.outcome) == pytest.approx(figures["roc_auc"])
    assert model.classifier.score(test, test.outcome) == pytest.approx((figures["tp"] + figures["tn"]) / len(test))


def test_several_classes_follow_their_sorted_order():
    frame = synthetic(300, 3).replace({"grade a": "low", "grade b": "mid", "grade c": "high"})
    model = trained(frame, order={"outcome": ["low", "mid", "high"]}, final_test=True)
    test = frame.iloc[model.project.final.rows]
    assert model.classes_.tolist() == ["high", "low", "mid"]
    assert metrics.log_loss(test.outcome, model.predict_proba(test)) == pytest.approx(model.figures["test"]["log_loss"])


def test_the_leaderboard_is_ranked_and_the_reprs_are_short(analysis):
    board = analysis.leaderboard
    assert board.log_loss.is_monotonic_increasing and set(board.index) == {"lda", "naive_bayes", "baseline"}
    assert board.index[board.selected].tolist() == [analysis.figures["selected"]]
    assert analysis.without_data().leaderboard.equals(board)
    assert max(len(repr(each)) for each in (analysis, analysis.card(), analysis.classifier, analysis.project)) < 200


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found[tag] = dict(attributes)


def test_a_notebook_shows_names_as_text():
    frame = FRAME.rename(columns={"outcome": MARKUP, "dose": f'">{MARKUP}'})
    analysis = trained(frame, MARKUP, score_column=f'">{MARKUP}')
    board, card = Tags(analysis._repr_html_()).found, Tags(analysis.card()._repr_html_()).found
    assert "table" in board and "script" not in board and list(card) == ["iframe"]
    page = card["iframe"]["srcdoc"]
    assert "&lt;script&gt;" in page and "script" not in Tags(page).found


def test_a_misshapen_line_keeps_its_place(analysis, tmp_path):
    lines = LATER.to_csv(index=False, sep=";").splitlines()
    (tmp_path / "rows.csv").write_text("\n".join([*lines[:4], lines[4] + ";x;y", *lines[5:]]))
    scored, expected = analysis.predict(tmp_path / "rows.csv", separator="semicolon"), analysis.predict(LATER)
    assert scored.warning[3].startswith("not scored") and scored.drop(3).equals(expected.drop(3))


def test_reading_keywords_reach_a_table_in_memory():
    assert "west" not in trained(missing="west").project.table["ward"].levels
