"""Makes the files in ``ml/weights``."""
