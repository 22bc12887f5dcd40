"""One session on PostgreSQL, which makes as few round trips as it can."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import psycopg
from sqlalchemy.dialects import postgresql

from kollege.db.connection import Connection, Outcome, Statement
from kollege.db.database import T
from kollege.db.errors import DatabaseUnavailable, DuplicateRow
from kollege.db.postgres.link import Link
from kollege.db.postgres.statements import Statements

MAX_UNSENT = 1_000


class PostgresConnection(Connection):
    dialect = postgresql.psycopg.dialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]
    insert = staticmethod(postgresql.insert)
    has_row_locks = True
    begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # Each statement after the account's lock must see what the lock's last holder wrote.
    begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED"

    def __init__(self, link: Link) -> None:
        self._link = link
        self._open()

    def _open(self) -> None:
        self.driver = self._link.connect()
        self._statements = Statements(self.driver)
        self._savepoints = 0
        # Statements that wait for the next round trip, apart from the savepoints' own and those sure to succeed.
        self._unsent = 0
        # What has aborted the transaction, until it is rolled back.
        self._failure: Exception | None = None
        self._locks: list[Statement] = []
        # Each `then` whose answer has come. It runs when a savepoint begins or ends.
        self._answered: deque[Callable[[], None]] = deque()
        # Compiling a plan takes longer than any of these queries runs.
        self.command("SET jit = off")
        # The default of 4 is for spinning disks. With it, a send reads all of a thousand members to find two.
        self.command("SET random_page_cost = 1.1")
        self.command("SET lock_timeout = '15s'")

    def begin(self, *, write: bool) -> None:
        self._start_afresh()
        self.after_idling(lambda: Connection.begin(self, write=write))

    def after_idling(self, work: Callable[[], T]) -> T:
        """The server may have restarted meanwhile, so `work` may run a second time, on a new connection."""
        self._link.require_awake()
        try:
            return work()
        except DatabaseUnavailable:
            self.close()
            self._open()
            return work()

    def commit(self) -> None:
        self._queue("NOTIFY kollege", {})
        self.command("COMMIT")

    def execute(self, sql: str, parameters: Mapping[str, Any]) -> Outcome:
        return self.select_together([(sql, parameters)])[0]

    def select_together(self, selects: Iterable[Statement]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for select in selects:
            self._queue(*select, outcomes.append)
        self._send()
        return outcomes

    def select_later(self, sql: str, parameters: Mapping[str, Any], then: Callable[[Outcome], None]) -> None:
        self._queue(sql, parameters, lambda outcome: self._answered.append(partial(then, outcome)))
        if not self._savepoints:
            self._catch_up()

    def execute_many(self, sql: str, parameters: Sequence[Mapping[str, Any]]) -> None:
        try:
            for each in parameters:
                self._queue(sql, each)
                if self._unsent >= MAX_UNSENT:
                    self._send()
        finally:
            if not self._savepoints:
                self._settle()

    @contextmanager
    def sure_to_succeed(self) -> Iterator[None]:
        before = self._unsent
        yield
        self._unsent = min(before, self._unsent)

    def lock(self, sql: str, parameters: Mapping[str, Any]) -> None:
        """The writes of a group mostly want the same lock, which only the first has to ask for."""
        if (sql, parameters) not in self._locks and self.execute(sql, parameters)[1]:
            self._locks.append((sql, parameters))

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A statement fails within the savepoint in which it was given, however late it is sent."""
        self._catch_up()
        self._savepoints += 1
        try:
            with super().savepoint():
                try:
                    yield
                    self._catch_up()
                finally:
                    self._settle()
                if self._failure:  # The block has caught it, but cannot go on without a rollback.
                    raise self._failure
        finally:
            self._savepoints -= 1

    def undo(self) -> None:
        super().undo()
        self._start_afresh()

    def roll_back(self) -> None:
        self.command("ROLLBACK")

    def _start_afresh(self) -> None:
        self._locks, self._failure = [], None
        self._answered.clear()

    def _mark(self, sql: str) -> None:
        self._statements.queue(sql, {}, unless_done=self._abandon)

    def _abandon(self) -> None:
        """Without its mark, a rollback would go back to an earlier one, and undo a write that counts as done."""
        self.close()
        raise DatabaseUnavailable("a savepoint could not be set or released")

    def _queue(self, sql: str, parameters: Mapping[str, Any], then: Callable[[Outcome], None] | None = None) -> None:
        try:
            self._statements.queue(sql, parameters, when_done=then)
        except psycopg.Error as error:
            raise _translated(error) from None
        self._unsent += 1

    def _settle(self) -> None:
        if self._unsent:
            self._send()

    def _catch_up(self) -> None:
        """Send what waits, and act on the answers."""
        self._settle()
        while self._answered and not self._failure:
            self._answered.popleft()()
            if not self._answered:
                self._settle()

    def _send(self) -> None:
        self._unsent = 0
        try:
            self._statements.send()
        except psycopg.Error as error:
            self._failure = _translated(error)
            raise self._failure from None

    def close(self) -> None:
        self.driver.close()


def _translated(error: psycopg.Error) -> Exception:
    """Keep the first line only: the detail after it quotes the row, which may be someone's message."""
    summary = str(error).partition("\n")[0]
    if isinstance(error, psycopg.errors.UniqueViolation):
        return DuplicateRow(summary)
    if isinstance(error, psycopg.errors.ProgramLimitExceeded):
        return ValueError(summary)
    if isinstance(error, psycopg.OperationalError | psycopg.errors.ReadOnlySqlTransaction):
        return DatabaseUnavailable(summary)
    return type(error)(summary)
