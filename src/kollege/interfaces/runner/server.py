"""The runner's calls to the server, and trying them again."""

import logging
import random
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection
from typing import TypeVar

from kollege.interfaces.cli.client import Client
from kollege.interfaces.cli.output import CommandError

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 15

log = logging.getLogger(__name__)


class Waits(Client):
    """A client whose open calls another thread can break off."""

    def __init__(self, client: Client) -> None:
        self.url, self.token = client.url, client.token
        self._lock = threading.RLock()
        self._sockets: list[socket.socket] = []
        self.hung_up = threading.Event()

    def hang_up(self) -> None:
        """For good: later calls fail too."""
        with self._lock:
            self.hung_up.set()
            for open_socket in self._sockets:
                with suppress(OSError):
                    open_socket.shutdown(socket.SHUT_RDWR)

    def _connect(self) -> HTTPConnection:
        connection = super()._connect()
        connection.connect()
        with self._lock:
            self._sockets = [known for known in self._sockets if known.fileno() >= 0] + [connection.sock]
            if self.hung_up.is_set():
                self.hang_up()
        return connection


def may_pass(failure: CommandError) -> bool:
    return failure.code in ("stalled", "unavailable", "rate_limited", "internal")


def retry_after(failure: CommandError) -> float | None:
    return failure.details.get("retry_after_seconds")


def persist(call: Callable[[], T], stopping: threading.Event, *, patience: Callable[[], float] | None = None) -> T:
    """Repeat a call while its failure may pass. `patience` gives the seconds that are left for that."""
    backoff = FIRST_PAUSE_SECONDS
    while True:
        try:
            return call()
        except CommandError as failure:
            # At random, so that runners do not all come back to a restarted server in the same moment.
            pause = retry_after(failure) or backoff * random.uniform(0.5, 1)
            if patience:
                pause = min(pause, patience())
            if not may_pass(failure) or pause <= 0 or stopping.is_set():
                raise
            log.warning("Trying again: %s", failure)
            if stopping.wait(pause):
                raise
            backoff = min(2 * backoff, LONGEST_PAUSE_SECONDS)


def countdown(seconds: float) -> Callable[[], float]:
    deadline = time.monotonic() + seconds
    return lambda: deadline - time.monotonic()
