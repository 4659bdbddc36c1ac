"""Splits, tuning, calibration, selection and the final test."""
