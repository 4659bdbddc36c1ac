"""A fitted model as a scikit-learn estimator."""

from typing import Any, NoReturn, Protocol

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from workbench.core.base import InputError
from workbench.core.workflow import Rows


class Predicting(Protocol):
    """What the estimator needs of an `Analysis`."""

    @property
    def classes_(self) -> np.ndarray: ...

    def predict_proba(self, rows: Rows) -> np.ndarray: ...

    def predict(self, rows: Rows) -> Any: ...


class Classifier(ClassifierMixin, BaseEstimator):
    """For scikit-learn's scorers, displays and inspection tools. It takes raw rows, and is fitted already."""

    def __init__(self, analysis: Predicting) -> None:
        self.analysis = analysis

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> np.ndarray:
        """The classes in sorted order."""
        return self.analysis.classes_

    def predict_proba(self, X: Rows) -> np.ndarray:
        """A row for each case, and a column for each of `classes_`."""
        return self.analysis.predict_proba(X)

    def predict(self, X: Rows) -> np.ndarray:
        """The decisions of the project's rule, which need not be the likeliest classes."""
        return np.asarray(self.analysis.predict(X)["decision"])

    def fit(self, X: Any, y: Any) -> NoReturn:
        """Refused: training needs the split, the checks and the seal of `workbench.run`."""
        raise InputError("This model is fitted already. Train another with workbench.run.")
