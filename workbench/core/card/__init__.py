"""The model card: one content model and its formats."""
