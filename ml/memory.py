"""Remembers recent model results, so that checking after an edit repeats little."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memory(Generic[Key, Value]):
    """A least-recently-used cache that computes all that is missing in one batch."""

    def __init__(self, compute: Callable[[list[Key]], Sequence[Value]], size: int) -> None:
        self._compute = compute
        self._size = size
        self._values: OrderedDict[Key, Value] = OrderedDict()

    def get(self, keys: Sequence[Key]) -> list[Value]:
        if missing := [key for key in dict.fromkeys(keys) if key not in self._values]:
            self._values.update(zip(missing, self._compute(missing), strict=True))
        values = [self._values[key] for key in keys]
        for key in keys:
            self._values.move_to_end(key)
        while len(self._values) > self._size:
            self._values.popitem(last=False)
        return values

    def clear(self) -> None:
        self._values.clear()
