"""Spreadsheet-style formulas: parsed to a tree, checked, and worked out by whole columns."""
