#!/usr/bin/env python3
"""Django's own commands, such as ``makemigrations`` and ``check``."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cloze_site.settings")
    execute_from_command_line()
