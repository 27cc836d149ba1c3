"""Work that a process repeats on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

logger = logging.getLogger(__name__)


def repeat(chore: Callable[[], object], seconds: float) -> None:
    """Calls ``chore`` now and after every pause, whatever it raises."""

    def loop() -> None:
        was_failing = False
        while True:
            try:
                close_old_connections()
                chore()
                was_failing = False
            except Exception:
                if not was_failing:
                    logger.exception("%s failed, and will be tried again.", chore.__name__)
                was_failing = True
            time.sleep(seconds)

    threading.Thread(target=loop, name=chore.__name__, daemon=True).start()
