"""Passages, blanks, options and the editor."""
