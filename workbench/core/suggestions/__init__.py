"""Finds the few steps of a recipe that clearly help, on the development rows alone."""
