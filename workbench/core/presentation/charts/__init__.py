"""Plain descriptions of plots, and their SVG."""
