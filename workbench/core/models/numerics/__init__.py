"""Arithmetic that the families share."""
