"""Stored verdicts and the page that solves a pasted question."""
