"""Selecting a model: the simpler one stays until another is clearly better."""

import math
from collections.abc import Mapping

from workbench.core.evaluation import Estimate, Metric, Scored
from workbench.core.models import family

# Among several models on few rows, the best figure is mostly luck. A wider margin would pass over real gains.
STANDARD_ERRORS = 1.5


def select(models: Mapping[str, Scored], metric: Metric) -> str | None:
    """Each model in turn, from the simplest, takes the place of the one that it clearly beats on the same rows."""
    selected = None
    for name in sorted(models, key=lambda name: family(name).complexity):
        if selected is None or _clearly_beats(models[name], models[selected], metric):
            selected = name
    return selected


def _clearly_beats(challenger: Scored, holder: Scored, metric: Metric) -> bool:
    new, old = metric.estimate(challenger), metric.estimate(holder)
    if new is None or old is None:
        return False
    gap = Estimate(new.value - old.value, new.influence - old.influence)
    gain = gap.value if metric.higher_is_better else -gap.value
    return gain > STANDARD_ERRORS * math.sqrt(gap.variance(holder.clusters))
