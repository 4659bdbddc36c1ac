"""Costs, capacity and the policies that turn probabilities into decisions."""
