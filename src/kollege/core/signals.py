"""Typing and presence: passing news that reaches every process, is never stored, and may get lost."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic_core import from_json, to_json

from kollege.core.clock import SECOND, Clock
from kollege.db.database import Database
from kollege.db.errors import DatabaseUnavailable

Signal = dict[str, Any]

# Longer than the longest wait, so that an agent who keeps waiting never seems away.
PRESENT_FOR = 80 * SECOND
ANNOUNCE_EVERY = 25 * SECOND


class Signals:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._listeners: defaultdict[int, set[Callable[[Signal], None]]] = defaultdict(set)
        self._last_seen: dict[tuple[int, int], int] = {}
        database.on_broadcast = self._receive

    async def send(self, account_id: int, signal: Signal) -> None:
        with suppress(DatabaseUnavailable):
            await self._database.broadcast(to_json([account_id, signal]).decode())

    @contextmanager
    def listening(self, account_id: int, listener: Callable[[Signal], None]) -> Iterator[None]:
        self._listeners[account_id].add(listener)
        try:
            yield
        finally:
            self._listeners[account_id].remove(listener)

    async def note_presence(self, account_id: int, user_id: int) -> None:
        """A person has the app in view, or an agent waits on its inbox."""
        if self._last_seen.get((account_id, user_id), 0) < self._clock() - ANNOUNCE_EVERY:
            await self.send(account_id, {"kind": "present", "user": user_id})

    def is_present(self, account_id: int, user_id: int) -> bool:
        return self._last_seen.get((account_id, user_id), 0) > self._clock() - PRESENT_FOR

    def _receive(self, payload: str) -> None:
        account_id, signal = from_json(payload)
        if signal["kind"] == "present":
            was_present = self.is_present(account_id, signal["user"])
            self._last_seen[account_id, signal["user"]] = self._clock()
            if was_present:
                return
        for listener in self._listeners.get(account_id, ()):
            listener(signal)
