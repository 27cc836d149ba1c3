"""Writes a backup: a zip file with a manifest, and a file of JSON lines for each table."""

import base64
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import Error, connection

from cloze_site.upkeep import schema
from cloze_site.upkeep.failures import reason
from ml.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"
# Neither holds up a writer. On SQLite, transaction.atomic() would: it takes the write lock.
BEGIN_SNAPSHOT = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def dated_path(label: str, suffix: str = ".zip") -> Path:
    """A free name in the data folder's backups."""
    stem = f"{label}-{datetime.now():%Y-%m-%d-%H%M%S}"
    path, copies = settings.DATA_DIR / "backups" / f"{stem}{suffix}", 1
    while path.exists():
        copies += 1
        path = path.with_name(f"{stem}-{copies}{suffix}")
    return path


def back_up(path: Path) -> int:
    """Returns the number of rows. The file appears only once it is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(mode=0o600)
            with _snapshot(), ZipFile(draft, "w", ZIP_DEFLATED) as archive:
                rows = _write(archive)
            draft.replace(path)
    except (OSError, Error) as error:
        raise InputError(f"The backup {path} could not be made: {reason(error)}.") from error
    return rows


def _write(archive: ZipFile) -> int:
    steps = schema.applied_migrations()
    tables, total = {}, 0
    for name, model in schema.tables_after(steps).items():
        tables[name] = [field.attname for field in model._meta.local_fields]
        with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
            for row in model._base_manager.order_by("pk").values_list(*tables[name]).iterator():
                member.write(json.dumps(row, default=_as_text).encode() + b"\n")
                total += 1
    manifest = {
        "format": FORMAT,
        "migrations": steps,
        "columns": tables,
        "secret_key": settings.SECRET_KEY,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return total


def _as_text(value: object) -> str:
    """Bytes, times and ids, in the form that their model field's ``to_python`` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_SNAPSHOT[connection.vendor])
    try:
        yield
    finally:
        connection.rollback()
