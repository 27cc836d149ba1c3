"""Answers sentence-completion questions and judges whether exactly one option fits."""
