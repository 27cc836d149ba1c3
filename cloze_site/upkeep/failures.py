def reason(error: Exception) -> str:
    """The cause in one line, for the person who ran a command."""
    words = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
    return words.rstrip(".") or type(error).__name__
