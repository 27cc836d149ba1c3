"""Brings the database up to this version, with a backup to go back to."""

import sys

from django.core.management import call_command
from django.db import connection
from django.db.migrations.exceptions import MigrationSchemaMissing

from cloze_site.upkeep import schema
from cloze_site.upkeep.backups import back_up, dated_path
from cloze_site.upkeep.failures import reason
from ml.errors import InputError

MIGRATION_LOCK = 0x636C6F7A  # any number that nothing else locks in this PostgreSQL database


def upgrade() -> None:
    try:
        if connection.vendor == "postgresql":
            # Several machines may start at once.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        if schema.applied_migrations() and schema.is_up_to_date():
            return
        if schema.has_accounts():
            back_up(path := dated_path("before-upgrade"))
            print(f"Upgrading the database. A backup of it is in {path}", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False)
    except MigrationSchemaMissing as error:
        raise InputError(
            f"No table can be made in the database: {reason(error)}. On PostgreSQL, the user in "
            "DATABASE_URL must own it: ALTER DATABASE name OWNER TO user."
        ) from error
    finally:
        connection.close()  # which also frees the lock
