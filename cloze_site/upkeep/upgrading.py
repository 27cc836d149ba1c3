"""Brings the database up to this version, with a copy to go back to."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ml.errors import InputError

MIGRATION_LOCK = 0x636C6F7A  # any number that nothing else uses on this PostgreSQL database


def pending_migrations() -> list[str]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    apps = loader.migrated_apps
    if any(key not in loader.graph.nodes for key in loader.applied_migrations if key[0] in apps):
        raise InputError("The database is from a newer Cloze Studio. Update this one to use it.")
    return [str(step) for step, _ in executor.migration_plan(loader.graph.leaf_nodes())]


def upgrade() -> None:
    with _one_machine_at_a_time():
        if not pending_migrations():
            return
        if connection.vendor == "sqlite" and connection.introspection.table_names():
            name = f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite3"
            copy = settings.DATA_DIR / "backups" / name
            copy_sqlite(copy)
            print(f"Upgrading the database. The old one is kept as {copy}", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False)


def copy_sqlite(destination: Path) -> None:
    """A copy of one moment, which neither waits for writers nor holds them up."""
    destination.parent.mkdir(exist_ok=True)
    draft = destination.with_suffix(".part")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=30)) as source:
            source.execute("VACUUM INTO ?", [str(draft)])
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _one_machine_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.close()  # which also frees the lock
