"""Chooses which words of a passage to make into blanks."""
