"""A score that the organisation already uses, standing in for a model."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, InputError
from workbench.core.table import Column, Table


@dataclass(frozen=True)
class ExistingScore:
    """Higher means more likely positive, and a missing score counts as the lowest."""

    column: str
    lowest: float
    is_probability: bool

    @classmethod
    def learn(cls, column: Column) -> ExistingScore:
        known = column.values[~column.missing]
        if not len(known):
            raise InputError(f"“{column.name}” cannot be a score: it is empty in the development rows.")
        return cls(column.name, float(known.min()), bool(known.min() >= 0 and known.max() <= 1 and (known % 1).any()))

    def probabilities(self, table: Table) -> Floats:
        """In the shape of probabilities: the score is the second column, on its own scale."""
        score = np.nan_to_num(table[self.column].values, nan=self.lowest)
        score = np.clip(score, 0, 1) if self.is_probability else score
        return np.column_stack([1 - score, score])
