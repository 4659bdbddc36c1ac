"""Reading and typing a clean million-row, 20-column CSV, against a bare pandas.read_csv in the same run"""

import numpy as np
import pandas as pd

from tests.benchmarks.measuring import show, timed
from workbench.core.data.reading import read_table

ROWS = 1_000_000
DISTINCT_ROWS = 200_000  # writing is far slower than reading, so the file repeats these


def tables(rows):
    random = np.random.default_rng(0)
    levels = np.array(["management", "technician", "blue-collar", "retired", "student", "services"])
    target = {"y": random.choice(["yes", "no"], rows)}
    yield (
        "mixed",
        {
            **{f"x{i}": random.normal(50, 20, rows).round(3) for i in range(9)},
            **{f"n{i}": random.poisson(3 * 10**i, rows) for i in range(4)},
            **{f"c{i}": random.choice(levels, rows) for i in range(5)},
            "day": np.datetime64("2020-01-01") + random.integers(1500, size=rows),
            **target,
        },
    )
    yield "four decimals", {**{f"x{i}": random.normal(size=rows).round(4) for i in range(19)}, **target}
    yield "full precision", {**{f"x{i}": random.normal(size=rows) for i in range(19)}, **target}
    yield "small integers", {**{f"n{i}": random.integers(100, size=rows) for i in range(19)}, **target}


def write(path, columns, numbered):
    header, *lines = pd.DataFrame(columns).to_csv(index=False, lineterminator="\n").splitlines(keepends=True)
    with path.open("w", newline="") as file:
        if numbered:  # an identifier takes the first column's place
            file.write("customer_id," + header.partition(",")[2])
            file.writelines(f"C{row:07d},{lines[row % len(lines)].partition(',')[2]}" for row in range(ROWS))
        else:
            file.writelines([header, *lines * (ROWS // len(lines))])


def seconds(read, path):
    runs = [timed(lambda: len(read(path))) for _ in range(4)]
    assert {rows for _, rows in runs} == {ROWS}
    return min(runs)[0]


def main(arguments):
    path, figures = arguments.folder / "reading.csv", {}
    for name, columns in tables(DISTINCT_ROWS):
        write(path, columns, numbered=name == "mixed")
        figures[name] = {"MB": path.stat().st_size / 1e6, "workbench, s": (ours := seconds(read_table, path))}
        for storage, label in (("python", "pandas alone"), ("pyarrow", "pandas with pyarrow")):
            with pd.option_context("mode.string_storage", storage):
                figures[name][f"× {label}"] = ours / seconds(pd.read_csv, path)
    show("Best of four", figures)
