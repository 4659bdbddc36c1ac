"""The default models against the peers' recorded log losses and times, and on a million rows"""

import json
import runpy
import tempfile

import numpy as np
import pandas as pd

import workbench
from tests.benchmarks.measuring import SHARED, WORKBENCH, process, show
from tests.benchmarks.tables import table

CLASSICS = "logistic,knn,naive_bayes,tree,svm,lda,qda"
JUDGED = ("additive", "boosting", "blend")


def losses(path, target):
    """Test log loss of each new model and of the winner, from one run."""
    project = workbench.run(path, target, partition="part", final_test=True).project
    study, test, truth = project.study, project.final.table, project.final.scored.truth
    return {
        label: -np.log(study[name].probabilities(test)[np.arange(len(truth)), truth]).mean()
        for label, name in (*zip(JUDGED, JUDGED, strict=True), ("winner", study.leader))
    }


def main(arguments):
    if not SHARED.is_dir():
        return print("Skipped: the suite and the public data are not in ../shared.")
    suite = runpy.run_path(str(SHARED / "bench" / "suite.py"))
    best = json.loads((SHARED / "bench" / "peers.json").read_text())["autogluon_best"]
    ratios, seconds = {}, {}
    for name, (file, target, *reading) in suite["TABLES"].items():
        with tempfile.TemporaryDirectory() as folder:
            found = []
            for path in suite["partitions"](file, target, *reading, folder):
                found.append(losses(path, target))
            seconds[name] = process(*WORKBENCH, "run", path, "--target", target, "--partition=part", "--final-test")[0]
        ratios[name] = pd.DataFrame(found).mean() / best[name]
    frame = pd.DataFrame(ratios).T
    frame.loc["geometric mean"] = np.exp(np.log(frame).mean())
    times = seconds | {"sum": sum(seconds.values())}
    show("Log loss over AutoGluon's best", frame.map("{:.3f}".format).to_dict() | {"default run, s": times})

    words = *WORKBENCH, "run", table("tall", arguments.folder), "--target", "y", "--final-test"
    runs = {"classic models": process(*words, "--models", CLASSICS), "default": process(*words)}
    return show("1,000,000 rows", {name: {"seconds": took, "peak MB": peak} for name, (took, peak) in runs.items()})
