"""Each way of saving a table must give the same table as its clean twin."""

import csv
import io
import zipfile
from compression import gzip, zstd
from datetime import date

import openpyxl
import pandas as pd
import pytest

from workbench.core.base import InputError
from workbench.core.reading import read_pasted, read_table, table_from_frame
from workbench.core.table import ReadOptions, texts_of

NAMES = ["name", "größe", "amount", "ward", "day", "outcome"]
ROWS = [
    [
        f"P{row:03d}",
        150 + row * 0.25 + row % 3,
        1000.5 + 137 * row,
        ("café", "north", "south")[row % 3],
        date(2024, 1 + row % 12, 1 + row * 5 % 28),
        ("no", "yes")[row % 4 == 0],
    ]
    for row in range(40)
]


def written(separator=",", end="\n", names=NAMES, rows=ROWS, **writers):
    """`writers` spell the columns that they name."""
    text = io.StringIO()
    cells = [[writers.get(name, str)(cell) for name, cell in zip(NAMES, row, strict=True)] for row in rows]
    csv.writer(text, delimiter=separator).writerows([names, *cells] if names else cells)
    return text.getvalue().replace("\r\n", end)


def content(table):
    return [(column.name, column.type, column.role, texts_of(column)) for column in table.columns]


CLEAN = written()
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(data, name="table.csv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_table(tmp_path / name, ReadOptions(**options))

    return read


def test_the_clean_table_is_read_as_it_was_written(read):
    table = read(CLEAN)
    assert [column.type for column in table.columns] == ["identifier", "number", "number", "category", "date", "binary"]
    assert table["amount"].values.tolist() == [row[2] for row in ROWS]
    assert table["day"].values.tolist() == [(row[4] - date(1970, 1, 1)).days for row in ROWS]
    assert texts_of(table["ward"]) == [row[3] for row in ROWS]


def comma(number):
    return str(number).replace(".", ",")


FORMS = {
    "semicolons": written(";"),
    "tabs": written("\t"),
    "pipes": written("|"),
    "a sep line": "sep=;\n" + written(";"),
    "Windows line ends": written(end="\r\n"),
    "old Mac line ends": written(end="\r"),
    "no last line end": CLEAN.rstrip(),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": written("\t").encode("utf-16"),
    "a Windows code page": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Zstandard": zstd.compress(CLEAN.encode()),
    "a title": "Readmissions, 2024\nExported on Monday\n\n" + CLEAN,
    "a padded title": "Readmissions,,,,,\n,,,,,\n" + CLEAN,
    "a title as wide as the table": "Report,Sales,North,Draft,Internal,Confidential\n" + CLEAN,
    "codes above the names": "Q1,Q2,Q3,Q4,Q5,Q6\n" + CLEAN,
    "groups above the names": "Patient,,Stay,,,Result\n" + CLEAN,
    "a units row": f"{HEADER}\n,cm,EUR,,,yes/no\n{BODY}",
    "a units row of dashes": f"{HEADER}\n,-,$,,-,\n{BODY}",
    "padded names": written(names=[f" {name} " for name in NAMES]),
    "empty rows": CLEAN.replace("\nP010", "\n\n,,,,,\nP010") + "\n\n",
    "a trailing separator": written(end=",\n"),
    "a totals row": CLEAN + f"Total,,{sum(row[2] for row in ROWS)},,,\n",
    "a total under another name": CLEAN + f"Yhteensä,,{sum(row[2] for row in ROWS)},,,\n",
    "a total with more words": CLEAN + ",Total patients,9.5,,,\n",
    "statistics": CLEAN + ",,,,,\nMean,155.2,3672,,,\nSD,3.1,1601,,,\nN,40,40,,,\n",
    "a label under the total": CLEAN + "Total,,146880,,,\n\nExported:,2024-03-01,,,,\n",
    "subtotals": CLEAN.replace("P020,", ",,46040,north Total,,\nP020,") + ",,100840,café Total,,\n",
    "a total above the names": "Total,6215.5,146880,,,\n" + CLEAN,
    "dates above the names": "Report:,Stays,Run by:,J,,\nFrom:,2024-01-01,To:,2024-03-31,2024-04-02,\n\n" + CLEAN,
    "a rule under the names": f"{HEADER}\n----,-----,------,----,---,-------\n{BODY}",
    "names in two rows": f"name,Measures,,Stay,,outcome\n,größe,amount,ward,day,\n{BODY}",
    "a survey's second row": f"name,größe,amount,Which?,,outcome\n,Response,Response,ward,day,Response\n{BODY}",
    "each line in one quoted cell": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "each line in one padded cell": written(end=";;\n"),
    "the names repeated": CLEAN.replace("\nP020", f"\n{HEADER}\nP020"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "every cell quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "decimal commas": written(";", größe=comma, amount=comma),
    "thousands marks": written(amount="{:,.2f}".format),
    "German thousands": written(";", größe=comma, amount=lambda x: f"{x:_.2f}".replace(".", ",").replace("_", ".")),
    "French thousands": written(";", größe=comma, amount=lambda x: comma(f"{x:_.2f} €").replace("_", "\u202f")),
    "currency signs": written(amount="${:,.2f}".format),
    "forints": written(";", größe=comma, amount=lambda x: comma(f"{x:_.1f} Ft").replace("_", " ")),
    "roubles": written(";", größe=comma, amount=lambda x: comma(f"{x:.2f}") + " руб."),
    "rand": written(amount="R {:.2f}".format),
    "exponents": written(amount="{:.6E}".format),
    "day first": written(day="{:%d/%m/%Y}".format),
    "month first": written(day="{:%m/%d/%Y}".format),
    "German dates": written(day="{:%d.%m.%Y}".format),
    "month names": written(day="{0:%b} {0.day}, {0:%Y}".format),
    "short month names": written(day="{:%d-%b-%y}".format),
    "times and zones": written(day="{:%Y-%m-%d}T00:00:00+02:00".format),
    "SAS times": written(day=lambda day: f"{day:%d%b%Y}:00:00:00".upper()),
    "Google Forms times": written(day="{:%Y/%m/%d} 12:00:00 AM GMT+1".format),
    "an Australian zone": written(day="{:%Y-%m-%d} 00:00 AEST".format),
    "Hungarian dates": written(day="{:%Y. %m. %d.}".format),
    "Croatian dates": written(day="{:%d.%m.%Y.}".format),
    "another letter case": CLEAN.replace(",yes\n", ", YES \n", 1).replace(",yes\n", ",Yes\n", 2),
    "a full stop after a level": CLEAN.replace(",yes\n", ",yes.\n", 2),
    "full-width letters": CLEAN.replace("north", "ｎｏｒｔｈ", 1),
    "decomposed accents": CLEAN.replace("café", "cafe\u0301", 3),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_equals_its_clean_twin(read, form):
    assert content(read(FORMS[form])) == content(read(CLEAN))


@pytest.mark.parametrize(("encoding", "word"), [("cp1252", "café"), ("cp1252", "Größe"), ("cp1251", "Москва")])
def test_one_repeated_word_tells_the_code_page(read, encoding, word):
    text = written(names=["name", "height", *NAMES[2:]]).replace("café", word)
    assert content(read(text.encode(encoding))) == content(read(text))


@pytest.mark.parametrize("amount", ["£{:.2f}", "€{:.2f}", "{:.2f} €", "{:_.2f}"])
def test_a_sign_alone_is_read_in_the_western_code_page(read, amount):
    text = written(names=["name", "height", *NAMES[2:]], amount=amount.format).replace("é", "e").replace("_", "\xa0")
    assert read(text.encode("cp1252"))["amount"].values.tolist() == [row[2] for row in ROWS]


def test_a_zip_archive(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes.txt", "Nothing here")
        archive.writestr("README.txt", "About the data.\n" * 1000)
        archive.writestr("data/table.csv", CLEAN)
    assert content(read_table(tmp_path / "table.zip")) == content(read(CLEAN))


def test_a_workbook_with_a_choice_of_sheet(read, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, ROWS), (book.create_sheet("Later"), ROWS[20:])):
        for row in (["Readmissions"], [], NAMES, *rows):
            sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    assert content(read_table(tmp_path / "table.xlsx")) == content(read(CLEAN))
    assert len(read_table(tmp_path / "table.xlsx", ReadOptions(sheet="Later"))) == 20


def test_a_cell_merged_down_its_rows_holds_its_value_in_each(read, tmp_path):
    rows = sorted(ROWS, key=lambda row: row[3])
    book = openpyxl.Workbook()
    for row in ([], *([None, *cells] for cells in (NAMES, *rows))):
        book.active.append(row)
    for cells in ("E3:E16", "E17:E29", "E30:E42"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx")
    assert content(table) == content(read(written(rows=rows)))
    listed = [(cell.first_line, cell.last_line, cell.text) for cell in table.reading.merged]
    assert listed == [(3, 16, "café"), (17, 29, "north"), (30, 42, "south")]


def test_names_and_whole_cases_merged_over_two_rows_are_not_repeated(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (NAMES, [None, "(cm)", "(EUR)"], ROWS[0], [], *ROWS[1:]):
        book.active.append(row)
    for cells in (*(f"{column}1:{column}2" for column in "ADEF"), *(f"{column}3:{column}4" for column in "ABCDEF")):
        book.active.merge_cells(cells)
    book.save(tmp_path / "table.xlsx")
    assert content(read_table(tmp_path / "table.xlsx")) == content(read(CLEAN))


def test_a_level_that_ends_in_total_is_no_subtotal(read):
    lines = ["Parcial,900,4,0", "Perda Total,18000,,1", "Perda,700,3,0", "Perda Total,21000,,0", "Vidros,300,1,0"]
    assert len(read("\n".join(["loss,amount,days,fraud", *lines * 4]))) == 20


@pytest.mark.parametrize("rows", [1, 2, 3, 5])
def test_no_row_of_a_tiny_table_is_a_second_header(read, rows):
    lines = [f"{row},{','.join(f'{word}{min(row, 1)}' for word in 'abcdef')}" for row in range(rows)]
    assert len(read("\n".join(["n,u,v,w,x,y,z", *lines]))) == rows


def test_texts_without_a_class_are_no_notes(read):
    lines = [f"review number {row},{'good' * (row < 25)}" for row in range(30)]
    assert len(read("\n".join(["text,label", *lines]))) == 30


def test_quoted_cells_between_semicolons_are_not_one_wrapped_line(read):
    assert texts_of(read('"a";"b"\n' + '"x;1";"y"\n' * 9)["a"]) == ["x;1"] * 9


def test_lines_of_text_in_a_sheets_first_column(read, tmp_path):
    book = openpyxl.Workbook()
    for line in written(";").splitlines():
        book.active.append([line])
    book.save(tmp_path / "table.xlsx")
    assert content(read_table(tmp_path / "table.xlsx")) == content(read(CLEAN))


def test_parquet_a_frame_and_a_paste(read, tmp_path):
    frame = pd.DataFrame(ROWS, columns=NAMES)
    frame.to_parquet(tmp_path / "table.parquet")
    for table in (read_table(tmp_path / "table.parquet"), table_from_frame(frame), read_pasted(written("\t"))):
        assert content(table) == content(read(CLEAN))


def test_no_header(read):
    table = read(BODY)
    assert [column.name for column in table.columns] == [f"column_{place}" for place in range(1, 7)]
    assert [each[3] for each in content(table)] == [each[3] for each in content(read(CLEAN))]


def test_a_gap_far_down_a_file_without_names_is_no_header(read):
    table = read("".join(f"k{row},{'' if row == 25 else row * 7}\n" for row in range(100)))
    assert (table.reading.found.header_row, len(table)) == (0, 100)


def test_the_row_numbers_that_r_keeps_after_a_filter(read):
    lines = [f'"{3 * row + 2}"\t{row * 1.5}\t"{("no", "yes")[row % 2]}"\n' for row in range(30)]
    table = read("".join(['"dose"\t"y"\n', *lines]))
    assert table["dose"].values.tolist() == [row * 1.5 for row in range(30)]
    assert [column.role for column in table.columns] == ["ignored", "feature", "feature"]


@pytest.mark.parametrize("names", ["2024,2023,2022,churn", "30,60,90,churn", "age,visits,bill,stay"])
def test_names_that_look_like_data(read, names):
    lines = [f"{row},{row * 7},{row % 9},{('go', 'stay')[row % 2]}" for row in range(40)]
    table = read("\n".join([names, *lines]))
    assert [column.name for column in table.columns] == names.split(",") and len(table) == 40


def test_values_under_a_limit_in_the_first_row_are_no_names(read):
    table = read("".join(["crp,troponin,dimer\n<5,<0.01,<200\n", *(f"{n},0.{n},{n * 9}\n" for n in range(10, 50))]))
    assert [column.name for column in table.columns] == ["crp", "troponin", "dimer"] and len(table) == 41


@pytest.mark.parametrize("numbers", [range(40), [row * 37 % 1000 for row in range(40)]], ids=["whole", "sampled"])
def test_an_unnamed_index_is_set_aside(read, numbers):
    index, *others = content(read(pd.DataFrame(ROWS, numbers, NAMES).to_csv()))
    assert index[2] == "ignored" and others == content(read(CLEAN))


def test_blank_and_repeated_names(read):
    table = read(written(names=["name", "x", "x", "", "day", "outcome"]))
    assert [column.name for column in table.columns] == ["name", "x", "x_2", "column_4", "day", "outcome"]


@pytest.mark.parametrize("written", ["{:%b %Y}", "{:%b-%y}", "{:%Y-%m}", "{:%d/%m/%Y}"])
def test_dates_above_numbers_are_names(read, written):
    names = ["customer", *(written.format(date(2023, month, 28)) for month in range(1, 6)), "churn"]
    lines = [f"c{row},{row},{row * 7},{row % 9},{row + 3},{40 - row},{('no', 'yes')[row % 2]}" for row in range(40)]
    table = read("\n".join([",".join(names), *lines]))
    assert [column.name for column in table.columns] == names and len(table) == 40


def test_a_quoted_line_break_stays_in_its_cell(read):
    table = read(written(ward=lambda ward: f'{ward},\n"wing"'))
    assert len(table) == 40 and table["ward"].cells.text(1) == 'north,\n"wing"'


@pytest.mark.parametrize("first", ["P000,extra,", ""])
def test_a_misshapen_row_is_reported_by_line_and_shifts_nothing(read, first):
    table = read(CLEAN.replace("P000,", first).replace("P005,", ""))
    assert [row.line for row in table.skipped if row.is_fault] == [2, 7]
    assert table["amount"].values.tolist() == [row[2] for row in ROWS if row[0] not in ("P000", "P005")]


def test_a_text_cell_among_a_sheets_numbers_does_not_rescale_them(tmp_path):
    numbers = [1.125 + row / 4 for row in range(39)]
    frame = pd.DataFrame({"x": [*numbers, "2,5"], "y": ["no", "yes"] * 20})
    frame.to_excel(tmp_path / "table.xlsx", index=False, engine="openpyxl")
    for table in (read_table(tmp_path / "table.xlsx"), table_from_frame(frame)):
        assert table["x"].values.tolist() == [*numbers, 2.5]


def test_a_quotation_mark_that_swallows_rows_is_refused(read):
    with pytest.raises(InputError, match="line 5 is not closed"):
        read(CLEAN.replace("P003,", '"P003,').replace("P020,", 'P020",'))


def test_ditto_marks_do_not_join_two_rows(read):
    with pytest.raises(InputError, match="line 6 is not closed"):
        read(written(rows=ROWS[:4]) + 'P004,151,9.5,",2024-01-01,no\nP005,152,9.5,",2024-01-02,no\n' + BODY)


@pytest.mark.parametrize(
    "last",
    [
        "P040,160.5,99.5,Total,2024-01-01,no",
        "P040,160.5,,Average,2024-01-01,1",
        "Max,160.5,99.5,,,",
        "Total Care,160.5,99.5,,2024-01-01,",
    ],
)
def test_an_ordinary_last_row_is_no_total(read, last):
    assert len(read(f"{CLEAN}{last}\n")) == 41
