"""Work that is due by the clock. Every process ticks; a unique key lets one of them do each job."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from sqlalchemy import ClauseElement, Column, Table

from kollege.core.clock import DAY, HOUR
from kollege.core.site import Origin, Site, Transaction
from kollege.db.connection import Connection
from kollege.db.query import query
from kollege.db.schema import Instant, Key, metadata
from kollege.db.sql import integer

Work = TypeVar("Work", bound=Callable[..., Any])

TICK_SECONDS = 5

log = logging.getLogger(__name__)

due_runs = Table(
    "due_runs",
    metadata,
    Column("job", Key, primary_key=True),
    Column("due_at", Instant, primary_key=True, autoincrement=False),
)


@dataclass(frozen=True)
class Job:
    name: str
    period: int
    work: Callable[..., Any]


_jobs: list[Job] = []


def every(period: int) -> Callable[[Work], Work]:
    """Run a function once in each period.

    A plain function gets a transaction, and must lock an account before it writes in one. A coroutine
    function gets the site, for work that must not hold a transaction open.
    """

    def declare(work: Work) -> Work:
        if any(job.name == work.__name__ for job in _jobs):
            raise TypeError(f"{work.__name__} is declared twice, and only one job of a name would run")
        _jobs.append(Job(work.__name__, period, work))
        return work

    return declare


def claim(tx: Transaction, job: str, due_at: int) -> bool:
    """True for exactly one transaction. The job's effects commit together with the claim."""
    return tx.insert_if_new(due_runs, job=job, due_at=due_at)


class Ticker:
    def __init__(self, site: Site, after_commit: Callable[[], None]) -> None:
        self._site = site
        self._after_commit = after_commit
        self._done: dict[str, int] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            try:
                await self.tick()
            except Exception:
                log.exception("Due work failed and will be tried again")

    async def tick(self) -> None:
        now, failures = self._site.clock(), []
        for job in _jobs:
            due_at = now - now % job.period
            if self._done.get(job.name) != due_at:
                try:
                    await self._once(job, due_at)
                except Exception as failure:
                    failures.append(failure)
                else:
                    self._done[job.name] = due_at
                    self._after_commit()
        if failures:
            raise ExceptionGroup("due work failed", failures)

    async def _once(self, job: Job, due_at: int) -> None:
        def claim_and_work(connection: Connection) -> bool:
            tx = Transaction(connection, self._site, Origin(job.name))
            claimed = claim(tx, job.name, due_at)
            if claimed and not iscoroutinefunction(job.work):
                job.work(tx)
            return claimed

        if await self._site.database.write(claim_and_work, lane=job.name, slow=True) and iscoroutinefunction(job.work):
            await job.work(self._site)


@every(HOUR)
def forget_old_runs(tx: Transaction) -> None:
    tx.run(_runs_before(), before=tx.now - 7 * DAY)


@query
def _runs_before() -> ClauseElement:
    return due_runs.delete().where(due_runs.c.due_at < integer("before"))
