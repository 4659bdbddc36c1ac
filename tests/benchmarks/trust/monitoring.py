"""The monitor's false alarms and misses"""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from scipy.special import softmax

import workbench

SIZES, RUNS, NEW_ROWS = (150, 400, 2000), 25, 500
CONFIRMED = "recalibrate (rightly)"
FINDINGS = "holding", "cannot tell", CONFIRMED, "recalibrate", "retrain"


def rows(random, count, classes, *, used=0.0, unused=0.0, strength=1.0, rate=0.0):
    """Three of six numbers decide the outcome, with a ROC AUC near 0.8. The shifts are in standard deviations."""
    x = random.normal([used, 0, 0, 0, 0, unused], size=(count, 6))
    risk = strength * (x[:, :3] @ [1.0, 0.7, 0.5]) + rate
    logits = np.outer(risk - 1, [0, 1]) if classes == 2 else np.outer(risk, [-1, 0, 1])
    truth = (softmax(logits, axis=1).cumsum(axis=1) < random.random((count, 1))).sum(axis=1)
    names = ["no", "yes"] if classes == 2 else ["low", "middle", "high"]
    return pd.DataFrame(x.round(3), columns=list("abcdef")).assign(y=np.take(names, truth))


def later_files(random, classes):
    def new(**changes):
        return rows(random, NEW_ROWS, classes, **changes)

    same = new()
    yield "Nothing, no outcomes", same.drop(columns="y")
    yield "An unused column moves 1 SD, no outcomes", new(unused=1).drop(columns="y")
    yield "The main column moves 1 SD, no outcomes", new(used=1).drop(columns="y")
    yield "Nothing", same
    yield "Shuffled outcomes", same.assign(y=random.permutation(same.y))
    yield "Shuffled outcomes, 60 rows", same[:60].assign(y=random.permutation(same.y[:60]))
    yield "The signal halves", new(strength=0.5)
    yield "The log odds fall by 1", new(rate=-1)


def main(arguments):
    for classes in (2, 3):
        print(f"With {classes} classes:\n")
        print_findings(classes)
        print()


def print_findings(classes):
    found = defaultdict(lambda: defaultdict(Counter))
    for size in SIZES:
        for run in range(RUNS):
            random = np.random.default_rng([size, run])
            project = workbench.run(rows(random, size, classes), "y", models="logistic", final_test=True)
            for change, frame in later_files(random, classes):
                finding = project.monitoring(frame).finding[0]
                if (change, finding) == ("Nothing", "recalibrate"):  # a small model may be off from the start
                    plenty = rows(np.random.default_rng(run), 50_000, classes)
                    finding = CONFIRMED if project.monitoring(plenty).finding[0] == finding else finding
                found[change][size][finding] += 1
    print("| What changed |", " | ".join(f"{size:,} training rows" for size in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for change, by_size in found.items():
        cells = (", ".join(f"{tally[each]} {each}" for each in FINDINGS if tally[each]) for tally in by_size.values())
        print(f"| {change} |", " | ".join(cells), "|")
