"""What a command does before it can use the site."""

import os

import django
from django.conf import settings
from django.db import Error, connection

from cloze_site.upkeep.failures import reason
from ml.errors import InputError

DEFAULT_PORT = 8000


def load_site() -> None:
    """Starts Django. Modules that import models can be imported only after this."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cloze_site.settings")
    django.setup()


def open_site() -> None:
    """Starts Django, and makes sure that the database answers."""
    load_site()
    try:
        connection.ensure_connection()
    except Error as error:
        raise InputError(
            f"The database cannot be used: {reason(error)}. `doctor` says how to mend it."
        ) from error


def engine_is_ours() -> bool:
    """Whether the workers use the shipped models. Another engine looks after its own."""
    return settings.ENGINE_LOADER.startswith("ml.")


def fetch_engine() -> None:
    if engine_is_ours():
        from ml.fetch import fetch_models

        fetch_models()
