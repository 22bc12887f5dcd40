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
# A page reports every 20 seconds.
ATTENDING_FOR = 50 * SECOND


class Signals:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._listeners: defaultdict[int, set[Callable[[Signal], None]]] = defaultdict(set)
        self._last_seen: dict[tuple[int, int], int] = {}
        # By account and user, when each of their pages last reported that they are at it.
        self._attended: dict[tuple[int, int], dict[str, int]] = {}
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

    async def note_attention(self, account_id: int, user_id: int, page: str, *, attending: bool) -> None:
        """A person is at work in a page. Unlike presence, that ends at once when they leave it."""
        if attending or page in self._attended.get((account_id, user_id), ()):
            await self.send(account_id, {"kind": "attention", "user": user_id, "page": page, "attending": attending})

    def is_attending(self, account_id: int, user_id: int) -> bool:
        return bool(self._attended_pages(account_id, user_id))

    def _attended_pages(self, account_id: int, user_id: int) -> dict[str, int]:
        pages, since = self._attended.get((account_id, user_id), {}), self._clock() - ATTENDING_FOR
        return {page: at for page, at in pages.items() if at > since}

    def _receive(self, payload: str) -> None:
        account_id, signal = from_json(payload)
        if signal["kind"] == "attention":
            pages = self._attended_pages(account_id, signal["user"])
            pages[signal["page"]] = self._clock()
            if not signal["attending"]:
                del pages[signal["page"]]
            self._attended[account_id, signal["user"]] = pages  # Replaced whole, since threads read it.
            return
        if signal["kind"] == "present":
            was_present = self.is_present(account_id, signal["user"])
            self._last_seen[account_id, signal["user"]] = self._clock()
            if was_present:
                return
        for listener in self._listeners.get(account_id, ()):
            listener(signal)
