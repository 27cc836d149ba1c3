"""Trials too long for the suite: python -m tests.load laptop, school or memory."""
