"""A scored file keeps its input's form, and scores the same again."""

import csv
import gzip
import io
from codecs import BOM_UTF8

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support import synthetic
from workbench.core.scoring import score_file, score_frame, sheets
from workbench.core.table import limits

GRADES = {"east": "++", "north": "=1+1", "south": "-ve", "west": "@home"}
FRAME = (
    synthetic(300)
    .assign(ward=lambda frame: frame.ward.map(GRADES))
    .rename(columns={"visits": "warning", "age": "-age"})
)


@pytest.fixture(scope="module")
def deliverables():
    return workbench.run(FRAME, "outcome", models="lda", final_test=True)


@pytest.fixture(scope="module")
def score(deliverables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored")

    def score(data, name="scored.csv", scorer=deliverables.scorer):
        (folder / "new").write_bytes(data.encode() if isinstance(data, str) else data)
        score_file(scorer, folder / "new", folder / name)
        return (folder / name).read_bytes()

    return score


def rows_of(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


@pytest.mark.parametrize(
    ("separator", "decimal"), [(",", "."), (";", ","), (";", "."), ("\t", ","), ("|", "."), (" ", ".")]
)
def test_the_separator_and_decimal_mark_are_kept(deliverables, score, separator, decimal):
    text = FRAME.dropna().to_csv(index=False, sep=separator, decimal=decimal)
    scored = score(text)
    found = pd.read_csv(io.BytesIO(scored), sep=separator, decimal=decimal)
    np.testing.assert_allclose(found.probability, deliverables.predict(FRAME.dropna()).probability)
    assert [row[:3] for row in rows_of(scored, separator)[1:]] == [
        row[:3] for row in rows_of(text.encode(), separator)[1:]
    ]
    assert rows_of(score(scored), separator)[1][-3:] == rows_of(scored, separator)[1][-3:]


@given(
    st.lists(st.text('aé,"\r\n ', max_size=60).map("x{}x".format), min_size=8, max_size=8),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_cell_keeps_its_own_line_breaks(score, notes, ending):
    text = FRAME[:4].assign(first=notes[:4], second=notes[4:]).to_csv(index=False, lineterminator=ending, quoting=1)
    assert [row[6:8] for row in rows_of(score(text))[1:]] == [[a, b] for a, b in zip(notes[:4], notes[4:], strict=True)]


def test_a_late_accent_still_gets_a_byte_order_mark(score, monkeypatch):
    for module, name, value in ((limits, "PIECE", 4200), (sheets, "_MOVED", 1000)):
        monkeypatch.setattr(module, name, value)
    plain, late = (score(FRAME.assign(name=["a\r\nb"] * 299 + [last]).to_csv(index=False)) for last in ("Zoe", "Zoë"))
    assert plain.isascii() and late == BOM_UTF8 + plain.replace(b"Zoe", "Zoë".encode())
    assert plain.count(b'"a\r\nb"') == 299


@pytest.mark.parametrize("name", ["scored.csv", "scored.tsv", "scored.xlsx"])
def test_scoring_the_output_again_gives_the_same(score, name):
    header, *lines = FRAME.to_csv(index=False).splitlines()
    text = "\n".join([header, *lines[:9], "1,2", *lines[9:]])
    first, again = rows_of(score(text)), rows_of(score(score(text, name)), "\t" if "tsv" in name else ",")
    assert [row[-3:] for row in again] == [row[-3:] for row in first]
    assert {row[3] for row in first[1:]} == {"++", "'=1+1", "'-ve", "'@home", ""}


def test_a_workbook_has_numbers_by_the_inputs_decimal_mark_and_any_text(score):
    notes = ["1.234", "2,5", " a<b & _x0041_ ", "bell\a", "one\r\ntwo"]
    text = FRAME[:5].assign(note=notes).to_csv(index=False, sep=";", decimal=",")
    sheet = openpyxl.load_workbook(io.BytesIO(score(text, "scored.xlsx"))).active
    found = [openpyxl.utils.escape.unescape(each.value) if each.data_type == "s" else each.value for each in sheet["G"]]
    assert found == ["note", "1.234", 2.5, *notes[2:]] and sheet["A2"].value == FRAME["-age"][0]


def test_a_supposed_prevalence_reaches_the_probabilities(deliverables):
    observed = (FRAME.outcome == "yes").iloc[deliverables.project.study.development.rows].mean()
    own = deliverables.predict(FRAME).probability
    found = workbench.run(FRAME, "outcome", models="lda", final_test=True, prevalence=0.05).predict(FRAME).probability
    np.testing.assert_allclose(found / (1 - found), own / (1 - own) * (0.05 / 0.95) * (1 - observed) / observed)


def test_one_person_takes_one_slot_and_ties_are_said():
    frame = FRAME[["sex", "outcome"]].assign(patient_id=[f"P{row // 3}" for row in range(300)])
    model = workbench.run(frame, "outcome", models="lda", group="patient_id", capacity=30, per=300)
    found = model.predict(frame)
    assert frame.patient_id[found.decision == "yes"].nunique() == 30 == (found.decision == "yes").sum()
    assert any("tie" in note for note in found.attrs["notes"])
    assert "no “patient_id”" in model.predict(frame[["sex"]]).attrs["notes"][-1]


def test_a_gzipped_file_holds_what_the_plain_one_does_and_is_known_again(score, monkeypatch):
    monkeypatch.setattr(limits, "PIECE", 4200)
    text = FRAME.to_csv(index=False)
    for _ in range(2):  # the second replaces the first, as the workbench's own
        assert gzip.decompress(score(text, "scored.csv.gz")) == score(text)


def test_parquet_keeps_the_inputs_types_and_a_misshapen_rows_place(score, monkeypatch):
    monkeypatch.setattr(limits, "PIECE", 4200)
    header, *lines = FRAME.to_csv(index=False).splitlines()
    text = "\n".join([header, *lines[:9], "1,2", *lines[9:]])
    found = pd.read_parquet(io.BytesIO(score(text, "scored.parquet")))
    expected = pd.read_csv(io.BytesIO(score(text)))
    pd.testing.assert_series_equal(found.probability, expected.probability)
    assert found.warning[9].startswith("not scored")
    typed = pd.read_parquet(io.BytesIO(score(FRAME.to_parquet(), "scored.parquet")))
    pd.testing.assert_frame_equal(typed.iloc[:, : FRAME.shape[1]].set_axis(FRAME.columns, axis=1), FRAME)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table], ids=["Polars", "Arrow"])
def test_another_librarys_table_is_scored_as_one_of_its_own(deliverables, convert):
    expected, scored = (score_frame(deliverables.scorer, frame) for frame in (FRAME, convert(FRAME)))
    assert type(scored) is type(convert(FRAME))
    pd.testing.assert_frame_equal(scored.to_pandas(), expected)
