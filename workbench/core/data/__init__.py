"""From a file to a typed Table."""
