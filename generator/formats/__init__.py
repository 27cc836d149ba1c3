"""Reads and writes drafts as files, one module per format, without Django."""
