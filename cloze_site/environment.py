"""Reads the environment variables behind the settings, and says what is wrong with a bad one."""

import os
import secrets
import tempfile
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
import tzlocal
from platformdirs import user_data_path

from ml.errors import InputError

SECRET_KEY_FILE = "secret-key"
SHORTEST_PUBLIC_KEY = 32


def data_folder() -> Path:
    chosen = os.environ.get("CLOZE_DATA_DIR")
    folder = (
        Path(chosen).expanduser().resolve() if chosen else user_data_path("cloze-studio", False)
    )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The data folder {folder} cannot be made ({error.strerror}). "
            "Set CLOZE_DATA_DIR to a folder that you can write to."
        ) from error
    return folder


def secret_key(folder: Path, *, is_public: bool) -> str:
    chosen = os.environ.get("CLOZE_SECRET_KEY")
    if chosen and is_public and len(chosen) < SHORTEST_PUBLIC_KEY:
        raise InputError(
            f"CLOZE_SECRET_KEY needs at least {SHORTEST_PUBLIC_KEY} random characters. Make one "
            'with: python3 -c "import secrets; print(secrets.token_urlsafe(50))"'
        )
    return chosen or stored_secret_key(folder)


def stored_secret_key(folder: Path) -> str:
    path = folder / SECRET_KEY_FILE
    try:
        if not (path.exists() and path.stat().st_size):
            store_secret_key(folder, secrets.token_urlsafe(50))
        return path.read_text(encoding="utf-8").strip()
    except OSError as error:
        raise InputError(f"The secret key {path} cannot be used ({error.strerror}).") from error


def store_secret_key(folder: Path, key: str) -> None:
    # A temporary file is private to its owner, and renaming it leaves no half-written key.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as draft:
        draft.write(key)
    Path(draft.name).replace(folder / SECRET_KEY_FILE)


def public_url() -> str:
    url = os.environ.get("CLOZE_PUBLIC_URL", "").strip().rstrip("/").lower()
    try:
        parts = urlsplit(url)
        is_bare = url == f"{parts.scheme}://{parts.netloc}" and parts.port != 0
        usable = is_bare and parts.scheme in ("http", "https") and parts.hostname
    except ValueError:
        usable = False
    if url and not usable:
        raise InputError(
            f"CLOZE_PUBLIC_URL must be like https://cloze.example.org, with no path; it is {url}."
        )
    return url


def trusted_proxy(default: str) -> str:
    chosen = os.environ.get("CLOZE_TRUSTED_PROXY", "").strip()
    if chosen in ("", "*"):
        return chosen or default
    try:
        return str(ip_address(chosen))
    except ValueError as error:
        raise InputError(
            f"CLOZE_TRUSTED_PROXY must be one IP address, or *; it is {chosen}."
        ) from error


def whole_number(variable: str, default: int) -> int:
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"{variable} must be a whole number above zero; it is {value}.")
    return int(value)


def database(folder: Path) -> dict[str, Any]:
    # Connections last: each belongs to one of a fixed number of threads.
    lasting = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    url = os.environ.get("DATABASE_URL")
    if not url:
        return lasting | {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "cloze.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    advice = (
        "DATABASE_URL must be like postgres://user:password@host/name, with any punctuation in "
        "the password percent-encoded, or unset for SQLite."
    )
    if not url.startswith(("postgres://", "postgresql://")):
        raise InputError(advice)
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError as error:
        raise InputError(advice) from error
    return parsed | lasting | {"OPTIONS": {"connect_timeout": 10, **parsed.get("OPTIONS", {})}}


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise InputError("REDIS_URL must be like redis://host:6379/0, or unset.")
    return url


def time_zone() -> str:
    chosen = os.environ.get("CLOZE_TIME_ZONE")
    try:
        return ZoneInfo(chosen or tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError) as error:
        if chosen:
            raise InputError(
                f"CLOZE_TIME_ZONE must be a name like Europe/London; it is {chosen}."
            ) from error
        return "UTC"
