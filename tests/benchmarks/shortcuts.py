"""What the shortcuts cost: each model's test log loss by default and with `--exact`"""

import pandas as pd
from sklearn.metrics import log_loss

import workbench
from tests.benchmarks.measuring import SHARED, apart, show, timed
from tests.benchmarks.tables import table
from workbench.core.study import Plan, exact_seconds


def compare(frame, target, models):
    figures = {}
    for way, exact in (("default", False), ("exact", True)):
        seconds, deliverables = timed(
            lambda exact=exact: workbench.run(frame, target, models=models, exact=exact, final_test=True)
        )
        project, final = deliverables.project, deliverables.project.final
        losses = {
            each.name: log_loss(final.scored.truth, each.probabilities(final.table)) for each in project.study.models
        }
        figures[way] = {name: f"{loss:.4f}" for name, loss in losses.items()} | {"seconds": seconds}
    figures["exact"]["seconds, as foretold"] = exact_seconds(project.study.development, project.plan)
    return figures


def main(arguments):
    tall, others = (
        pd.read_csv(table("tall", arguments.folder)),
        [name for name in Plan().models if name not in ("svm", "blend")],
    )
    cases = {"300,000 synthetic rows": (tall[:300_000], "y", [name for name in others if name != "knn"])}
    if SHARED.is_dir():
        bank = pd.read_csv(SHARED / "data" / "bank-full.csv", sep=";")
        cases |= {"bank": (bank, "y", others), "12,000 bank rows": (bank.sample(12_000, random_state=0), "y", ["svm"])}
    for name, case in cases.items():
        show(name, apart(compare, *case))
