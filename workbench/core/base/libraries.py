"""Slow libraries are imported at first use."""

from importlib import import_module
from threading import Lock
from types import ModuleType

_IMPORTING = Lock()


def library(name: str) -> ModuleType:
    """One thread at a time: scikit-learn's circular imports break in a race."""
    with _IMPORTING:
        return import_module(name)
