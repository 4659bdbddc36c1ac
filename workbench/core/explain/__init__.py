"""What separates the classes, and why a model says what it says."""
