"""How sure it is that a rate stays at or above a floor on new cases."""

import numpy as np
lazy from scipy.special import betaincc

from workbench.core.base import Bools, Floats, Ints
from workbench.core.decision.policy import Goal
from workbench.core.evaluation import RATES, Scored, cell_covariance


def as_typed(share: float) -> str:
    """A floor or a confidence, with only the digits that the analyst gave it."""
    return f"{100 * share:.6g}%"


def assurance(hits: Floats | float, cases: Floats | float, floor: float, design_effect: float = 1) -> Floats:
    """The confidence at which the one-sided Clopper-Pearson bound of hits / cases is the floor."""
    hits, misses = np.divide(hits, design_effect), np.subtract(cases, hits) / design_effect
    return np.where(hits > 0, betaincc(np.maximum(hits, 1e-9), misses + 1, floor), float(floor == 0))


def design_effect(scored: Scored, flags: Bools | Ints, goal: Goal) -> float:
    """How many rows are worth one independent case, where an entity's rows are alike."""
    if scored.clusters is None:
        return 1.0
    cells, rate = 2 * scored.outcome + flags, RATES[goal]
    counts = np.bincount(cells, minlength=4)
    share = counts @ rate.part / max(counts @ rate.whole, 1)
    if not 0 < share < 1:  # with no spread to measure, an entity counts as one case
        counted = np.array(rate.whole, bool)[cells]
        return max(counted.sum() / max(len(np.unique(scored.clusters[counted])), 1), 1.0)
    gradient = np.array(rate.part) - share * np.array(rate.whole)
    clustered, plain = (gradient @ cell_covariance(cells, each) @ gradient for each in (scored.clusters, None))
    return max(float(clustered / plain), 1.0)
