"""The project: its source, choices, runs and looks at the test set."""
