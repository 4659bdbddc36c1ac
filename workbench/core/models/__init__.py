"""One module a model family, their shared encoding, and the catalogue."""
