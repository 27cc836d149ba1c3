"""Stand-ins for the models that take their time."""

import time
from pathlib import Path

from tests.support.engine import WordListEngine
from tests.support.site import wait_for

GATED = "tests.site.engines.GatedEngine"
BUSY = "tests.site.engines.BusyEngine"
# In the site's working folder.
GATE = "gate"


class GatedEngine(WordListEngine):
    """Stops before a passage's sixth blank for as long as the gate's file exists."""

    def generate(self, cloze, requests):
        return self._gated(super().generate(cloze, requests))

    def check(self, cloze, distractors):
        return self._gated(super().check(cloze, distractors))

    def _gated(self, results):
        for count, result in enumerate(results):
            if count == 5:
                wait_for(lambda: not Path(GATE).exists(), 600)
            yield result


class BusyEngine(WordListEngine):
    """Keeps every core busy for a fifth of a second for each blank, as the models would."""

    def generate(self, cloze, requests):
        import numpy

        matrix = numpy.ones((768, 768), "float32")
        for generated in super().generate(cloze, requests):
            end = time.monotonic() + 0.2
            while time.monotonic() < end:
                numpy.dot(matrix, matrix)
            yield generated
