"""One open connection: the little that differs between the drivers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, ClassVar

from sqlalchemy import Dialect

from kollege.db.errors import DatabaseUnavailable

# A statement's records, and the number of rows that it has changed.
Outcome = tuple[Sequence[Sequence[Any]], int]
# Its SQL and its parameters.
Statement = tuple[str, Mapping[str, Any]]


class Connection(ABC):
    dialect: ClassVar[Dialect]
    # The dialect's own `insert`, which knows ON CONFLICT.
    insert: ClassVar[Callable[..., Any]]
    has_row_locks: ClassVar[bool]
    begin_read: ClassVar[str]
    begin_write: ClassVar[str]

    @abstractmethod
    def execute(self, sql: str, parameters: Mapping[str, Any]) -> Outcome: ...

    @abstractmethod
    def execute_many(self, sql: str, parameters: Sequence[Mapping[str, Any]]) -> None:
        """Within a savepoint, they may wait for the next statement or for the block's end, and fail only then."""

    @abstractmethod
    def roll_back(self) -> None:
        """End the transaction, if the database has not ended it already."""

    @abstractmethod
    def close(self) -> None: ...

    def prepare_for_bulk(self) -> None:  # noqa: B027
        """For a connection that is about to write a great many rows."""

    def command(self, sql: str) -> None:
        self.execute(sql, {})

    def select_together(self, selects: Iterable[Statement]) -> list[Outcome]:
        return [self.execute(*select) for select in selects]

    def select_later(self, sql: str, parameters: Mapping[str, Any], then: Callable[[Outcome], None]) -> None:
        """Within a savepoint, `then` may get the answer only at the block's end."""
        then(self.execute(sql, parameters))

    def sure_to_succeed(self) -> AbstractContextManager[None]:
        """For statements that fail only with the database. They may wait beyond the end of their savepoint."""
        return nullcontext()

    def lock(self, sql: str, parameters: Mapping[str, Any]) -> None:
        """Run a SELECT … FOR UPDATE."""
        self.execute(sql, parameters)

    def begin(self, *, write: bool) -> None:
        self.command(self.begin_write if write else self.begin_read)

    def commit(self) -> None:
        self.command("COMMIT")

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        self.begin(write=write)
        try:
            yield
            self.commit() if write else self.command("COMMIT")
        except BaseException:
            with suppress(DatabaseUnavailable):
                self.roll_back()
            raise

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undo the block's changes if it raises, and leave the rest of the transaction standing."""
        self._mark("SAVEPOINT attempt")
        try:
            yield
        except DatabaseUnavailable:
            raise  # A full disk has already rolled back far more than this savepoint.
        except Exception:
            try:
                self.undo()
                self._mark("RELEASE attempt")
            except Exception as failure:
                raise DatabaseUnavailable("a savepoint could not be rolled back") from failure
            raise
        self._mark("RELEASE attempt")

    def undo(self) -> None:
        """Go back to the start of the innermost savepoint."""
        self.command("ROLLBACK TO attempt")

    def _mark(self, sql: str) -> None:
        """Set or release a savepoint."""
        self.command(sql)
