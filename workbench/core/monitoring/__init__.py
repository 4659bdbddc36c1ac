"""Whether a model still holds on later rows."""
