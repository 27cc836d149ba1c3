"""Learned values are kept as JSON, compressed when the name ends in .gz. Never as pickles."""

import gzip
import json
from pathlib import Path
from typing import Any

from ml.errors import InputError


def read_json(path: Path) -> Any:
    if not path.is_file():
        raise InputError(f"{path} is missing. Install again, or make it with the train command.")
    content = path.read_bytes()
    return json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)


def write_json(path: Path, value: Any) -> None:
    if path.suffix == ".gz":
        content = gzip.compress(json.dumps(value, separators=(",", ":")).encode(), mtime=0)
    else:
        content = (json.dumps(value, indent=2) + "\n").encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(content)
    path.with_suffix(".part").replace(path)
