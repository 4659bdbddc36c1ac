"""A report as plain content, and its HTML, PDF and Markdown."""
