"""The steps from a raw table to the one that models learn from, and their replay on new rows."""
