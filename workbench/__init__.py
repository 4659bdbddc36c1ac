"""Classifier Workbench: from a table to a decision and its model card."""

from workbench.core.base import InputError
from workbench.version import __version__

# The window and the commands must not wait for these.
lazy from workbench.api.analysis import Analysis
lazy from workbench.api.diagnosis import diagnose
lazy from workbench.api.functions import load, run

__all__ = ["Analysis", "InputError", "__version__", "diagnose", "load", "run"]
