"""Puts a backup into SQLite or PostgreSQL. A restore that fails changes nothing."""

import json
import sqlite3
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management.color import no_style
from django.db import Error, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from cloze_site.environment import store_secret_key
from cloze_site.jobs.queue import without_nul
from cloze_site.upkeep import schema
from cloze_site.upkeep.backups import FORMAT, MANIFEST, back_up, dated_path
from cloze_site.upkeep.failures import reason
from ml.errors import InputError

BATCH = 2000
IN_USE = "The site is in use. Stop every `serve` and `worker`, then restore."
NOT_EMPTY = "This site already holds data. To set that aside and restore, add --replace."


@dataclass
class Restored:
    rows: int = 0
    secret_key: str = ""
    set_aside: Path | None = None
    # For each column, how many values had to change because PostgreSQL cannot hold them.
    altered: Counter[str] = field(default_factory=Counter)


def restore(path: Path, *, replace: bool) -> Restored:
    restored = Restored()
    fresh_database = _fresh_sqlite if connection.vendor == "sqlite" else _fresh_postgresql
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            steps = [(app, name) for app, name in manifest["migrations"]]
            if manifest["format"] != FORMAT or not schema.are_known(steps):
                raise InputError(f"{path} is from a newer Cloze Studio. Update this one first.")
            restored.secret_key = manifest["secret_key"]
            with fresh_database(restored, replace):
                _load(archive, steps, manifest["columns"], restored)
        store_secret_key(settings.DATA_DIR, restored.secret_key)
    except (BadZipFile, zlib.error, KeyError, TypeError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or is not a Cloze Studio backup.") from error
    except (OSError, Error) as error:
        raise InputError(f"{path} could not be restored: {reason(error)}.") from error
    return restored


@contextmanager
def _fresh_sqlite(restored: Restored, replace: bool) -> Iterator[None]:
    """Builds a new file beside the old one, which may be too damaged to open."""
    live = Path(connection.settings_dict["NAME"])
    has_data = live.exists() and _sqlite_has_data(live)
    if has_data and not replace:
        raise InputError(NOT_EMPTY)
    with tempfile.TemporaryDirectory(dir=live.parent) as scratch:
        draft = connection.settings_dict["NAME"] = Path(scratch, live.name)
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = live
        old = dated_path("before-restore", ".sqlite3") if has_data else Path(scratch, "empty")
        old.parent.mkdir(exist_ok=True)
        for ending in ("", "-wal", "-shm"):
            if (part := Path(f"{live}{ending}")).exists():
                part.replace(f"{old}{ending}")
        draft.replace(live)
        restored.set_aside = old if has_data else None


def _sqlite_has_data(path: Path) -> bool:
    connection.close()
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            # Leaving WAL mode is possible only when no other process has the file open.
            database.execute("PRAGMA journal_mode=DELETE")
        return schema.has_accounts()
    except (sqlite3.Error, Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(IN_USE) from error
        return True
    finally:
        connection.close()


@contextmanager
def _fresh_postgresql(restored: Restored, replace: bool) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        )
        if cursor.fetchone():
            raise InputError(IN_USE)
    if schema.has_accounts():
        if not replace:
            raise InputError(NOT_EMPTY)
        restored.set_aside = dated_path("before-restore")
        back_up(restored.set_aside)
    with transaction.atomic(), connection.cursor() as cursor:
        for table in [*schema.tables_after(schema.applied_migrations()), "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield


def _load(
    archive: ZipFile, steps: list[schema.Step], columns: dict[str, list[str]], restored: Restored
) -> None:
    executor = MigrationExecutor(connection)
    # The last step of each app is enough, and naming an earlier one would mean going back to it.
    executor.migrate(list(dict(sorted(steps)).items()))
    tables = schema.tables_after(steps)
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Tables come in any order, and migrating may have made a foreign key immediate.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for name, model in tables.items():
            by_name = {column.attname: column for column in model._meta.local_fields}
            with archive.open(f"{name}.jsonl") as lines:
                _insert(name, [by_name[column] for column in columns[name]], lines, restored)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _insert(table: str, columns: list[models.Field], lines: IO[bytes], restored: Restored) -> None:
    """Plain SQL, because saving a model would set its automatic dates to today."""
    quote = connection.ops.quote_name
    names = ", ".join(quote(column.db_column or column.attname) for column in columns)
    statement = f"INSERT INTO {quote(table)} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        while batch := [json.loads(line) for line in islice(lines, BATCH)]:
            rows = [
                [_stored(*cell, restored) for cell in zip(columns, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(statement, rows)
            restored.rows += len(rows)


def _stored(column: models.Field, value: Any, restored: Restored) -> Any:
    if value is None and column.null:
        return None
    if connection.vendor == "postgresql":
        fitted = without_nul(value)
        if isinstance(column, models.CharField):
            fitted = fitted[: column.max_length]  # SQLite enforces no length
        if fitted != value:
            restored.altered[str(column)] += 1
        value = fitted
    return column.get_db_prep_value(column.to_python(value), connection)
