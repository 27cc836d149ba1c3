"""waitress's connection to one browser, less a busy wait."""

from waitress.channel import HTTPChannel


class PatientChannel(HTTPChannel):
    def writable(self) -> bool:
        """False while a thread is sending. Otherwise the main loop spins, and starves that thread.

        The thread wakes the loop when it has finished its request.
        """
        if not (super().writable() and self.outbuf_lock.acquire(blocking=False)):
            return False
        self.outbuf_lock.release()
        return True
