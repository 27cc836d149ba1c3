"""Progress of long runs, on standard error."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

Thing = TypeVar("Thing")

REPORT_SECONDS = 20


def with_progress(things: Collection[Thing], name: str) -> Iterator[Thing]:
    reported_at = time.monotonic()
    for done, thing in enumerate(things, 1):
        yield thing
        if time.monotonic() - reported_at > REPORT_SECONDS:
            print(f"{done} of {len(things)} {name}", file=sys.stderr)
            reported_at = time.monotonic()
