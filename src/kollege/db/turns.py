"""Pauses between the transactions of a long job, so that other connections get their turn to write."""

import time

from kollege.db.connection import Connection

# SQLite's lock goes to whoever asks at the right moment, not in turn. A waiting server asks twice in this time.
LEAST_PAUSE_SECONDS = 0.005
# Of the time that the last write took, while others write too.
PAUSE_SHARE = 0.2
# After so long without another's write, the least pause is enough.
QUIET_SECONDS = 10


class Turns:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._version: int | None = None
        self._began_at = self._next_at = self._shared_until = 0.0

    def wait(self) -> None:
        time.sleep(max(0, self._next_at - time.monotonic()))

    def begin(self) -> None:
        """Once the lock is held."""
        self._began_at = time.monotonic()
        if self._others_may_have_written():
            self._shared_until = self._began_at + QUIET_SECONDS

    def end(self) -> None:
        now = time.monotonic()
        share = PAUSE_SHARE if self._began_at < self._shared_until else 0
        self._next_at = now + max(LEAST_PAUSE_SECONDS, share * (now - self._began_at))

    def _others_may_have_written(self) -> bool:
        """Since the last turn. Only SQLite can tell."""
        if self._connection.dialect.name != "sqlite":
            return True
        before, self._version = self._version, self._connection.execute("PRAGMA data_version", {})[0][0][0]
        return before not in (None, self._version)
