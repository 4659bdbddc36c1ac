"""Finds the table in a source: its separator, its names, and which rows are cases."""

from workbench.core.reading.layout.layout import Layout, distinct_names
from workbench.core.reading.layout.rows import Batch, Body, read_ahead

__all__ = ["Batch", "Body", "Layout", "distinct_names", "read_ahead"]
