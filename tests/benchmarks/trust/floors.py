"""How often a floor that was set on development rows holds on new cases"""

import numpy as np
import pandas as pd
from scipy.special import expit

from workbench import api
from workbench.core.decision import CONFIDENCE, Goal, Policy, decide, judge
from workbench.core.evaluation import Scored

SAMPLES, RUNS = 500, 60
FLOORS = ((Goal.RECALL, 0.9), (Goal.SPECIFICITY, 0.9), (Goal.PRECISION, 0.5))


def sample(rows: int, visits: int, random: np.random.Generator) -> Scored:
    """A quarter are positive, at an AUC of 0.8. An entity's visits share their outcome and most of their risk."""
    entities = np.arange(rows) // visits
    risk = random.normal(-1.45, 1.35, rows)[entities]
    truth = (random.random(rows)[entities] < expit(risk)).astype(int)
    score = expit(risk + random.normal(0, 0.2, rows))
    return Scored(truth, np.column_stack((1 - score, score)), entities if visits > 1 else None)


def table(rows: int, random: np.random.Generator) -> pd.DataFrame:
    features = random.normal(size=(rows, 6))
    outcome = random.random(rows) < expit(features @ [1, 0.7, 0.4, 0, 0, 0] - 1)
    return pd.DataFrame(features, columns=list("abcdef")).assign(y=np.where(outcome, "yes", "no"))


def trained(rows: int, random: np.random.Generator) -> np.ndarray:
    """The recall on new rows of whole runs, in which the model is also chosen, calibrated and fitted again."""
    new = table(5000, random).query("y == 'yes'")
    runs = (api.run(table(rows, random), "y", min_recall=0.9, models=["logistic", "lda"]) for _ in range(RUNS))
    return np.array([(run.predict(new).decision == "yes").mean() for run in runs])


def main(arguments: object = None) -> None:
    random = np.random.default_rng(0)
    new = sample(500_000, 1, random)
    print(
        f"| Floor | Rows | Rows an entity | Holds with no margin | Holds at {CONFIDENCE:.0%} | Mean | Called unsure |"
    )
    print("|---|---|---|---|---|---|---|")
    for goal, floor in FLOORS:
        for rows, visits in ((120, 1), (400, 1), (2000, 1), (2000, 4)):
            samples = [sample(rows, visits, random) for _ in range(SAMPLES)]
            plain, sure = (
                [decide(each, Policy(goal, floor=floor, confidence=c)) for each in samples] for c in (None, CONFIDENCE)
            )
            without, delivered = (
                np.array([judge(new, each.rule).rates[goal] or 0 for each in decisions]) for decisions in (plain, sure)
            )
            unsure = np.mean([bool(each.messages) for each in sure])
            shares = np.mean(without >= floor), np.mean(delivered >= floor), delivered.mean(), unsure
            print(f"| {goal} {floor} | {rows:,} | {visits} | {' | '.join(f'{share:.0%}' for share in shares)} |")
    for rows in (150, 600):
        recall = trained(rows, random)
        print(f"| recall 0.9, whole runs | {rows} | 1 | | {np.mean(recall >= 0.9):.0%} | {recall.mean():.0%} | |")
