"""Figures as text, tables, charts and documents."""

lazy from workbench.core.presentation.formats import amount, counted, percent
lazy from workbench.core.presentation.spreadsheet import delimited, inert
lazy from workbench.core.presentation.tables import TextTable

__all__ = ["TextTable", "amount", "counted", "delimited", "inert", "percent"]
