"""Progress of long runs, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Thing = TypeVar("Thing")

REPORT_SECONDS = 20


def with_progress(things: Iterable[Thing], name: str, total: int = 0) -> Iterator[Thing]:
    total = len(things) if isinstance(things, Sized) else total
    reported_at = time.monotonic()
    for done, thing in enumerate(things, 1):
        yield thing
        if time.monotonic() - reported_at > REPORT_SECONDS:
            print(f"{done} of {total} {name}", file=sys.stderr)
            reported_at = time.monotonic()
