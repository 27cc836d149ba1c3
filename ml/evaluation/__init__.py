"""Measures distractors and the solver on held-out data."""
