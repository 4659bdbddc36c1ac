"""Rare values are planted, and every output is searched for them."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.core.card.outputs import texts
from tests.support import synthetic
from workbench import Analysis
from workbench.core.decision import Policy, Scenario, with_figures
from workbench.core.features import CategoryInput, NumberInput
from workbench.core.subgroups import Bands, round_between
from workbench.core.table import Column, ColumnSpec, ColumnType

NUMBER = re.compile(r"(?<![\w.])\d[\d,]*\.?\d*")


def contents(analysis, folder):
    """The text and the numbers of the data-free project, which holds the whole card with its plots."""
    handed = analysis.without_data()
    handed.save(folder / "handed.cwb")
    with zipfile.ZipFile(folder / "handed.cwb") as archive:
        documents = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".json")]
        arrays = [np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith(".npy")]
    numbers = [float(each) for array in arrays for each in array.ravel()]
    json.loads(documents[0], parse_float=lambda text: numbers.append(float(text)))
    written = NUMBER.findall(documents[0].replace(",", " ") + re.sub(r"(?<=\d),(?=\d{3}\b)", "", documents[0]))
    return "\n".join(documents), np.array(numbers + [float(each.replace(",", "")) for each in written])


def assert_absent(analysis, folder, names=(), values=()):
    text, numbers = contents(analysis, folder)
    assert [name for name in names if name.casefold() in text.casefold()] == []
    assert [value for value in values if np.isclose(numbers, value, rtol=0, atol=1e-6).any()] == []
    return text


def planted(rows=400):
    frame, random = synthetic(rows), np.random.default_rng(1)
    positives = frame.index[frame.outcome == "yes"]
    frame["salary"] = (50_000 + 900 * (frame.age - 50) + random.normal(0, 3000, rows)).round() + 0.37
    frame["settlement"], frame["load"], frame["fine"], frame["kind"] = 0.0, np.nan, 0.0, "usual"
    frame.loc[positives[:4], "settlement"] = 43217.89
    frame.loc[positives[4:11], "load"] = 71234.5 + 1111.1 * np.arange(7)
    frame.loc[positives[11:18], "fine"] = 5432.1 + 321.3 * np.arange(7)
    frame.loc[positives[18:27], "ward"] = "Leprosarium"
    frame.loc[positives[27:34], "kind"] = "Anthrax"
    return frame, {*frame.salary, *frame.load.dropna(), *frame.fine, *frame.settlement} - {0}


@pytest.mark.parametrize(
    ("rows", "model", "setting"),
    [(400, "logistic", "logistic.splines=yes"), (130, "logistic", "logistic.C=10"), (130, "tree", "tree.pruning=0")],
)
def test_no_rare_level_or_number_leaves(tmp_path, rows, model, setting):
    frame, values = planted(rows)
    groups = ["ward", "salary", "settlement", "load", "fine,kind"]
    options = {"subgroup": groups, "order": "ward=west,Leprosarium,east", "set": setting}
    analysis = workbench.run(frame, "outcome", models=model, final_test=True, **options)
    assert_absent(analysis, tmp_path, ["Leprosarium", "Anthrax", "43217", "43,217"], values)


def test_no_format_of_the_card_names_one(tmp_path):
    frame, values = planted()
    analysis = workbench.run(frame, "outcome", models="logistic", subgroup=["ward", "fine"], final_test=True)
    found = "".join([*texts(analysis, tmp_path), *(path.read_text() for path in tmp_path.glob("*/*.svg"))])
    found = found.replace(",", "")
    assert [each for each in ("Leprosarium", "Anthrax", *map(str, values)) if each in found] == []


@pytest.mark.parametrize("model", ["logistic", "tree", "naive_bayes"])
def test_the_probabilities_stay_the_same(model):
    frame = planted()[0]
    analysis = workbench.run(frame, "outcome", models=model)
    handed = analysis.without_data()
    assert handed.handover.changes == ()
    assert handed.predict(frame).probability.to_numpy() == pytest.approx(analysis.predict(frame).probability, abs=1e-9)


@pytest.mark.parametrize("model", ["logistic", "tree"])
def test_what_few_entities_hold_does_not_leave_and_the_change_is_told(tmp_path, model):
    frame = synthetic(900)
    frame["patient"] = [f"P{row // 15:03d}" for row in range(len(frame))]
    frame["bonus"], frame["grant"] = 0.0, 0.0
    frame.loc[:59, ["ward", "outcome", "bonus"]] = "Leprosarium", "yes", 8765.43
    frame.loc[60:119, ["ward", "outcome"]] = "Plaguehouse", "no"
    frame.loc[120:179, "grant"] = np.repeat([1234.56, 2345.67, 3456.78, 4567.89], 15)
    groups = ["ward", "bonus", "grant"]
    analysis = workbench.run(frame, "outcome", models=model, group="patient", use=groups, subgroup=groups, test_size=0)
    assert_absent(analysis, tmp_path, ["Leprosarium", "Plaguehouse"], {*frame.bonus, *frame.grant} - {0})
    handed = analysis.without_data()
    same = np.isclose(handed.predict(frame).probability, analysis.predict(frame).probability)
    assert same[180:].all() and f"{(~same).sum()} rows" in handed.handover.changes[0]


def test_typed_values_and_notices_are_withheld(tmp_path):
    frame = synthetic(500, 4).astype({"age": object, "visits": object})
    frame.loc[:5, "outcome"], frame.loc[6:8, "outcome"], frame.loc[9:16, "outcome"] = "Kuru", "Scrapie", "Rabies"
    frame.loc[20:22, "age"], frame.loc[23, "visits"], frame.loc[24, "dose"] = "refusedbyjo", 31337, 987654321.5
    frame.loc[25:26, "ward"] = "NoRtH"
    frame.to_csv(tmp_path / "table.csv", index=False)
    options = {"merge_classes": "grade a,Kuru", "drop_classes": "Scrapie", "class_cost": "Rabies:grade d=5"}
    options["set"] = "bayes.priors=Rabies:0.1,grade a or Kuru:0.3,grade b:0.2,grade c:0.2,grade d:0.2"
    options |= {"missing": "refusedbyjo", "marks": "visits=31337", "keep_apart": "ward=NoRtH"}
    analysis = workbench.run(tmp_path / "table.csv", "outcome", models="bayes", final_test=True, **options)
    text = assert_absent(analysis, tmp_path, ["Kuru", "Scrapie", "Rabies", "refusedbyjo", "987654", "987,654"], [31337])
    assert "NoRtH" not in text and "WITHHELD" in text
    assert len(analysis.without_data().handover.changes) == 2
    assert analysis.without_data().monitor(tmp_path / "table.csv")


@pytest.mark.parametrize(
    "aim", [{"best": "youden"}, {"capacity": 100, "per": 1000}, {"cost_fp": 1, "cost_fn": 4}, {"threshold": 1e6}]
)
def test_a_threshold_is_no_ones_score(tmp_path, aim):
    frame = synthetic()
    frame["points"] = 6000 + 40 * frame.age.round() + np.random.default_rng(0).integers(0, 40, len(frame)) + 0.37
    analysis = workbench.run(
        frame, "outcome", models="lda", score_column="points", select="points", final_test=True, **aim
    )
    project = analysis.project
    pinned = [Scenario("Then", Policy(threshold=frame.points[0]), project.model)]
    pinned = with_figures(pinned, project.series, project.model, project.study.classes)
    analysis = Analysis(replace(project, scenarios=tuple(pinned)))
    assert_absent(analysis, tmp_path, ["earlier run"], set(frame.points))
    assert (analysis.without_data().predict(frame).decision == analysis.predict(frame).decision).all()
    assert analysis.card().figures["test"]["tp"] == analysis.figures["test"]["tp"]


def test_a_model_that_learned_exact_values_is_stripped_of_them(tmp_path):
    """As the first release learned them."""
    frame, values = planted()
    project = workbench.run(frame, "outcome", models="logistic", test_size=0).project
    predictor, salaries = project.result.predictor, np.sort(frame.salary)

    def exact(source):
        match source:
            case NumberInput(column="salary"):
                return replace(source, median=salaries[200], low=salaries[0], high=salaries[-1])
            case CategoryInput(column="settlement"):
                return replace(source, pair=(0, 43217.89), levels=("0", "43217.89"), pooled=())
            case CategoryInput(column="kind"):
                return replace(source, levels=("usual", "Anthrax"), pooled=())
        return source

    encoder = type(predictor.encoder)(*(tuple(map(exact, inputs)) for inputs in predictor.encoder.kinds))
    older = replace(project.result, predictor=replace(predictor, encoder=encoder))
    analysis = Analysis(project.with_run(study=replace(project.study, results=(older, *project.study.results[1:]))))
    assert_absent(analysis, tmp_path, ["Anthrax", "43217"], values)
    assert analysis.without_data().predict(frame).probability.to_numpy() == pytest.approx(
        analysis.predict(frame).probability
    )


@pytest.mark.parametrize(
    ("model", "setting"), [("tree", "tree.pruning=0"), ("naive_bayes", "naive_bayes.numbers=binned")]
)
def test_a_cut_beside_a_common_value_does_not_give_its_neighbour_away(model, setting):
    frame = synthetic()
    positives = frame.index[frame.outcome == "yes"][:60]
    frame["debt"] = 0.0
    frame.loc[positives, "debt"] = 43217.89 + 100 * np.arange(60)
    analysis = workbench.run(frame[["debt", "outcome"]], "outcome", models=model, set=setting, test_size=0)

    def first_cut(predictor):
        cuts = predictor.model.threshold if model == "tree" else predictor.model.numbers[0].edges
        return float(predictor.encoder.numbers[0].restore(cuts[0]))

    assert first_cut(analysis.scorer.predictor) * (2 if model == "tree" else np.e) == pytest.approx(43217.89)
    assert first_cut(analysis.without_data().scorer.predictor) == pytest.approx(20_000)


def test_a_column_named_for_a_kind_of_person_keeps_its_levels():
    frame = synthetic().rename(columns={"sex": "student"})
    assert workbench.run(frame, "outcome", models="lda").without_data().handover.changes == ()


@given(st.lists(st.tuples(st.integers(0, 40) | st.floats(-1e6, 1e6, width=32), st.integers(1, 12)), max_size=40))
def test_no_band_has_a_rare_edge_or_a_thin_end(held):
    values = np.array([value for value, rows in held for _ in range(rows)], float)
    bands = Bands.of(Column(ColumnSpec("x", ColumnType.NUMBER), values))
    for edge in bands.edges:
        assert not 0 < (values == edge).sum() < 10 and min((values < edge).sum(), (values >= edge).sum()) >= 10


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6))
def test_a_round_number_lies_strictly_between(low, gap):
    assert low < round_between(low, low + gap) < low + gap
