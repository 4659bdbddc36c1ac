"""The picture of the split."""

import numpy as np

from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart
from workbench.core.study.development import Development


def split_chart(development: Development) -> Chart:
    """A bar for each fold and one for the final test, with the rows and prevalence of every part."""
    split, classes = development.split, development.classes

    def counts(rows: np.ndarray) -> np.ndarray:
        return np.bincount(development.truth[rows], minlength=len(classes))

    names = [f"Fold {number}" for number in range(1, len(development.folds) + 1)]
    names = ["Validation"] if split.comparison == "validation" else names
    learned = [counts(fold.training) for fold in development.folds]
    judged = [counts(fold.held_out) for fold in development.folds]
    if has_test := sum(split.test) > 0:
        names, learned = [*names, "Final test"], [*learned, np.array(split.development)]
    places, ends = np.arange(len(names), dtype=float), np.sum(learned, axis=1)

    def bars(label: str, color: str, rows: slice, parts: list[np.ndarray], start: np.ndarray | float) -> Bars:
        texts = tuple(
            f"{part.sum():,}" + (f" · {formats.percent(part[1] / part.sum())}" if len(classes) == 2 else "")
            for part in parts
        )
        end = start + np.sum(parts, axis=1)
        return Bars(places[rows], end, start, horizontal=True, texts=texts, color=color, label=label)

    folds = slice(len(judged))
    marks = [
        bars("Learned from", "muted", slice(None), learned, 0.0),
        bars("Judged on", "accent", folds, judged, ends[folds]),
    ]
    if has_test:
        marks.append(bars("Sealed test set", "warning", slice(-1, None), [np.array(split.test)], ends[-1:]))
    reading = f" Each part shows its rows and its share of “{classes[1]}”." if len(classes) == 2 else ""
    x, y = Axis("Rows", limits=(0, 1.12 * (len(development) + sum(split.test)))), Axis(categories=tuple(names))
    return Chart("How the rows are split", x, y, tuple(marks), subtitle=split.description + reading)
