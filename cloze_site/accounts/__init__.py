"""Teachers' accounts."""
