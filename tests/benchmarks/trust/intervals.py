"""How often a 95% interval holds the truth, with few events"""

import numpy as np
from scipy.special import expit
from scipy.stats import norm

from workbench.core.evaluation import Scored, summarise

SAMPLES, NEGATIVES_EACH = 1000, 9
KEYS = ("roc_auc", "average_precision", "log_loss", "brier", "calibration_slope")


def sample(events: int, area: float, random: np.random.Generator) -> Scored:
    """True probabilities, from normal scores whose ROC AUC is `area`. The number of events is exact."""
    gap, truth = 2**0.5 * norm.ppf(area), np.repeat([1, 0], [events, events * NEGATIVES_EACH])
    score = expit(gap * (random.normal(size=len(truth)) + gap * truth) - gap**2 / 2 - np.log(NEGATIVES_EACH))
    return Scored(truth, np.column_stack((1 - score, score)))


def main(arguments: object = None) -> None:
    random = np.random.default_rng(0)
    print("| True AUC | Events | ROC AUC | Average precision | Log loss | Brier | Calibration slope |")
    print("|---|---|---|---|---|---|---|")
    for area in (0.65, 0.8, 0.95):
        truth = summarise(sample(50_000, area, random)).values
        for events in (4, 5, 6, 10, 20, 30, 50, 100):
            found = [summarise(sample(events, area, random)).intervals for _ in range(SAMPLES)]
            held = [[each[key][0] <= truth[key] <= each[key][1] for each in found if each[key]] for key in KEYS]
            cells = [f"{np.mean(hits):.1%}" if hits else "withheld" for hits in held]
            print(f"| {area} | {events} | {' | '.join(cells)} |")
