"""Scores, and the pages on which staff read them."""
