"""Writes that wait at the same time share one commit, and so one flush to disk."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kollege.db.connection import Connection
from kollege.db.errors import DatabaseUnavailable

MAX_GROUP = 64
MAX_WAITING = 5_000


@dataclass(slots=True)
class Write:
    work: Callable[[Connection], Any]
    slow: bool
    outcome: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


def apply_each(connection: Connection, group: Sequence[Write]) -> None:
    """Run each write in a savepoint of its own, so that one that fails harms no other."""
    for write in group:
        try:
            with connection.savepoint():
                write.result = write.work(connection)
        except DatabaseUnavailable:
            raise
        except Exception as error:
            write.error = error


class WriteQueue:
    """Each lane commits one group at a time; what arrives meanwhile forms the next."""

    def __init__(self, commit: Callable[[Sequence[Write]], Awaitable[None]]) -> None:
        self._commit = commit
        self._lanes: dict[str, deque[Write]] = {}
        self._drains: set[asyncio.Task[None]] = set()
        self.waiting = 0

    def submit(self, lane: str, work: Callable[[Connection], Any], *, slow: bool) -> asyncio.Future[Any]:
        if self.waiting >= MAX_WAITING:
            raise DatabaseUnavailable("too many writes are waiting")
        if lane not in self._lanes:
            self._lanes[lane] = deque()
            drain = asyncio.create_task(self._drain(lane))
            self._drains.add(drain)
            drain.add_done_callback(self._drains.discard)
        write = Write(work, slow, asyncio.get_running_loop().create_future())
        self._lanes[lane].append(write)
        self.waiting += 1
        return write.outcome

    async def finish(self) -> None:
        await asyncio.gather(*self._drains)

    async def _drain(self, lane: str) -> None:
        waiting = self._lanes[lane]
        while waiting:
            group = [waiting.popleft() for _ in range(min(len(waiting), MAX_GROUP))]
            try:
                await self._commit(group)
            except Exception as failure:
                # Even a refusal may rest on a neighbour's write that is now gone, so all share this answer.
                for write in group:
                    write.error = DatabaseUnavailable(str(failure))
            self.waiting -= len(group)
            for write in group:
                _acknowledge(write)
        del self._lanes[lane]


def _acknowledge(write: Write) -> None:
    if write.outcome.cancelled():
        return
    if write.error is not None:
        write.outcome.set_exception(write.error)
    else:
        write.outcome.set_result(write.result)
