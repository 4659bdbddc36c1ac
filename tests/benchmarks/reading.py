"""Reading and typing a clean million-row, 20-column CSV, against a bare pandas.read_csv in the same run"""

import csv

import numpy as np
import pandas as pd

from tests.benchmarks.measuring import show, timed
from workbench.core.reading import read_table

ROWS = 1_000_000
DISTINCT_ROWS = 200_000  # writing is far slower than reading, so the file repeats these
RUNS = 7
LEVELS = ["management", "technician", "blue-collar", "retired", "student", "services"]


def texts(rows):
    """Each file's name, its header and lines, and what takes the place of each row's first cell, if anything."""
    random = np.random.default_rng(0)

    def written(columns, **dialect):
        frame = pd.DataFrame({**columns, "y": random.choice(["yes", "no"], rows)})
        return frame.to_csv(index=False, lineterminator="\n", **dialect).splitlines(keepends=True)

    def alike(draw):
        return written({f"x{i}": draw() for i in range(19)})

    mixed = {
        **{f"x{i}": random.normal(50, 20, rows).round(3) for i in range(9)},
        **{f"n{i}": random.poisson(3 * 10**i, rows) for i in range(4)},
        **{f"c{i}": random.choice(LEVELS, rows) for i in range(5)},
        "day": np.datetime64("2020-01-01") + random.integers(1500, size=rows),
    }
    yield "mixed", written(mixed), None
    yield "mixed, numbered ids", written(mixed), "C{:07d}".format
    yield "mixed, random ids", written(mixed), lambda _: random.bytes(16).hex()
    quoted = mixed | {"c0": random.choice(["Austin, TX", "Salem, OR"], rows)}
    yield "mixed, quoted", written(quoted, quoting=csv.QUOTE_NONNUMERIC), None
    yield "words", alike(lambda: random.choice(LEVELS, rows)), None
    yield "one decimal", alike(lambda: random.normal(5, 2, rows).round(1)), None
    yield "four decimals", alike(lambda: random.normal(size=rows).round(4)), None
    yield "full precision", alike(lambda: random.normal(size=rows)), None
    yield "0 and 1", alike(lambda: random.integers(2, size=rows)), None
    yield "small integers", alike(lambda: random.integers(100, size=rows)), None
    yield "large integers", alike(lambda: random.integers(10**6, size=rows)), None


def write(path, text, identifier):
    header, *lines = text
    with path.open("w", newline="") as file:
        if identifier:
            file.write("customer_id," + header.partition(",")[2])
            file.writelines(f"{identifier(row)},{lines[row % len(lines)].partition(',')[2]}" for row in range(ROWS))
        else:
            file.writelines([header, *lines * (ROWS // len(lines))])


def bare(storage):
    def read(path):
        with pd.option_context("mode.string_storage", storage):
            return pd.read_csv(path)

    return read


def seconds(read, path):
    taken, rows = timed(lambda: len(read(path)))
    assert rows == ROWS
    return taken


def main(arguments):
    path, figures = arguments.folder / "reading.csv", {}
    for name, text, identifier in texts(DISTINCT_ROWS):
        write(path, text, identifier)
        turns = [[seconds(read, path) for read in (read_table, bare("python"), bare("pyarrow"))] for _ in range(RUNS)]
        ours, alone, with_arrow = np.min(turns, axis=0)
        row = {"MB": path.stat().st_size / 1e6, "workbench, s": ours}
        for label, figure in (row | {"× pandas": ours / alone, "× pandas with pyarrow": ours / with_arrow}).items():
            figures.setdefault(label, {})[name] = figure
    show(f"Best of {RUNS}, in turns", figures)
