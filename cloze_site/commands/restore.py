"""``restore``: makes this site what a backup holds, whichever database each uses."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cloze_site.commands.startup import load_site


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file made by backup")
    parser.add_argument("--replace", action="store_true", help="set aside what the site holds now")


def run(arguments: Namespace) -> int:
    load_site()
    from cloze_site.upkeep.restoring import restore

    restored = restore(arguments.file, replace=arguments.replace)
    print(f"Restored {restored.rows:,} rows.")
    if restored.set_aside:
        print(f"What the site held before is in {restored.set_aside}")
    for column, count in restored.altered.items():
        print(f"{column}: {count} shortened, or rid of a NUL character, to suit PostgreSQL.")
    if os.environ.get("CLOZE_SECRET_KEY") not in (None, "", restored.secret_key):
        print("CLOZE_SECRET_KEY differs from the backup's, so everyone will have to log in again.")
    return 0
