"""New rows are read as the training file was, unless they prove another way."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.support import synthetic
from workbench.core.base import InputError
from workbench.core.reading import set_role
from workbench.core.scoring import equivalents, score_file
from workbench.core.table import Role, limits

FRAME = synthetic(1200).assign(smoker=lambda frame: np.where(frame.visits % 2, "yes", "no"))[:300]
CITIES = {"east": "Łódź", "north": "Poznań", "south": "Kraków", "west": "Gdańsk"}
QUICK = {"models": "lda", "final_test": True}


@pytest.fixture(scope="module")
def analysis():
    return workbench.run(FRAME, "outcome", **QUICK)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scored(tmp_path):
    """The probabilities that a file gets, and what is said about it."""

    def scored(analysis, name):
        tally = score_file(analysis.scorer, tmp_path / name, tmp_path / "out.csv")
        place = tally.header.index("probability")
        return [row[place] for row in tally.preview], " ".join(tally.sentences(analysis.scorer))

    return scored


def as_trained(analysis):
    return pytest.approx(analysis.scorer.probabilities(analysis.project.table)[:200, 1])


def saved(analysis, without_data):
    (analysis.without_data() if without_data else analysis).save("model.cwb")
    return workbench.load("model.cwb")


@pytest.mark.parametrize("without_data", [False, True])
def test_the_training_sheet_is_read_and_named(scored, without_data):
    with pd.ExcelWriter("two.xlsx") as book:
        FRAME.assign(age=FRAME.age + 30).to_excel(book, sheet_name="old", index=False)
        FRAME.to_excel(book, sheet_name="new", index=False)
    analysis = workbench.run("two.xlsx", "outcome", sheet="new", **QUICK)
    found, said = scored(model := saved(analysis, without_data), "two.xlsx")
    assert found == as_trained(analysis) and "Read “new”" in said
    assert not model.monitor("two.xlsx")["drift"]
    with pd.ExcelWriter("other.xlsx") as book:
        FRAME.add_prefix("other ").to_excel(book, sheet_name="new", index=False)
        FRAME.to_excel(book, sheet_name="June", index=False)
    assert scored(model, "other.xlsx")[0] == as_trained(analysis)


@pytest.mark.parametrize("trained", ["cp1250", "utf-8"])
def test_the_encoding_follows_training_unless_the_file_proves_another(scored, trained):
    frame = FRAME.assign(ward=FRAME.ward.map(CITIES))
    frame.to_csv("table.csv", index=False, encoding=trained)
    analysis = workbench.run("table.csv", "outcome", encoding=trained, **QUICK)
    for encoding in ("cp1250", "utf-8", "utf-16"):
        frame.to_csv("new.csv", index=False, encoding=encoding)
        found, said = scored(analysis, "new.csv")
        assert found == as_trained(analysis) and "warning column" not in said


def test_the_number_format_follows_training_unless_the_file_proves_another(scored):
    amounts = (FRAME.age * 100).round().astype(int)
    grouped = FRAME.assign(age=[f"{amount:,}".replace(",", ".") for amount in amounts])
    grouped.to_csv("table.csv", index=False)
    analysis = workbench.run("table.csv", "outcome", format="age=comma", **QUICK)
    assert analysis.project.table["age"].values.tolist() == amounts.tolist()
    assert scored(analysis, "table.csv")[0] == as_trained(analysis)
    FRAME.assign(age=[f"{amount:,}" for amount in amounts], dose=FRAME.dose + 0.00001).to_csv("points.csv", index=False)
    FRAME.assign(age=amounts, dose=FRAME.dose + 0.00001).to_csv("commas.csv", index=False, sep=";", decimal=",")
    analysis = workbench.run("commas.csv", "outcome", **QUICK)
    assert scored(analysis, "points.csv")[0] == as_trained(analysis)


def test_a_stated_first_row_of_data_never_drops_a_case(scored, tmp_path):
    header, *lines = FRAME.to_csv(index=False).splitlines()
    (tmp_path / "table.csv").write_text("\n".join([header, "a,b,c,d,e,f,g", *lines]))
    analysis = workbench.run("table.csv", "outcome", data_row=3, **QUICK)
    FRAME.to_csv("plain.csv", index=False)
    assert scored(analysis, "table.csv")[0] == scored(analysis, "plain.csv")[0] == as_trained(analysis)


@pytest.mark.parametrize("without_data", [False, True])
@pytest.mark.parametrize("code", [-999, 9999, -8])
def test_a_missing_code_is_missing_in_a_column_that_never_had_it(code, without_data):
    frame = FRAME.assign(visits=FRAME.visits.mask(FRAME.index < 20, -8), dose=FRAME.dose / 10 + 1)
    model = saved(workbench.run(frame, "outcome", marks="visits=-8", **QUICK), without_data)
    found = model.predict(frame[:1].assign(dose=code))
    assert found.probability[0] == model.predict(frame[:1].assign(dose=np.nan)).probability[0]
    assert f"“{code}” was read as missing" in found.attrs["notes"][0]


def test_a_number_that_training_could_have_held_is_no_code():
    frame = FRAME.assign(age=(FRAME.age - 50) * 100)
    found = workbench.run(frame, "outcome", **QUICK).predict(
        frame[:3].assign(age=[-1000, -999, -998]).assign(**FRAME.drop(columns="age").iloc[0])
    )
    assert found.probability.is_monotonic_increasing and not found.attrs["notes"]


@pytest.mark.parametrize("words", [("Y", "N"), ("TRUE", "FALSE"), (1, 0), ("ja", "nein"), ("Sí", "No")])
def test_other_words_for_yes_and_no_score_and_monitor_the_same(analysis, words):
    spelling = dict(zip(("yes", "no"), words, strict=True))
    new = FRAME.assign(smoker=FRAME.smoker.map(spelling), outcome=FRAME.outcome.map(spelling), sex=FRAME.sex.str[0])
    found = analysis.predict(new)
    assert found.probability.equals(analysis.predict(FRAME).probability) and not found.warning.any()
    assert analysis.monitor(new)["performance"] == analysis.monitor(FRAME)["performance"]


@pytest.mark.parametrize(
    ("known", "new", "meant"),
    [
        ("self-employed|Łódź", "Self Employed|Lodz", "self-employed|Łódź"),
        ("low|medium|high", "L|H", "low|high"),
        ("M|F", "Woman|man", "F|M"),
        ("0|1", "yes|no", "1|0"),
        ("jan|may", "January|June", "jan|"),
        ("no|yes|unknown", "Y|N", "yes|no"),
        ("no|yes", "1|2", "|"),
        ("no|yes", "M|F", "|"),
        ("0|1|2", "yes|no", "|"),
        ("N|S|Y", "yes|no", "|"),
        ("A+|B", "A-|B+", "|"),
        ("1-2|<5", "12|>5", "|"),
        ("north|south|none", "N|S", "|"),
        ("single|married", "married|S", "|"),
    ],
)
def test_a_spelling_is_mapped_only_where_there_is_no_doubt(known, new, meant):
    found = equivalents(known.split("|"), dict.fromkeys(new.split("|"), 10))
    assert [found.get(text, "") for text in new.split("|")] == meant.split("|")


@pytest.mark.parametrize(
    "change",
    [{"smoker": FRAME.smoker.map({"yes": 1, "no": 2})}, {"age": FRAME.age.astype(str) + " years"}],
    ids=list("ab"),
)
def test_a_column_that_is_mostly_not_understood_is_refused_by_name(analysis, scored, change, tmp_path):
    FRAME.assign(**change).to_csv("new.csv", index=False)
    for use in (analysis.predict, analysis.monitor, lambda _: scored(analysis, "new.csv")):
        with pytest.raises(InputError, match=f"In “{next(iter(change))}”, 300 of 300"):
            use(FRAME.assign(**change))
    assert not (tmp_path / "out.csv").exists()


def test_most_means_of_the_whole_file(analysis, scored, monkeypatch):
    monkeypatch.setattr(limits, "PIECE", 4200)
    FRAME.assign(ward=FRAME.ward.mask(FRAME.index < 140, "annex")).to_csv("new.csv", index=False)
    assert "ward has a new level (140)" in scored(analysis, "new.csv")[1]


def test_new_levels_are_no_fault_where_they_are_to_be_expected(analysis):
    frame = FRAME.assign(zip_code=[f"z{row // 3}" for row in range(300)], month=["jan", "feb"] * 150)
    model = workbench.run(frame, "outcome", type="zip_code=category", use="zip_code", **QUICK).without_data()
    assert len(model.predict(frame.assign(zip_code="x" + frame.zip_code, month="mar"))) == 300
    sparse = FRAME.assign(ward=FRAME.ward.where(FRAME.index < 15))
    assert len(workbench.run(sparse, "outcome", **QUICK).without_data().predict(sparse)) == 300
    assert analysis.monitor(FRAME.assign(ward=FRAME.ward.mask(FRAME.index < 200, "annex")))["features"]


@pytest.mark.parametrize("values", [(0, 1), (False, True), (0.0, 1.0), ("0", "1"), (2, 4)], ids=str)
@pytest.mark.parametrize("is_file", [False, True])
def test_decisions_have_the_targets_type(analysis, values, is_file):
    spelling = dict(zip(("no", "yes"), values, strict=True))
    frame = FRAME.assign(outcome=FRAME.outcome.map(spelling))
    frame.to_csv("table.csv", index=False)
    model = saved(workbench.run("table.csv" if is_file else frame, "outcome", **QUICK), False)
    found = model.predict(frame if is_file else frame.drop(columns="outcome")).decision
    assert found.dtype == frame.outcome.dtype and found.equals(analysis.predict(FRAME).decision.map(spelling))


@pytest.mark.parametrize("without_data", [False, True])
@pytest.mark.parametrize("trouble", ["changed since training", "wrong scale"])
def test_a_stale_or_faulty_model_says_so_wherever_it_is_used(analysis, command, without_data, trouble):
    project = analysis.project.with_run(final=None)
    if trouble == "wrong scale":
        faulty = replace(project.result, predictor=replace(project.result.predictor, fault=trouble))
        results = tuple(faulty if each is project.result else each for each in project.study.results)
        troubled = workbench.Analysis(project.with_run(study=replace(project.study, results=results)))
    else:
        troubled = workbench.Analysis(project.with_source(set_role(project.table, ["age"], Role.IGNORED)))
    with pytest.warns(UserWarning, match=trouble):
        model = saved(troubled, without_data)
    with pytest.warns(UserWarning, match=trouble):
        model.predict(FRAME)
    FRAME.to_csv("new.csv", index=False)
    for words in ("score new.csv --out out.csv", "monitor new.csv", "monitor new.csv --json", "card --out card.json"):
        name, *others = words.split()
        assert trouble in "".join(command(name, "model.cwb", *others)[1:])
