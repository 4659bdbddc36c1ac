"""Turning a model's scores into probabilities that can be taken at face value."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.base import Floats, Ints, library
from workbench.core.models.numerics.arithmetic import against_zero, log_softmax

type Method = Literal["none", "sigmoid", "isotonic", "temperature"]
_EXTREME = 10.0  # log odds beyond this are compressed, so that a few wild scores cannot steer a calibrator
_LEAST_SLOPE = 1e-3  # keeps a model's own ranking where the data would flatten or reverse it
_ISOTONIC_BINS = 200


@dataclass(frozen=True, eq=False)
class Calibrator:
    method: Method = "none"
    slope: float = 1.0
    offsets: Floats | None = None  # for each class
    knots: Floats | None = None  # isotonic: scores, and the log odds at them

    @classmethod
    def fit(cls, method: Method, scores: Floats, truth: Ints, start: Calibrator | None = None) -> Calibrator:
        """`start`, a calibrator of the same method, only saves iterations."""
        if method == "none":
            return cls()
        if method == "isotonic":
            return cls(method, knots=_isotonic(_tamed(scores)[1], truth))
        first = None if start is None or start.offsets is None else np.append(start.offsets, start.slope)
        found = _scaling(_tamed(scores), truth, first)
        return cls(method, float(found[-1]), found[:-1])

    def __call__(self, scores: Floats) -> Floats:
        """Log probabilities."""
        if self.knots is not None:
            tamed = _tamed(scores)[1]
            scores = against_zero(np.interp(tamed, *self.knots) + _LEAST_SLOPE * tamed)
        elif self.offsets is not None:
            scores = (self.slope * _tamed(scores) + self.offsets[:, None]).T
        return log_softmax(scores)


def scaling_method(classes: int) -> Method:
    return "sigmoid" if classes == 2 else "temperature"


def _tamed(scores: Floats) -> Floats:
    """Classes x rows, measured from the first of two classes or the likeliest of several."""
    by_class = np.ascontiguousarray(scores.T)
    by_class = by_class - (by_class[0] if len(by_class) == 2 else by_class.max(axis=0))
    wild = np.flatnonzero(np.abs(by_class) > _EXTREME)
    values = by_class.ravel()[wild]
    by_class.ravel()[wild] = np.sign(values) * (_EXTREME + np.log1p(np.abs(values) - _EXTREME))
    return by_class


def _scaling(scores: Floats, truth: Ints, start: Floats | None) -> Floats:
    """An offset for each class and then one slope, by Newton's method. With two classes this is Platt's sigmoid."""
    classes, rows = scores.shape
    # Platt's softened targets keep the slope finite where the scores separate the classes.
    counts = np.bincount(truth, minlength=classes)
    doubt = 1 / (counts + 2) / (classes - 1)
    belief = 1 - classes * doubt
    own = scores[truth, np.arange(rows)]
    wanted = np.append(counts * belief + counts @ doubt, own @ belief[truth] + scores.sum(axis=0) @ doubt[truth])
    neutral = np.append(np.log(wanted[:-1]), _LEAST_SLOPE)

    def assess(point: Floats) -> tuple[float, Floats]:
        logits = point[-1] * scores + point[:-1, None]
        top = logits.max(axis=0)
        chances = np.exp(logits - top)
        total = chances.sum(axis=0)
        return np.log(total).sum() + top.sum() - wanted @ point, chances / total

    point = neutral if start is None else start
    value, chances = assess(point)
    for _ in range(50):
        weighted = chances * scores
        expected = weighted.sum(axis=0)
        moments = np.append(chances.sum(axis=1), expected.sum())
        hessian = np.empty((classes + 1, classes + 1))
        hessian[:-1, :-1] = np.diag(moments[:-1]) - chances @ chances.T
        hessian[-1, :-1] = hessian[:-1, -1] = weighted.sum(axis=1) - chances @ expected
        hessian[-1, -1] = np.vdot(weighted, scores) - expected @ expected
        step = np.linalg.solve(hessian + 1e-7 * np.eye(classes + 1), moments - wanted)
        if (moments - wanted) @ step < 1e-5 * value:
            point = point - step
            break
        for _ in range(40):
            tried, chances = assess(point - step)
            if tried < value:
                break
            step /= 2
        point, value = point - step, tried
    return point if point[-1] > _LEAST_SLOPE else neutral


def _isotonic(scores: Floats, truth: Ints) -> Floats:
    """A rising line through the centres of the isotonic fit's steps, which keeps distinct scores distinct."""
    ordered, positives = np.sort(scores), np.sort(scores[truth == 1])
    tops = np.unique(ordered[np.linspace(0, len(ordered) - 1, _ISOTONIC_BINS + 1).astype(int)[1:]])
    ends = np.searchsorted(ordered, tops, "right")
    sizes = np.diff(ends, prepend=0).astype(float)
    hits = np.diff(np.searchsorted(positives, tops, "right"), prepend=0).astype(float)
    sums = np.add.reduceat(ordered, np.append(0, ends[:-1]))
    # Half a contrary case at each end keeps every step off 0 and 1.
    padded = sizes.copy()
    hits[0] += 0.5
    np.add.at(padded, [0, -1], 0.5)
    fit = library("scipy.optimize").isotonic_regression(hits / padded, weights=padded)
    steps = fit.blocks[:-1]
    centres, rates = np.add.reduceat(sums, steps) / np.add.reduceat(sizes, steps), fit.x[steps]
    return np.array([centres, np.log(rates / (1 - rates)) - _LEAST_SLOPE * centres])
