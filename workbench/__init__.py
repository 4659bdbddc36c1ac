"""Classifier Workbench: from a table to a decision and its model card."""

from importlib import import_module
from typing import Any

from workbench.core.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError", "load", "run"]


def __getattr__(name: str) -> Any:
    """`load` and `run` are imported at first use, so that the window and the commands start quickly."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("workbench.api"), name)
