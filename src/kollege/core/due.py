"""Work that is due by the clock. Every process ticks; a unique key lets one of them do each job."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from sqlalchemy import ClauseElement, Column, Table, select

from kollege.core.clock import DAY, HOUR
from kollege.core.events import lock_accounts
from kollege.core.site import Origin, Site, Transaction
from kollege.db.connection import Connection
from kollege.db.query import Row, query
from kollege.db.schema import Instant, Key, metadata
from kollege.db.sql import integer

Work = TypeVar("Work", bound=Callable[..., Any])

TICK_SECONDS = 5
ALARMS_AT_ONCE = 32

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


@dataclass(frozen=True)
class Alarm:
    table: Table
    column: str
    work: Callable[[Transaction, Row], None]


_jobs: list[Job] = []
_alarms: list[Alarm] = []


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


def when_due(table: Table, column: str) -> Callable[[Work], Work]:
    """Run `work(tx, row)` within a tick of the instant in a row's `column`. While none is due, nothing is written.

    The row has an `id` and an `account_id`. It is read again under its account's lock, and the work must move
    the instant on or clear it. That is what makes it happen once.
    """

    def declare(work: Work) -> Work:
        _alarms.append(Alarm(table, column, work))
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

    async def catch_up(self) -> None:
        """Before the first call is served, so that nobody meets what expired while the server was down."""
        for failure in await self._ring_alarms():
            log.error("Due work failed and will be tried again", exc_info=failure)

    async def tick(self) -> None:
        failures = await self._ring_alarms()
        now = self._site.clock()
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

    async def _ring_alarms(self) -> list[Exception]:
        """Gives the failures, none of which holds up another row."""

        def find(connection: Connection) -> list[tuple[Alarm, Row]]:
            tx = Transaction(connection, self._site, Origin("due"))
            return [(alarm, row) for alarm in _alarms for row in tx.rows(_due(alarm.table, alarm.column), now=tx.now)]

        try:
            due = await self._site.database.read(find)
        except Exception as failure:
            return [failure]
        outcomes: list[BaseException | None] = []
        for start in range(0, len(due), ALARMS_AT_ONCE):
            writes = (
                self._site.database.write(partial(self._ring, alarm, row), lane=f"due {row.account_id}", slow=True)
                for alarm, row in due[start : start + ALARMS_AT_ONCE]
            )
            outcomes += await asyncio.gather(*writes, return_exceptions=True)
            self._after_commit()
        return [outcome for outcome in outcomes if isinstance(outcome, Exception)]

    def _ring(self, alarm: Alarm, found: Row, connection: Connection) -> None:
        tx = Transaction(connection, self._site, Origin(alarm.work.__name__))
        lock_accounts(tx, [found.account_id])
        tx.now = self._site.clock()
        row = tx.get(alarm.table, id=found.id)
        if row and (due_at := getattr(row, alarm.column)) is not None and due_at <= tx.now:
            alarm.work(tx, row)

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
def _due(table: Table, column: str) -> ClauseElement:
    return select(table.c.id, table.c.account_id).where(table.c[column] <= integer("now")).order_by(table.c[column])


@query
def _runs_before() -> ClauseElement:
    return due_runs.delete().where(due_runs.c.due_at < integer("before"))
