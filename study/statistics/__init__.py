"""The analysis, on plain data. Nothing here knows of the database."""
