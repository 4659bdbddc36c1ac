"""The encoding that is learned in a fold: numbers, categories and dates."""
