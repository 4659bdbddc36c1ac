"""The synthetic tables that the benchmarks run on."""

from pathlib import Path

import numpy as np
import pandas as pd

SHAPES = {  # rows, numbers, categories, levels of each, classes
    "small": (1_000, 12, 7, 5, 2),
    "tenth": (100_000, 13, 6, 8, 2),
    "tall": (1_000_000, 13, 6, 8, 2),
    "wide": (2_000, 1_999, 0, 0, 2),
    "many-level": (50_000, 5, 10, 1_000, 2),
    "many-class": (20_000, 15, 4, 6, 50),
}


def table(name: str, folder: Path) -> Path:
    """A CSV file whose column `y` depends, not linearly, on a few numbers and on the categories."""
    path = folder / f"{name}.csv"
    if path.exists():
        return path
    (rows, numbers, categories, levels, classes), random = SHAPES[name], np.random.default_rng(len(name))
    x = random.normal(size=(rows, numbers))
    signal = x[:, :5] @ random.normal(size=(5, classes)) + np.outer(x[:, 0] * x[:, 1], random.normal(size=classes))
    frame = pd.DataFrame(x.round(3)).add_prefix("x")
    for place in range(categories):
        codes = (levels * random.random(rows) ** 2).astype(int)
        signal += random.normal(0, 0.4, (levels, classes))[codes]
        frame[f"c{place}"] = np.array([f"level {code}" for code in range(levels)])[codes]
    signal[:, 0] += 2 * (classes == 2)
    frame["y"] = np.char.add("class ", (signal + random.gumbel(size=signal.shape)).argmax(axis=1).astype(str))
    frame.loc[random.random(rows) < 0.03, "x2"] = np.nan
    frame.to_csv(path, index=False)
    return path
