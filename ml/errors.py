"""Errors whose messages are written for the person using the program."""


class InputError(ValueError):
    """The text, file or setting cannot be used; the message names the cause."""
