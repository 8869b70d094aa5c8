"""Tells other writers that a pending instant's writer is alive."""

import threading
from contextlib import suppress

from lochan.storage.base import Storage

# Hudi looks only at the file's modification time, so its content can say whose it is.
SIGNATURE = b"lochan"
_INTERVAL_SECONDS = 30  # Hudi gives a writer up after 120


def heartbeat_path(location: str, time: str) -> str:
    return f"{location}/.hoodie/.heartbeat/{time}"


class Heartbeat:
    def __init__(self, storage: Storage, location: str, time: str) -> None:
        self._storage = storage
        self._path = heartbeat_path(location, time)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def start(self) -> None:
        self._thread.start()
        self._storage.put(self._path, SIGNATURE)

    def stop(self) -> None:
        """Leaves the file, which marks the instant as Lochan's for as long as it is pending."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def remove(self) -> None:
        self.stop()
        if self._thread.ident is not None:  # or else the file is another writer's
            self._storage.delete(self._path)

    def _beat(self) -> None:
        while not self._stopped.wait(_INTERVAL_SECONDS):
            with suppress(OSError):  # the commit finds out if it was rolled back meanwhile
                self._storage.put(self._path, SIGNATURE)
