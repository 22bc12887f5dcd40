"""Holding a run's lease for as long as the run takes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kollege.interfaces.cli.client import Client
from kollege.interfaces.cli.output import CommandError
from kollege.interfaces.runner.server import may_pass, retry_after

RENEWALS_PER_LEASE = 4


class Lease:
    def __init__(self, server: Client, account_id: str, run_id: str, seconds: int) -> None:
        self._server, self._seconds = server, seconds
        self._run: dict[str, Any] = {"account_id": account_id, "run_id": run_id}
        self._until = time.monotonic() + seconds
        self._released = threading.Event()

    @property
    def remaining(self) -> float:
        """In seconds, by this machine's clock, which need not agree with the server's."""
        return max(0, self._until - time.monotonic())

    @contextmanager
    def kept(self) -> Iterator[None]:
        threading.Thread(target=self._keep, daemon=True).start()
        try:
            yield
        finally:
            self._released.set()

    def renew(self) -> dict[str, Any]:
        asked = time.monotonic()
        renewed = self._server.call("run_renew", self._run | {"lease_seconds": self._seconds})
        self._until = asked + self._seconds
        return renewed

    def end(self, outcome: str, reason: str) -> None:
        self._server.call("run_end", self._run | {"outcome": outcome, "reason": reason})

    def _keep(self) -> None:
        pause = usual = self._seconds / RENEWALS_PER_LEASE
        while not self._released.wait(pause) and self.remaining:
            try:
                self.renew()
                pause = usual
            except CommandError as failure:
                if not may_pass(failure):
                    self._until = 0
                # No growing pauses here: each would risk the lease.
                pause = retry_after(failure) or min(usual, 1)
