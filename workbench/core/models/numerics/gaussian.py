"""A multivariate normal that stays sound on collinear, constant and very many columns."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints, library
from workbench.core.models.numerics.arithmetic import row_blocks, squared_norms

_FLOOR = 1e-8
LARGE_CELLS = 1_000_000  # from which products are taken in the matrix's own single precision


@dataclass(frozen=True, eq=False)
class Covariance:
    """Variances along some orthogonal axes, and one variance for every other direction."""

    axes: Floats  # columns x axes
    variances: Floats
    rest: float = _FLOOR

    @classmethod
    def of(cls, centred: Floats, divisor: int) -> Covariance:
        if len(centred) >= centred.shape[1]:
            return cls.from_matrix(centred.T @ centred / max(divisor, 1))
        centred = centred.astype(np.float32) if centred.size > LARGE_CELLS else centred
        values, loadings = library("scipy.linalg").eigh(centred @ centred.T, driver="evd")  # it has the same spectrum
        real = values > max(_FLOOR * max(divisor, 1), 100 * np.finfo(centred.dtype).eps * values[-1])
        axes = centred.T @ (loadings[:, real] / np.sqrt(values[real]))
        return cls(axes.astype(float), values[real].astype(float) / max(divisor, 1))

    @classmethod
    def from_matrix(cls, matrix: Floats) -> Covariance:
        values, axes = np.linalg.eigh(matrix)
        return cls(axes[:, values > _FLOOR], values[values > _FLOOR])

    def shrunk(self, shrinkage: float, toward: float) -> Covariance:
        """The mix of this covariance with a sphere of variance `toward`."""
        sphere = shrinkage * toward
        return Covariance(self.axes, np.maximum((1 - shrinkage) * self.variances + sphere, _FLOOR), max(sphere, _FLOOR))

    def solve(self, columns: Floats) -> Floats:
        along = self.axes.T @ columns
        return self.axes @ (along / self.variances[:, None]) + (columns - self.axes @ along) / self.rest

    def spread(self, centred: Floats) -> tuple[Floats, Floats]:
        """The rows' squared lengths along each axis, and across all the other directions. Shrinking keeps these."""
        along = (centred @ self.axes) ** 2
        return along, np.maximum(squared_norms(centred) - along.sum(axis=1), 0)

    def log_density(self, along: Floats, across: Floats) -> Floats:
        others = self.axes.shape[0] - self.axes.shape[1]
        volume = np.log(2 * np.pi * self.variances).sum() + others * np.log(2 * np.pi * self.rest)
        return -(along @ (1 / self.variances) + (across / self.rest if others else 0) + volume) / 2


@dataclass(frozen=True, eq=False)
class Normal:
    mean: Floats
    covariance: Covariance

    @classmethod
    def of(cls, rows: Floats) -> Normal:
        mean = rows.mean(axis=0, dtype=float)
        if is_large_and_tall(rows):
            return cls(mean, Covariance.from_matrix(scatter(rows, mean[None], np.array([len(rows)])) / (len(rows) - 1)))
        return cls(mean, Covariance.of(rows - mean, len(rows) - 1))

    def shrunk(self, shrinkage: float, toward: float) -> Normal:
        return Normal(self.mean, self.covariance.shrunk(shrinkage, toward))

    def log_density(self, rows: Floats) -> Floats:
        return self.covariance.log_density(*self.covariance.spread(rows - self.mean))


def is_large_and_tall(rows: Floats) -> bool:
    return rows.size > LARGE_CELLS and len(rows) > rows.shape[1]


def scatter(rows: Floats, means: Floats, counts: Ints) -> Floats:
    """About the groups' means, with no copy of the rows. Indicators' products are whole, so they stay exact."""
    products = sum(
        (rows[block].T @ rows[block]).astype(float) for block in row_blocks(len(rows), rows.shape[1], 500_000)
    )
    return products - means.T * counts @ means
