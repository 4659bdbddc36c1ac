"""Random tables in random dialects, damaged files, and the limits."""

import csv
import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.base import InputError
from workbench.core.reading import SAMPLES, read_pasted, read_table
from workbench.core.table import ReadOptions, limits, texts_of

WORDS = ("north", "São Paulo", "a,b", 'the "inn"', "x;y", "Zürich", "tab\there")


@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    decimal=st.sampled_from(".,"),
    kinds=st.lists(st.sampled_from(["number", "word", "date"]), min_size=1, max_size=5),
    title=st.booleans(),
)
@settings(max_examples=150)
def test_a_random_table_is_read_back(tmp_path_factory, seed, separator, end, encoding, quoting, decimal, kinds, title):
    random, expected = np.random.default_rng(seed), {}
    rows = int(random.integers(30, 80))
    for place, kind in enumerate(["number", *kinds]):
        cells = {
            "number": [f"{value:.2f}" for value in random.normal(0, 10 ** random.integers(1, 5), rows)],
            "word": random.choice(WORDS, rows).tolist(),
            "date": (np.datetime64("2020-01-01") + random.integers(999, size=rows).astype("m8[D]"))
            .astype(str)
            .tolist(),
        }[kind]
        expected[f"{kind} {'abcdef'[place]}"] = ["" if place and random.random() < 0.1 else cell for cell in cells]
    columns = [[c.replace(".", decimal) for c in cells] for cells in expected.values()]
    path = tmp_path_factory.getbasetemp() / "random.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator=end, quoting=quoting)
        writer.writerows([*[["Monthly export"], []] * title, expected, *zip(*columns, strict=True)])

    table = read_table(path, ReadOptions(encoding="cp1252" if encoding == "cp1252" else None))  # else it is a guess
    assert [column.name for column in table.columns] == list(expected)
    for name, cells in expected.items():
        if name.startswith("number"):
            np.testing.assert_array_equal(table[name].values, [float(cell or "nan") for cell in cells])
        else:
            assert texts_of(table[name]) == [" ".join(cell.split()) for cell in cells]


@given(st.lists(st.floats(-900, allow_nan=False, allow_infinity=False), min_size=3, max_size=20))
def test_any_float_is_read_exactly(numbers):
    numbers = [0.5, 1.25, 2.75, *numbers]
    text = "x,y\n" + "".join(f"{number!r},a\n" for number in numbers)
    assert read_pasted(text)["x"].values.tolist() == numbers


PIECES = [b",", b";", b"\t", b'"', b"\n", b"\r", b"\0", b"\xff", b"\xc3", b"-", b"e999", b"%", b"/", b" ", b"9" * 60]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_gives_a_table_or_a_clear_error(tmp_path, seed):
    random, path, tables = np.random.default_rng(seed), tmp_path / "damaged.csv", 0
    whole = b"".join(SAMPLES[0].path.read_bytes().splitlines(keepends=True)[:12])
    for _ in range(100):
        data = bytearray(whole[: random.integers(1, len(whole) * 2)])
        for _ in range(random.integers(1, 8)):
            at = random.integers(len(data) + 1)
            data[at : at + random.integers(4)] = PIECES[random.integers(len(PIECES))]
        path.write_bytes(gzip.compress(data)[: random.integers(10, 900)] if random.random() < 0.1 else data)
        with suppress(InputError):
            table = read_table(path)
            assert all(len(texts_of(column)) == len(table) for column in table.columns)
            tables += 1
    assert tables > 20


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"%PDF-1.7\n", "not a table"),
        (bytes(range(256)) * 9, "not a table"),
        (b'[{"a": 1}]', "not a table"),
        (gzip.compress(b"a,b\n1,2\n" * 999)[:40], "damaged"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_table(tmp_path, data, cause):
    (tmp_path / "file.csv").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "file.csv")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    path = tmp_path / "packed.csv.gz"
    path.write_bytes(gzip.compress(b"a,b,c\n" + b"1,2,3\n" * 1000))
    monkeypatch.setattr(limits, limit, 2 if limit == "MAX_COLUMNS" else 500)
    with pytest.raises(InputError, match="limit"):
        read_table(path)
