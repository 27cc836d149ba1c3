"""``backup``: everything in the site, at one moment, while it carries on."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.conf import settings

from cloze_site.commands.startup import open_site
from cloze_site.upkeep.backups import back_up, dated_path
from cloze_site.upkeep.schema import has_accounts
from ml.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", help="a new file, or a folder/ (default: the data folder)"
    )


def run(arguments: Namespace) -> int:
    open_site()
    # Most likely a scheduled backup that was not given the site's environment.
    if not has_accounts():
        raise InputError(
            f"There is nothing to back up: the site in {settings.DATA_DIR} has no account. "
            "Check CLOZE_DATA_DIR and DATABASE_URL."
        )
    path = dated_path("cloze-studio")
    if arguments.file:
        chosen = Path(arguments.file)
        is_folder = chosen.is_dir() or arguments.file.endswith(("/", os.sep))
        path = chosen / path.name if is_folder else chosen
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    print(f"Backed up {back_up(path):,} rows to {path}")
    return 0
