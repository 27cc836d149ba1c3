"""The commands that need the models and no database."""
