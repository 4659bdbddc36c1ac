"""Where a model cuts a number, told without telling anyone's value."""

import numpy as np

from workbench.core.base import Bools, Floats
from workbench.core.features import NumberInput
from workbench.core.subgroups import Holdings, round_between


def round_cuts(cuts: Floats, number: NumberInput, held: Holdings, precision: type = np.float32) -> Floats:
    """For standardised cuts: round ones, in the column's own units, that part its values in the same way."""
    values = np.union1d(np.clip(held.values, *number.limits), [number.median])
    at = np.searchsorted(number.standardise(values).astype(precision), cuts, "right").clip(1, len(values) - 1)
    return round_between(values[at - 1], values[at])


def revealing(cuts: Floats, number: NumberInput, held: Holdings, share: float) -> Bools:
    """Whether each cut is a rare value, or lies that share of the way between one and a value that many hold."""
    at, error = number.restore(cuts), 1e-6 * number.scale * (1 + np.abs(cuts))
    found = held.is_rare(at, error)
    if len(held.common):
        places = np.searchsorted(held.common, at)
        below, above = (held.common[each.clip(0, len(held.common) - 1)] for each in (places - 1, places))
        found |= held.is_rare(below + (at - below) / share, error)
        found |= held.is_rare(above + (at - above) / (1 - share), error)
    return found
