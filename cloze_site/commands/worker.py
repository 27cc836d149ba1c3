"""``worker``: runs the models for a site that is served elsewhere."""

import sys
import time
from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.db import connection

from cloze_site.commands.options import between
from cloze_site.commands.startup import fetch_engine, open_site
from cloze_site.processes.supervisor import supervise
from cloze_site.processes.worker import worker_child
from cloze_site.upkeep.schema import is_up_to_date
from ml.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=between(1, 64), default=1, help="how many; each loads its own models"
    )


def run(arguments: Namespace) -> int:
    open_site()
    from cloze_site.jobs.broker import prepare_embedded

    if connection.vendor != "sqlite" and not settings.REDIS_URL:
        raise InputError("A separate worker for a PostgreSQL site needs the site's REDIS_URL too.")
    fetch_engine()
    if not is_up_to_date():
        print("Waiting for `serve` to prepare the database.", file=sys.stderr)
        while not is_up_to_date():
            time.sleep(2)
    prepare_embedded()
    print("Waiting for jobs. Press Ctrl-C to stop.", flush=True)
    supervise([worker_child() for _ in range(arguments.workers)])
    return 0
