"""waitress's connection to one browser, less a busy wait."""

from waitress.channel import HTTPChannel


class PatientChannel(HTTPChannel):
    def handle_write(self) -> None:
        """Waits for a thread that is sending. Otherwise the main loop spins, and starves it."""
        with self.outbuf_lock:
            super().handle_write()
