"""Inspecting a million-row, 20-column CSV, and scoring it with a logistic model"""

import csv
from itertools import islice

import numpy as np
import pandas as pd

from tests.benchmarks.measuring import WORKBENCH, process, show

ROWS = 1_000_000
DISTINCT_ROWS = 200_000  # writing is far slower than reading, so the file repeats these
TRAINING_ROWS = 5000
RUNS = 3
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


def main(arguments):
    path, sample, project = (arguments.folder / name for name in ("reading.csv", "sample.csv", "reading.cwb"))
    figures = {}
    for name, text, identifier in texts(DISTINCT_ROWS):
        write(path, text, identifier)
        with path.open() as file:
            sample.write_text("".join(islice(file, TRAINING_ROWS)))
        process(*WORKBENCH, "run", sample, "--target", "y", "--models", "logistic", "--save", project, "--overwrite")
        inspect, memory = process(*WORKBENCH, "inspect", path, tries=RUNS)
        score, _ = process(*WORKBENCH, "score", project, path, "--out", arguments.folder / "scored.csv", tries=RUNS)
        row = {"MB": path.stat().st_size / 1e6, "inspect, s": inspect, "peak, MB": memory, "score, s": score}
        for label, figure in (row | {"score ÷ inspect": score / inspect}).items():
            figures.setdefault(label, {})[name] = figure
    show(f"Best of {RUNS}", figures)
