"""A finished model on new rows."""
