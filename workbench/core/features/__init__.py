"""The encoding that is learned in a fold: numbers, categories, dates and text."""
