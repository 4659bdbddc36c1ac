"""A finished model on new rows: scoring and monitoring."""
