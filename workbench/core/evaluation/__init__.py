"""How good are these probabilities, for whom, and how sure are we?"""
