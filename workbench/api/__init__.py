"""The workbench from Python."""
