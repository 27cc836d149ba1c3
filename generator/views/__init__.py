"""The library and the editor."""
