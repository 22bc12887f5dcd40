"""PostgreSQL: every transaction runs in a thread, and accounts commit side by side."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, cast

import psycopg
import sqlalchemy

from kollege.db.connection import Connection, Outcome, Statement
from kollege.db.database import Database, T, Work
from kollege.db.group_commit import GroupQueue, Job, apply_each
from kollege.db.postgres.connection import PostgresConnection
from kollege.db.postgres.link import Link

MIGRATION_LOCK = 0x6B6F6C6C656765
RESCAN_SECONDS = 5.0
RECONNECT_SECONDS = 0.5
# GIN's list of new terms may be full after 100 messages. The write that overfills it must sort them all in.
WRITES_BETWEEN_FILINGS = 50

log = logging.getLogger(__name__)


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        super().__init__(readers=8, writers=4)
        self._link = Link(url.replace("postgresql+psycopg://", "postgresql://", 1))
        self._link.require_own_sessions()
        self._idle_readers: list[PostgresConnection] = []
        self._idle_writers: list[PostgresConnection] = []
        self._look_ups = GroupQueue[Statement](lambda group: self._in_reader(lambda: self._look_up_here(group)))
        self._writes_since_filing = 0
        self._filing: Future[None] | None = None

    def connect(self) -> PostgresConnection:
        return PostgresConnection(self._link)

    def stored_revision(self) -> str | None:
        with self.transaction(write=False) as connection:
            if connection.execute("SELECT to_regclass('alembic_version')", {})[0][0][0] is None:
                return None
            # The catalogue can be ahead of this snapshot, when another process has just finished migrating.
            records, _ = connection.execute("SELECT version_num FROM alembic_version", {})
            return str(records[0][0]) if records else None

    @contextmanager
    def exclusively(self) -> Iterator[sqlalchemy.Connection]:
        own = self.connect()
        own.command("SET lock_timeout = 0")  # Another process's migration may take long.
        engine = sqlalchemy.create_engine(
            "postgresql+psycopg://",
            creator=lambda: own.driver,
            poolclass=sqlalchemy.NullPool,
            isolation_level="READ COMMITTED",
        )
        with engine.begin() as connection:
            connection.info["own"] = own
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            yield connection

    async def look_up(self, work: Work[T]) -> T:
        """`work` runs on the loop, and again after each answer. So all that ask meanwhile share one round trip."""
        answers: list[Outcome] = []
        while True:
            try:
                return work(cast(Connection, _Replay(answers)))
            except _UnansweredError as wanted:
                select = cast(Statement, wanted.args)
            self._require_room_to_read(self._look_ups.waiting)
            answers.append(await self._look_ups.submit("all", select))

    async def watch(self, poke: Callable[[], None]) -> None:
        while True:
            with suppress(psycopg.OperationalError):
                async with await self._link.connect_async() as listener:
                    await listener.execute("LISTEN kollege; LISTEN kollege_broadcast")
                    while True:
                        poke()  # Also after connecting and after silence: a notification can be lost.
                        async for notice in listener.notifies(timeout=RESCAN_SECONDS):
                            poke() if notice.channel == "kollege" else self.on_broadcast(notice.payload)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def broadcast(self, payload: str) -> None:
        notify = "SELECT pg_notify('kollege_broadcast', %(payload)s)"
        await self.read(lambda connection: connection.execute(notify, {"payload": payload}))

    async def _commit_group(self, group: Sequence[Job]) -> None:
        await asyncio.get_running_loop().run_in_executor(self._writers, self._commit_here, group)
        self._writes_since_filing += len(group)
        if self._writes_since_filing >= WRITES_BETWEEN_FILINGS and (self._filing is None or self._filing.done()):
            self._writes_since_filing, self._filing = 0, self._readers.submit(self._file_terms)

    def _commit_here(self, group: Sequence[Job]) -> None:
        with self._lent(self._idle_writers) as connection, connection.transaction(write=True):
            apply_each(connection, group)

    def _read_here(self, work: Work[T]) -> T:
        with self._lent(self._idle_readers) as connection, connection.transaction(write=False):
            return work(connection)

    def _look_up_here(self, group: Sequence[Job[Statement]]) -> None:
        with self._lent(self._idle_readers) as connection:
            answers = connection.after_idling(lambda: connection.select_together(job.work for job in group))
        for job, answer in zip(group, answers, strict=True):
            job.result = answer

    def _file_terms(self) -> None:
        """Do GIN's work beside the writers, so that none has to while it holds its account's lock."""
        try:
            self._read_here(lambda c: c.command("SELECT gin_clean_pending_list('search_entries_terms_ix')"))
        except Exception as error:
            log.debug("The writers must file their search terms themselves: %s", error)

    @contextmanager
    def _lent(self, idle: list[PostgresConnection]) -> Iterator[PostgresConnection]:
        """The one that was used last, whose session has the plans ready and is still in the processor's cache."""
        try:
            connection = idle.pop()
        except IndexError:
            self._connections.append(connection := self.connect())
        try:
            yield connection
        finally:
            idle.append(connection)


class _UnansweredError(Exception):
    """Its arguments are a `Statement`."""


class _Replay:
    """Stands in for a connection. It gives the answers that have come, in turn, and stops at the next question."""

    dialect = PostgresConnection.dialect

    def __init__(self, answers: Sequence[Outcome]) -> None:
        self._answers = iter(answers)

    def execute(self, sql: str, parameters: Mapping[str, Any]) -> Outcome:
        if (answer := next(self._answers, None)) is None:
            raise _UnansweredError(sql, parameters)
        return answer
