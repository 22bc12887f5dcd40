"""One reader per process follows the event log and wakes only those whom an event concerns."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from kollege.core import events
from kollege.core.errors import Unavailable
from kollege.core.site import Origin, Site, Transaction
from kollege.db.connection import Connection
from kollege.db.errors import DatabaseUnavailable
from kollege.db.query import Row

BATCH = 500
MAX_LISTENERS = 20_000


class Bell:
    """Stays rung until it is heard, so that an event between a look and the next wait is not lost."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        self._rung.clear()


@dataclass
class _Followed:
    position: int
    # Under None: those who hear every event.
    bells: defaultdict[int | None, set[Bell]] = field(default_factory=lambda: defaultdict(set))

    def ring(self, user_ids: Iterable[int | None]) -> None:
        for user_id in user_ids:
            for bell in self.bells.get(user_id, ()):
                bell.ring()


class Follower:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._accounts: dict[int, _Followed] = {}
        self._poked = Bell()
        self.listeners = 0
        self.closing = False

    @asynccontextmanager
    async def listen(self, account_id: int, user_id: int | None) -> AsyncIterator[Bell]:
        """A bell for events from now on that concern this user, or with None for all in the account."""
        if self.listeners >= MAX_LISTENERS:
            raise Unavailable(
                "The server holds too many open waits. Retry shortly.",
                de="Der Server hält zu viele wartende Anfragen. Versuche es gleich noch einmal.",
            )
        if account_id not in self._accounts:
            last = await self._site.database.read(lambda c: events.last_numbers(self._transaction(c), [account_id]))
            self._accounts.setdefault(account_id, _Followed(last[account_id]))
            self.poke()
        bell, bells = Bell(), self._accounts[account_id].bells
        bells[user_id].add(bell)
        self.listeners += 1
        try:
            yield bell
        finally:
            self.listeners -= 1
            bells[user_id].remove(bell)
            if not bells[user_id]:
                del bells[user_id]
            if not bells:
                del self._accounts[account_id]

    def poke(self) -> None:
        if self._accounts:
            self._poked.ring()

    def close(self) -> None:
        """Let every wait and stream end: the server cannot stop while one is open."""
        self.closing = True
        for followed in self._accounts.values():
            followed.ring(followed.bells)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._site.database.watch(self.poke))
            while True:
                await self._poked.wait()
                with suppress(DatabaseUnavailable):  # The watch pokes again once the database is back.
                    await self._catch_up()

    async def _catch_up(self) -> None:
        positions = {account_id: followed.position for account_id, followed in self._accounts.items()}
        news = await self._site.database.read(lambda connection: self._read_news(connection, positions))
        for account_id, rows in news.items():
            if followed := self._accounts.get(account_id):
                followed.position = max(followed.position, rows[-1].number)
                for_all = any(row.kind.startswith("account.") for row in rows)
                followed.ring(followed.bells if for_all else {None, *(row.user_id for row in rows)})
            if len(rows) == BATCH:
                self.poke()
                await asyncio.sleep(0)

    def _read_news(self, connection: Connection, positions: dict[int, int]) -> dict[int, list[Row]]:
        tx = self._transaction(connection)
        return {
            account_id: events.events_after(tx, account_id, positions[account_id], BATCH)
            for account_id, last in events.last_numbers(tx, positions).items()
            if last > positions[account_id]
        }

    def _transaction(self, connection: Connection) -> Transaction:
        return Transaction(connection, self._site, Origin("follow"))
