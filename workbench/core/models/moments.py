"""The means and covariances of the classes."""

import numpy as np

from workbench.core.base import Floats
from workbench.core.models.model import Training
from workbench.core.models.numerics.gaussian import Covariance, Normal, is_large_and_tall, scatter


def pooled_covariance(training: Training) -> tuple[Floats, Covariance]:
    """The class means, and the covariance within classes."""
    matrix, divisor = training.matrix, len(training) - len(training.classes)
    means = np.array([matrix[training.truth == k].mean(axis=0, dtype=float) for k in range(len(training.classes))])
    training.progress.check()
    if is_large_and_tall(matrix):
        return means, Covariance.from_matrix(scatter(matrix, means, training.counts) / divisor)
    return means, Covariance.of(matrix - means[training.truth], divisor)


def class_normals(training: Training, rows: Floats) -> tuple[list[Normal], float]:
    """Each class's normal, and the mean variance within classes."""
    normals = []
    for k in range(len(training.classes)):
        training.progress.check()
        normals.append(Normal.of(rows[training.truth == k]))
    return normals, float(training.shares @ [each.covariance.variances.sum() for each in normals] / rows.shape[1])
