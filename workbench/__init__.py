"""Classifier Workbench: from a table to a decision and its model card."""

__version__ = "0.1.0"
