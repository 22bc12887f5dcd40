"""SQLite: short work runs on the event loop, and only the wait for the disk goes to a thread."""

import asyncio
import re
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import sqlalchemy
from pydantic_core import from_json
from sqlalchemy.dialects import sqlite

from kollege.db.connection import Connection, Outcome
from kollege.db.database import Database, Slow, T, Work
from kollege.db.errors import DatabaseUnavailable, DuplicateRow, Unsuitable
from kollege.db.group_commit import Job, apply_each
from kollege.db.sqlite_statistics import write_statistics

OLDEST = (3, 35)
# A long read keeps the log from starting over. Afterwards it is cut back to a little above what a checkpoint takes.
LOG_BYTES = 34 * 2**20
LOCK_WAIT_SECONDS = 15.0
MIGRATION_WAIT_SECONDS = 600.0
RETRY_SECONDS = 0.002
WATCH_SECONDS = 0.1
# A full page of a large account fits. Python lets a busy thread hold up the loop for just as long.
BRIEF_SECONDS = 0.005
STEPS_BETWEEN_CHECKS = 500

_OUTAGES = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "NOMEM", "PROTOCOL", "CORRUPT", "NOTADB")


class Locked(DatabaseUnavailable):
    """Another connection is writing."""


class OutOfTime(Exception):
    pass


class SqliteConnection(Connection):
    dialect = sqlite.dialect(paramstyle="named")
    insert = staticmethod(sqlite.insert)
    has_row_locks = False
    begin_read = "BEGIN"
    begin_write = "BEGIN IMMEDIATE"

    def __init__(self, path: Path, lock_wait: float) -> None:
        # Python 3.11 takes a statement that was stopped between two rows for busy ever after, and compiles it for each
        # call. Under another text it is cached again.
        self._reworded: dict[str, str] = {}
        try:
            # No isolation level: left to itself, the driver commits when the first savepoint is released.
            self.driver = sqlite3.connect(
                path, timeout=lock_wait, isolation_level=None, check_same_thread=False, cached_statements=512
            )
        except sqlite3.Error as error:
            raise _translated(error) from None
        try:
            for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = FAST", "temp_store = MEMORY"):
                self.command(f"PRAGMA {setting}")
            if sys.version_info >= (3, 12):
                # Or some builds plan a statement anew for each set of values, which takes ten times as long.
                self.driver.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG)
            self.driver.create_function("matches_all", 2, _matches_all, deterministic=True)
        except BaseException:
            self.close()
            raise

    def execute(self, sql: str, parameters: Mapping[str, Any]) -> Outcome:
        try:
            cursor = self.driver.execute(self._reworded.get(sql, sql), parameters)
            return cursor.fetchall(), cursor.rowcount
        except sqlite3.Error as error:
            if isinstance(failure := _translated(error), OutOfTime):
                self._reworded[sql] = f"{sql} -- {time.monotonic_ns()}"
            raise failure from None

    def execute_many(self, sql: str, parameters: Sequence[Mapping[str, Any]]) -> None:
        try:
            self.driver.executemany(sql, parameters)
        except sqlite3.Error as error:
            raise _translated(error) from None

    def briefly(self, work: Work[T]) -> T:
        deadline = time.perf_counter() + BRIEF_SECONDS
        self.driver.set_progress_handler(lambda: time.perf_counter() > deadline, STEPS_BETWEEN_CHECKS)
        try:
            return work(self)
        finally:
            self.driver.set_progress_handler(None, 0)

    def prepare_for_bulk(self) -> None:
        """Random public ids touch pages all over their index, which each commit would read and copy anew."""
        self.command("PRAGMA cache_size = -32768")
        self.command("PRAGMA wal_autocheckpoint = 20000")

    def roll_back(self) -> None:
        if self.driver.in_transaction:
            self.command("ROLLBACK")

    def close(self) -> None:
        self.driver.close()


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST:
            raise Unsuitable(
                f"Kollege needs SQLite {OLDEST[0]}.{OLDEST[1]} or later, and this Python has {sqlite3.sqlite_version}. "
                "Use a Python that brings a newer one, or set KOLLEGE_DATABASE_URL to use PostgreSQL."
            )
        super().__init__(readers=4, writers=1)
        self.path = path
        self._per_thread = threading.local()
        self._writer: SqliteConnection | None = None
        self._journals_in_file = False
        # SQLite gives its side files the mode of this one.
        if not path.exists():
            path.touch(mode=0o600)

    def connect(self) -> SqliteConnection:
        return SqliteConnection(self.path, LOCK_WAIT_SECONDS)

    def stored_revision(self) -> str | None:
        with self.transaction(write=False) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'", {})[0]:
                return None
            return str(connection.execute("SELECT version_num FROM alembic_version", {})[0][0][0])

    @contextmanager
    def exclusively(self) -> Iterator[sqlalchemy.Connection]:
        with closing(SqliteConnection(self.path, MIGRATION_WAIT_SECONDS)) as own:
            _switch_to_wal(own)
            # Altering a column rebuilds its table, which enforced references would refuse.
            own.command("PRAGMA foreign_keys = OFF")
            engine = sqlalchemy.create_engine("sqlite://", creator=lambda: own.driver, poolclass=sqlalchemy.NullPool)
            with engine.begin() as connection:
                own.begin(write=True)
                connection.info["own"] = own
                yield connection
                write_statistics(own)

    async def read(self, work: Work[T], *, slow: Slow = False) -> T:
        if slow == "at times":
            # Handing the interpreter's lock to and fro for each row costs more than a short read itself.
            with suppress(OutOfTime):
                return self._read_here(lambda connection: cast(SqliteConnection, connection).briefly(work))
        return await super().read(work) if slow else self._read_here(work)

    async def look_up(self, work: Work[T]) -> T:
        return work(self._thread_connection())

    async def write(self, work: Work[T], *, lane: str, slow: bool = False) -> T:
        return await super().write(work, lane="the one writer", slow=slow)

    async def watch(self, poke: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            poke()

    def _read_here(self, work: Work[T]) -> T:
        connection = self._thread_connection()
        with connection.transaction(write=False):
            return work(connection)

    def _thread_connection(self) -> Connection:
        connection: Connection | None = getattr(self._per_thread, "connection", None)
        if connection is None:
            connection = self._per_thread.connection = self.connect()
            self._connections.append(connection)
        return connection

    async def _commit_group(self, group: Sequence[Job]) -> None:
        loop = asyncio.get_running_loop()
        is_slow = any(write.slow for write in group)
        connection = await self._begin_writing(may_be_large=is_slow)
        try:
            if is_slow:
                await loop.run_in_executor(self._writers, apply_each, connection, group)
            else:
                apply_each(connection, group)
            await loop.run_in_executor(self._writers, connection.commit)
        except Exception:
            with suppress(DatabaseUnavailable):
                connection.roll_back()
            raise

    async def _begin_writing(self, *, may_be_large: bool) -> SqliteConnection:
        """Ask for the lock often and without blocking: SQLite's own back-off starves whoever waits longest."""
        if self._writer is None:
            self._writer = self.connect()
            self._writer.command("PRAGMA busy_timeout = 0")
            # In a large account each write touches pages all over the indexes, which every checkpoint flushes anew.
            self._writer.command("PRAGMA cache_size = -8192")
            self._writer.command("PRAGMA wal_autocheckpoint = 8000")
            self._writer.command(f"PRAGMA journal_size_limit = {LOG_BYTES}")
            self._connections.append(self._writer)
            _switch_to_wal(self._writer)  # A copy made with VACUUM INTO has lost the mode.
        # In memory, each statement walks the whole journal of its savepoint, so a large write takes quadratic time.
        if may_be_large != self._journals_in_file:  # SQLite compiles a pragma anew each time.
            self._writer.command(f"PRAGMA temp_store = {'FILE' if may_be_large else 'MEMORY'}")
            self._journals_in_file = may_be_large
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self._writer.begin(write=True)
            except Locked:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(RETRY_SECONDS)
            else:
                return self._writer


def _matches_all(text: str, patterns: str) -> bool:
    """SQLite has no regular expressions of its own."""
    return all(re.search(pattern, text) for pattern in from_json(patterns, cache_strings=False))


def _switch_to_wal(connection: SqliteConnection) -> None:
    """This one statement ignores the busy time-out when two processes race for it."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return connection.command("PRAGMA journal_mode = WAL")
        except Locked:
            if time.monotonic() > deadline:
                raise
            time.sleep(RETRY_SECONDS)


def _translated(error: sqlite3.Error) -> Exception:
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if name in ("CONSTRAINT_UNIQUE", "CONSTRAINT_PRIMARYKEY"):
        return DuplicateRow(str(error))
    if name == "INTERRUPT":
        return OutOfTime()
    if name.startswith("BUSY"):
        return Locked(str(error))
    return DatabaseUnavailable(str(error)) if name.startswith(_OUTAGES) else error
