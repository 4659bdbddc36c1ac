"""Which lines are cases, wherever they stand in a file of any size."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.base import InputError, Progress
from workbench.core.reading import Body, Text, absent_columns, read_pasted, read_table
from workbench.core.table import AUTOMATIC, ColumnSpec, ColumnType, ReadOptions, texts_of

NAMES = "a,b,c,id,n,y"
LINES = [f"{row * 1.5},{row % 17}.25,{row * 3},k{row},{row % 4},{('no', 'yes')[row % 2]}" for row in range(400)]


def rows_of(text, lines_a_piece, options=AUTOMATIC):
    """Each case with its line, and the lines left out, when the text arrives so many lines at a time."""
    lines = text.encode().splitlines(keepends=True)
    pieces = [b"".join(lines[start : start + lines_a_piece]) for start in range(0, len(lines), lines_a_piece)]
    rows, skipped = {}, {}
    for batch in Body.of(Text(lambda: iter(pieces), len(text), encoding="utf-8"), options).batches(Progress()):
        cells = zip(*(column.to_pylist() for column in batch.columns), strict=True)
        rows |= dict(zip(batch.lines.tolist(), cells, strict=True))
        skipped |= {row.line: row.reason for row in batch.skipped} | dict.fromkeys(batch.empty_lines, "Empty")
    return rows, skipped


@pytest.mark.parametrize("lines_a_piece", [1000, 351, 25])
@pytest.mark.parametrize(
    ("line", "identifier"),
    [
        ('5,15,25,"k,7",1,no', "k,7"),
        ('5,15,25, "k,7" ,1,no', "k,7"),
        ('5,15,25,"k""7",1,no', 'k"7'),
        ('5,15,25,"said \\"k\\", then 7",1,no', 'said "k", then 7'),
        ('5,15,25,"5\\", or more",1,no', '5", or more'),
        ('5,15,25,"C:\\k\\",1,no', "C:\\k\\"),
        ('5,15,25,"k\r\n7",1,no', "k\r\n7"),
        ('5,15,25,"k7,1,no', '"k7'),
        ('5,15,25,5" nail,1,no', '5" nail'),
        ('5,15,25,"Big" Joe,1,no', '"Big" Joe'),
        (f"5,15,25,{'k' * 200_000},1,no", "k" * 200_000),
        ("5,15,25,k7,1,no,", "k7"),
    ],
    ids=range(12),
)
def test_an_awkward_cell_far_down_is_kept(line, identifier, lines_a_piece):
    rows, skipped = rows_of("\n".join([NAMES, *LINES[:349], line, *LINES[349:]]), lines_a_piece)
    assert rows[351] == ("5", "15", "25", identifier, "1", "no") and not skipped
    assert len(rows) == 401 and max(rows) == 402 + line.count("\n")


@pytest.mark.parametrize("lines_a_piece", [1000, 351, 350])
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("5,15,25,k7,1", "5 fields where 6 are expected"),
        ("5,15,25,k7,1,no,1", "7 fields where 6 are expected"),
        ("", "Empty"),
        (" , ,,,,", "Empty"),
        (NAMES, "The names again"),
        (f"\ufeff{NAMES}", "The names again"),
        ("95,95,95,k348 Total,,", "Totals"),
        ("95,95,95,Subtotal,,", "Totals"),
    ],
)
def test_a_line_that_is_no_case_is_reported_however_the_file_is_cut(line, reason, lines_a_piece):
    rows, skipped = rows_of("\n".join([NAMES, *LINES[:349], line, *LINES[349:]]), lines_a_piece)
    assert skipped == {351: reason}
    assert [",".join(row) for row in rows.values()] == LINES


@pytest.mark.parametrize("lines_a_piece", [1000, 401, 402])
def test_totals_and_a_note_at_the_end(lines_a_piece):
    text = "\n".join([NAMES, *LINES, "95,95,95,Total,1600,", "Exported on Monday,,,,,"])
    assert rows_of(text, lines_a_piece)[1] == {402: "Totals", 403: "A note under the table"}


def test_a_nul_far_down_is_refused():
    with pytest.raises(InputError, match="NUL"):
        read_pasted("\n".join([NAMES, *LINES, "5,15,25,k\x007,1,no"]))


def test_short_rows_can_be_filled():
    table = read_pasted("\n".join([NAMES, *LINES[:30], "5,15", *LINES[30:60]]), ReadOptions(pad_short_rows=True))
    assert len(table) == 61 and (table["b"].values[30], texts_of(table["y"])[30]) == (15, "")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text('x" \\é\n\r;', max_size=6), min_size=1, max_size=12), st.integers(1, 20))
def test_whatever_the_csv_module_writes_is_read_back(cells, lines_a_piece):
    rows, text = [(str(place), cell, "1.5", "no") for place, cell in enumerate(cells)], io.StringIO()
    csv.writer(text).writerows([("n", "note", "x", "y"), *rows])
    options = ReadOptions(separator=",", header_row=1, data_row=2)
    assert list(rows_of(text.getvalue(), lines_a_piece, options)[0].values()) == rows


def test_figures_worked_out_below_the_table_are_no_cases():
    lines = [f"{60 + row},{(1, -1)[row % 2]},{('no', 'yes')[row % 3 == 0]}" for row in range(30)]
    table = read_pasted("\n".join(["pulse,flag,y", *lines, ",,", ",10,", "104,,"]))
    assert len(table) == 30 and table["flag"].type == "binary"


@pytest.mark.parametrize("last", ["70,1,no", "70,,no"])
def test_a_case_after_an_empty_row_is_a_case(last):
    lines = [f"{60 + row},{(1, -1)[row % 2]},{('no', 'yes')[row % 3 == 0]}" for row in range(30)]
    assert len(read_pasted("\n".join(["pulse,flag,y", *lines, ",,", last]))) == 31


QUALTRICS = ["StartDate,Q1,Q2", "Start Date,How old are you?,Will you renew this year if the price stays the same?"]
IMPORT_IDS = ",".join(f'"{{""ImportId"":""{key}""}}"' for key in "abc")


@pytest.mark.parametrize("responses", [1, 2, 40])
@pytest.mark.parametrize("head", [[*QUALTRICS, IMPORT_IDS], QUALTRICS], ids=["CSV", "workbook"])
def test_qualtrics_questions_are_the_names(head, responses):
    lines = [f"2024-03-01 10:{row:02}:00,{20 + row},{('Yes', 'No')[row % 2]}" for row in range(responses)]
    table = read_pasted("\n".join([*head, *lines]))
    assert [column.name for column in table.columns] == QUALTRICS[1].split(",") and len(table) == responses


def test_a_model_still_finds_a_surveys_columns_by_their_codes():
    text = "\n".join([*QUALTRICS, IMPORT_IDS, "2024-03-01,41,Yes\n"]).encode()
    layout = Body.of(Text(lambda: iter([text]), len(text), encoding="utf-8"), AUTOMATIC).layout
    assert not absent_columns([ColumnSpec("Q1", ColumnType.NUMBER)], layout)


@pytest.mark.parametrize("responses", [1, 2, 40])
def test_survey_monkey_questions_are_the_names(responses):
    head = ["Respondent ID,Own one?,Routes,,Rank,,Parks,,Why?", ",Response,A,B,A,B,Oak,Elm,Open-Ended Response"]
    lines = [f"{9000 + row},{('Yes', 'No')[row % 2]},A,B,1,2,Oak,,fun" for row in range(responses)]
    table = read_pasted("\n".join([*head, *lines]))
    names = ["Respondent ID", "Own one?", "Routes A", "Routes B", "Rank A", "Rank B", "Oak", "Elm", "Why?"]
    assert [column.name for column in table.columns] == names and len(table) == responses


@pytest.mark.parametrize("ends", [("Age", None), (None, "Age")])
def test_a_group_tells_repeated_names_apart(tmp_path, ends):
    book = openpyxl.Workbook()
    book.active.append([ends[0], "Before", None, "After", None])
    book.active.append([ends[1], "Weight", "Pulse", "Weight", "Pulse"])
    for row in range(20):
        book.active.append([20 + row, 70.5 + row, 60 + row % 7, 68.5, 61 + row % 5])
    book.save(tmp_path / "table.xlsx")
    names = [column.name for column in read_table(tmp_path / "table.xlsx").columns]
    assert names == ["Age", "Before Weight", "Before Pulse", "After Weight", "After Pulse"]
