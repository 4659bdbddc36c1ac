"""Figures as text, tables, charts and documents."""
