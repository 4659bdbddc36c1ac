"""Selection and the nested estimate on small tables: mean ROC AUC, with the truth from 4,000 fresh rows"""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from tests.benchmarks.measuring import SHARED, show
from tests.benchmarks.quality import CLASSICS
from tests.support import probabilities, table_of
from workbench.core.study import Plan, train

RUNS = 20


def draw(rows, seed, is_curved=False):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 8))
    risk = 1.5 * x[:, 0] * x[:, 1] + x[:, 2] ** 2 - 1 if is_curved else x[:, :4] @ [0.7, 0.5, 0.4, 0.3] - 0.8
    outcome = np.where(risk + random.logistic(size=rows) > 0, "yes", "no")
    return pd.DataFrame(x.round(3)).add_prefix("x").assign(outcome=outcome)


def measure(frame, fresh):
    study = train(table_of(frame), Plan(("yes",), test_size=0, models=tuple(CLASSICS.split(","))))
    best = next(each for each in study.ranked if each.kind == "model")

    def true_auc(result):
        return roc_auc_score(fresh.outcome == "yes", probabilities(result, fresh)[:, 1])

    return {
        "True, logistic regression": true_auc(study["logistic"]),
        "True, the best development figure": true_auc(best),
        "True, the winner": true_auc(study[study.leader]),
        "The winner's development figure": study[study.leader].summary.values["roc_auc"],
        "The nested estimate": study.nested.values["roc_auc"],
    }


def main(arguments):
    cases = {
        "100 rows": lambda seed: (draw(100, seed), draw(4000, 999)),
        "150 rows, curved": lambda seed: (draw(150, seed, True), draw(4000, 999, True)),
    }
    if SHARED.is_dir():
        bank = pd.read_csv(SHARED / "data" / "bank-full.csv", sep=";").rename(columns={"y": "outcome"})
        fresh = bank.sample(4000, random_state=999)
        cases["300 bank rows"] = lambda seed: (bank.drop(fresh.index).sample(300, random_state=seed), fresh)
    means = {name: pd.DataFrame(measure(*case(seed)) for seed in range(RUNS)).mean() for name, case in cases.items()}
    show("", {name: {row: f"{value:.3f}" for row, value in each.items()} for name, each in means.items()})
