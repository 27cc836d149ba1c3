"""Remembers model results, so that a check after an edit, or a resumed run, repeats little."""

import hashlib
import io
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakSet

import numpy as np

from ml.hardware import device, precision
from ml.sources import METHOD_VERSION

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memory(Generic[Key, Value]):
    """A least-recently-used cache of numbers or arrays that computes what is missing in a batch."""

    _disk: ClassVar[sqlite3.Connection | None] = None
    _all: ClassVar[WeakSet["Memory[Any, Any]"]] = WeakSet()

    def __init__(
        self, model: str, compute: Callable[[list[Key]], Sequence[Value]], size: int
    ) -> None:
        self._model = model
        self._compute = compute
        self._size = size
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._all.add(self)

    @classmethod
    def keep_on_disk(cls, path: Path) -> None:
        """For training and evaluation, which then go on from where they stopped."""
        path.parent.mkdir(parents=True, exist_ok=True)
        cls._disk = sqlite3.connect(path, timeout=60, isolation_level=None)
        cls._disk.execute("PRAGMA journal_mode = WAL")
        cls._disk.execute("PRAGMA synchronous = NORMAL")
        cls._disk.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")

    @classmethod
    def forget_all(cls) -> None:
        for memory in cls._all:
            memory._values.clear()

    def get(self, keys: Sequence[Key]) -> list[Value]:
        if missing := [key for key in dict.fromkeys(keys) if key not in self._values]:
            self._values.update(zip(missing, self._obtain(missing), strict=True))
        values = [self._values[key] for key in keys]
        for key in keys:
            self._values.move_to_end(key)
        while len(self._values) > self._size:
            self._values.popitem(last=False)
        return values

    def _obtain(self, keys: list[Key]) -> Sequence[Value]:
        if self._disk is None:
            return self._compute(keys)
        method = (self._model, METHOD_VERSION, precision(device()))
        digests = {key: hashlib.sha256(repr((method, key)).encode()).digest() for key in keys}
        found = {}
        for key, digest in digests.items():
            for (blob,) in self._disk.execute("SELECT value FROM results WHERE key = ?", [digest]):
                found[key] = np.load(io.BytesIO(blob))[()]
        if missing := [key for key in keys if key not in found]:
            for key, value in zip(missing, self._compute(missing), strict=True):
                found[key] = value
                np.save(buffer := io.BytesIO(), np.asarray(value))
                row = [digests[key], buffer.getvalue()]
                self._disk.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)
        return [found[key] for key in keys]
