"""The files that other programs save, and data frames."""

import sqlite3
import zipfile
from compression import bz2, lzma, zstd
from contextlib import closing, suppress
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

from workbench.core.base import InputError, Progress
from workbench.core.reading import (
    Body,
    find_changes,
    joined,
    open_source,
    read_pasted,
    read_table,
    set_missing_marks,
    table_from_frame,
    typed_chunks,
)
from workbench.core.table import AUTOMATIC, ReadOptions, texts_of

ROWS = 40
FRAME = pd.DataFrame(
    {
        "age": [20.0 + row * 7 % 50 for row in range(ROWS)],
        "dose": [1.125 + row / 4 for row in range(ROWS)],
        "town": [("Łódź", "Gent, Oost", "l'Aquila")[row % 3] for row in range(ROWS)],
        "seen": [date(2024, 1, 1) + timedelta(9 * row) for row in range(ROWS)],
        "renewed": [("no", "yes")[row % 4 == 0] for row in range(ROWS)],
    }
)
CSV = FRAME.to_csv(index=False)


def content(table):
    return [(column.name, column.type, column.role, texts_of(column)) for column in table.columns]


def read_as(path, table):
    """As a model that was trained on `table` reads the file."""
    body = Body.of(open_source(path, AUTOMATIC, Progress(), np.inf), AUTOMATIC)
    return joined(typed_chunks(body, table.schema, Progress()), "")


def to_sqlite(frame, path, name="cases"):
    with closing(sqlite3.connect(path)) as database:
        frame.astype({"seen": str}).to_sql(name, database, index=False)


def to_arff(frame, path):
    kinds = ["integer", "REAL", "{Łódź, 'Gent, Oost', 'l\\'Aquila'}", 'date "yyyy-MM-dd"', "{no,yes}"]
    attributes = [f"@Attribute '{name}' {kind}" for name, kind in zip(frame, kinds, strict=True)]
    quoted = frame.assign(town=[f"'{town.replace("'", "\\'")}'" for town in frame.town])
    rows = [", ".join(map(str, row)) for row in quoted.itertuples(index=False)]
    path.write_text("\n".join(["% About", "@RELATION cases", *attributes, "@DATA", "% none", *rows]), "utf-8")


WRITERS = {
    "xz": lambda frame, path: path.write_bytes(lzma.compress(CSV.encode())),
    "bzip2": lambda frame, path: path.write_bytes(bz2.compress(CSV.encode())),
    "Zstandard": lambda frame, path: path.write_bytes(zstd.compress(CSV.encode())),
    "Parquet": lambda frame, path: frame.set_axis(np.arange(ROWS) ** 2).to_parquet(path),
    "Feather": lambda frame, path: frame.to_feather(path),
    "SPSS": pyreadstat.write_sav,
    "packed SPSS": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "Stata": pyreadstat.write_dta,
    "SAS transport": pyreadstat.write_xport,
    "SQLite": to_sqlite,
    "ARFF": to_arff,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_format_gives_the_table_that_its_csv_gives(tmp_path, kind):
    WRITERS[kind](FRAME, path := tmp_path / "a #1 ü.data")
    expected = read_pasted(CSV)
    assert content(read_table(path)) == content(expected)
    assert content(read_as(path, expected)) == content(expected)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_short_gives_rows_or_a_clear_error(tmp_path, kind):
    WRITERS[kind](FRAME, path := tmp_path / "table")
    whole = path.read_bytes()
    for size in (40, len(whole) // 2, len(whole) - 9):
        path.write_bytes(whole[:size])
        with suppress(InputError):
            assert len(read_table(path)) <= ROWS


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table], ids=["pandas", "Polars", "Arrow"])
def test_a_data_frame_gives_the_table_that_its_csv_gives(convert):
    assert content(table_from_frame(convert(FRAME))) == content(read_pasted(CSV))


def test_a_polars_enum_is_ordered():
    sizes = pl.Series(["large", "small", "medium"] * 4, dtype=pl.Enum(["small", "medium", "large"]))
    column = table_from_frame(pl.DataFrame({"size": sizes, "y": [True, False] * 6}))["size"]
    assert (column.type, column.levels) == ("ordered", ("small", "medium", "large"))


def test_parquet_keeps_an_order_and_sets_aside_what_it_cannot_use(tmp_path):
    levels = ["small", "medium", "large"]
    frame = FRAME.assign(
        size=pd.Categorical(["large", "small", None, "medium"] * 10, levels, ordered=True),
        tags=[[row, 1] for row in range(ROWS)],
        photo=[b"\xff\xd8"] * ROWS,
        price=[Decimal("1.250") + row for row in range(ROWS)],
        wait=pd.to_timedelta(np.arange(ROWS) * 90, "s"),
        key=np.arange(ROWS) * 37.0 + 123_456_789_012,
    )
    parquet.write_table(pa.table(frame), tmp_path / "table.parquet", row_group_size=7)
    for table in (read_table(tmp_path / "table.parquet"), table_from_frame(frame.drop(columns="photo"))):
        assert (table["size"].type, table["size"].levels) == ("ordered", tuple(levels))
        assert table["tags"].role == "ignored" and "lists" in table["tags"].spec.reason
        assert (table["price"].values[1], table["wait"].values[1]) == (2.25, 1.5)
        assert texts_of(table["key"])[0] == "123456789012"


@pytest.fixture
def survey(tmp_path):
    frame = pd.DataFrame(
        {"agree": [1.0, 2, 3, 8] * 10, "scale": [1.0, 2, 3, 4, 5] * 8, "age": [*range(30, 68), 0, 0], "y": [0, 1] * 20}
    )
    labels = {
        "agree": {1: "Never", 2: "At times", 3: "Always", 8: "Refused"},
        "scale": {1: "Worst", 5: "Best"},
        "age": {0: "Unknown"},
        "y": {0: "Stayed", 1: "Left"},
    }
    missing = {"agree": [{"lo": 7, "hi": 9}], "age": [0]}

    def write(rows=slice(None)):
        path, measure = tmp_path / "survey.sav", {"agree": "ordinal"}
        pyreadstat.write_sav(
            frame[rows], path, variable_value_labels=labels, missing_ranges=missing, variable_measure=measure
        )
        return path

    write.frame, write.labels = frame, labels
    return write


def test_spss_labels_and_declared_missing_codes(survey):
    table = read_table(survey())
    assert (table["agree"].type, table["agree"].levels) == ("ordered", ("Never", "At times", "Always"))
    assert texts_of(table["y"])[:2] == ["Stayed", "Left"]
    assert table["scale"].values[:5].tolist() == [1, 2, 3, 4, 5]
    assert np.nanmin(table["age"].values) == 30
    assert [(change.kind, change.text) for change in find_changes(table["agree"])] == [("mark", "Refused")]
    assert "Refused" in set_missing_marks(table, "agree", [])["agree"].levels


def test_one_labelled_row_is_scored_as_it_was_trained(survey):
    table = read_table(survey())
    new = read_as(survey(slice(1)), table)
    assert [texts_of(column) for column in new.columns] == [["Never"], ["1"], ["30"], ["Stayed"]]


def test_stata_labels(survey, tmp_path):
    pyreadstat.write_dta(survey.frame.astype(int), tmp_path / "survey.dta", variable_value_labels=survey.labels)
    assert texts_of(read_table(tmp_path / "survey.dta")["agree"])[:4] == ["Never", "At times", "Always", "Refused"]


def test_the_largest_table_of_a_database_is_read_and_another_can_be_chosen(tmp_path):
    to_sqlite(FRAME[:5], path := tmp_path / "shop.db", 'a "few"')
    to_sqlite(FRAME, path)
    before = path.read_bytes()
    assert (len(read_table(path)), len(read_table(path, ReadOptions(sheet='a "few"')))) == (ROWS, 5)
    assert path.read_bytes() == before


def test_arff_codes_and_sparse_rows():
    head = "@relation r\n@attribute n numeric\n@attribute grade {1,2,3}\n@attribute y {no,yes}\n@data\n"
    table = read_pasted(head + "{0 2.5, 2 yes}\n{1 3}\n?,2,no,{4}\n")
    assert [texts_of(column) for column in table.columns] == [["2.5", "0", ""], ["1", "3", "2"], ["yes", "no", "no"]]
    assert table["grade"].type == "category"


@pytest.mark.parametrize(
    "head",
    [
        "y\tage\tgrade\tnote\nd\tc\td\ts\nclass\t\t\tmeta\n",
        "y\tage\tgrade\tnote\nno yes\tcontinuous\tdiscrete\tstring\nclass\t\t\tignore\n",
        "cD#y\tC#age\tD#grade\tmS#note\n",
    ],
)
def test_orange_types_and_flags(head):
    table = read_pasted(
        head + "".join(f"{('no', 'yes')[n % 2]}\t{20 + n}\t{n % 4}\t{'ab'[n % 2]}\n" for n in range(12))
    )
    assert len(table) == 12 and table["grade"].type == "category"
    assert {each.name: each.role for each in table.columns} == {
        "y": "target", "age": "feature", "grade": "feature", "note": "ignored"
    }  # fmt: skip


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b'{"a": 1}\n{"a": 2}\n', "JSON"),
        (b"<!DOCTYPE html><table>", "HTML"),
        (b'<?xml version="1.0"?>', "XML"),
        (lzma.compress(b"RDX3\nX\n\0\0\0\3"), "R data"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"\0\x01\0\0Standard ACE DB", "Access"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_the_format(tmp_path, data, name):
    (tmp_path / "table.csv").write_bytes(data)
    with pytest.raises(InputError, match=f"This file is [^.]*{name}"):
        read_table(tmp_path / "table.csv")


def test_a_word_document_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    with pytest.raises(InputError, match="Word document"):
        read_table(tmp_path / "table.docx")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["Łódź", "Kraków", "Poznań"]),
        ("cp932", ["東京都港区", "大阪市"]),
        ("cp1252", ["Zürich", "Bern"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("cp1254", ["Eskişehir", "İstanbul", "Muğla"]),
        ("cp949", ["서울특별시", "부산"]),
        ("gbk", ["北京市", "上海"]),
        ("big5", ["臺北市", "高雄"]),
    ],
)
def test_a_code_page_is_found_and_its_words_are_shown(tmp_path, encoding, words):
    lines = [f"{words[row % len(words)]},{row * 1.5},{('no', 'yes')[row % 2]}\n" for row in range(30)]
    (tmp_path / "table.csv").write_bytes("".join(["city,amount,outcome\n", *lines]).encode(encoding))
    table = read_table(tmp_path / "table.csv")
    assert set(table["city"].levels) == set(words)
    (notice,) = table.notices
    assert notice.code == "encoding" and f"“{words[0]}”" in notice.message


def test_a_wrong_guess_shows_in_the_notice_and_the_choice_mends_it(tmp_path):
    (tmp_path / "table.csv").write_bytes(("city,outcome\n" + "España,no\nMálaga,yes\nLeón,no\n" * 9).encode("cp1252"))
    guessed = read_table(tmp_path / "table.csv")
    assert all(f"“{level}”" in guessed.notices[0].message for level in guessed["city"].levels)
    assert "España" in read_table(tmp_path / "table.csv", ReadOptions(encoding="cp1252"))["city"].levels


def test_options_settle_a_frames_texts_and_leave_its_true_numbers_alone():
    frame = FRAME.assign(day=["01/02/2024", "03/04/2024"] * 20, cost=["1,250", "2,500", "3,750", "gone"] * 10)
    table = table_from_frame(frame, options=ReadOptions(decimal=",", date_order="mdy", missing_marks=("gone",)))
    assert [texts_of(table[name])[0] for name in ("day", "cost", "dose")] == ["2024-01-02", "1.25", "1.125"]
