"""The means and covariances of the classes."""

import numpy as np

from workbench.core.base.arrays import Floats
from workbench.core.models.model import Training
from workbench.core.models.numerics.gaussian import Covariance, Normal


def pooled_covariance(training: Training) -> tuple[Floats, Covariance]:
    """The class means, and the covariance within classes."""
    centred, means, start = np.empty(training.matrix.shape), [], 0
    for k, count in enumerate(training.counts):
        rows = training.matrix[training.truth == k]
        means.append(rows.mean(axis=0, dtype=float))
        np.subtract(rows, means[-1], out=centred[start : start + count])
        start += count
    return np.array(means), Covariance.of(centred, len(training) - len(means))


def class_normals(training: Training, rows: Floats) -> tuple[list[Normal], float]:
    """Each class's normal, and the mean variance within classes."""
    normals = []
    for k in range(len(training.classes)):
        training.progress.check()
        normals.append(Normal.of(rows[training.truth == k]))
    return normals, float(training.shares @ [each.covariance.variances.sum() for each in normals] / rows.shape[1])
