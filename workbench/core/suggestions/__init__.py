"""Finds the few steps of a recipe that clearly help, on the development rows alone."""

lazy from workbench.core.suggestions.search import Suggestion, suggest

__all__ = ["Suggestion", "suggest"]
