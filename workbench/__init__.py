"""Classifier Workbench: from a table to a decision and its model card."""

from workbench.core.base.errors import InputError
from workbench.version import __version__
lazy from workbench.api import load, run  # the window and the commands must not wait for these

__all__ = ["InputError", "__version__", "load", "run"]
