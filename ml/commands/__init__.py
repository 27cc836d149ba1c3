"""The model commands of the command line."""
