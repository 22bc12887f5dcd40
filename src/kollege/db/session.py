"""What code inside a transaction can ask of the database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, Literal, TypeVar

from sqlalchemy import ClauseElement, Table, bindparam, select

from kollege.db.connection import Connection
from kollege.db.query import Query, query
from kollege.db.rows import Row
from kollege.db.sql import Condition
from kollege.db.table import Table as TypedTable
from kollege.db.writes import PLAIN, Write, Writing

R = TypeVar("R")
S = TypeVar("S")
Typed = TypeVar("Typed", bound=Row)


class Session:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._writes: list[Write] = []
        self._matters: Callable[[Writing], bool] | None = None

    @property
    def dialect_name(self) -> str:
        """For this package alone."""
        return self._connection.dialect.name

    def rows(self, statement: Query[R], /, **parameters: Any) -> list[R]:
        compiled = statement.compiled_for(self._connection.dialect, parameters)
        records, _ = self._connection.execute(compiled.sql, compiled.encode(parameters))
        rows = compiled.decode(records)
        if self._matters and rows and (writing := self._to_note(statement)):
            self._writes.append(Write(writing, parameters | rows[0]._asdict()))
        return rows

    def row(self, statement: Query[R], /, **parameters: Any) -> R | None:
        """The first row, if there is one."""
        rows = self.rows(statement, **parameters)
        return rows[0] if rows else None

    def one(self, statement: Query[R], /, **parameters: Any) -> R:
        """The first row, where there must be one."""
        return self.rows(statement, **parameters)[0]

    def row_of_each(self, first: Query[R], second: Query[S], /, **parameters: Any) -> tuple[R | None, S | None]:
        """Like `row` for two selects, in one round trip."""
        both = [statement.compiled_for(self._connection.dialect, parameters) for statement in (first, second)]
        found = self._connection.select_together([(each.sql, each.encode(parameters)) for each in both])
        one, other = [each.decode(rows)[0] if rows else None for each, (rows, _) in zip(both, found, strict=True)]
        return one, other

    def when_answered(self, statement: Query[R], then: Callable[[list[R]], None], /, **parameters: Any) -> None:
        """A select without a round trip of its own. `then` gets its rows at any time before this write ends.

        So the write must not depend on what `then` does, and that must show nobody anything.
        """
        compiled = statement.compiled_for(self._connection.dialect, parameters)
        encoded = compiled.encode(parameters)
        self._connection.select_later(compiled.sql, encoded, lambda outcome: then(compiled.decode(outcome[0])))

    def values(self, statement: Query, /, **parameters: Any) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.rows(statement, **parameters)]

    def value(self, statement: Query, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(statement, **parameters)
        return rows[0][0] if rows else None

    def run(self, statement: Query, /, **parameters: Any) -> int:
        """Give the number of rows changed."""
        compiled = statement.compiled_for(self._connection.dialect, parameters)
        _, count = self._connection.execute(compiled.sql, compiled.encode(parameters))
        if count and (writing := self._to_note(statement)):
            self._writes.append(Write(writing, parameters))
        return count

    def send(self, statement: Query, /, **parameters: Any) -> None:
        """Like `run`, but without waiting for the answer. A failure may be raised by a later statement."""
        self.run_many(statement, [parameters])

    def run_many(self, statement: Query, rows: Sequence[Mapping[str, Any]]) -> None:
        """Like `send`, for each of the rows."""
        compiled = statement.compiled_for(self._connection.dialect, rows[0] if rows else ())
        self._connection.execute_many(compiled.sql, list(map(compiled.encode, rows)))
        if writing := self._to_note(statement):
            self._writes += [Write(writing, row) for row in rows]

    @contextmanager
    def noting_writes(self, matters: Callable[[Writing], bool]) -> Iterator[list[Write]]:
        """Gives a list that grows with each insert and update that matters."""
        self._writes, self._matters = [], matters
        try:
            yield self._writes
        finally:
            self._matters = None

    def _to_note(self, statement: Query[Any]) -> Writing | None:
        writing = statement.writing
        return writing if writing and self._matters and self._matters(writing) else None

    def lock(self, statement: Query, /, **parameters: Any) -> None:
        """Run a SELECT … FOR UPDATE. A SQLite writer holds the whole database and needs none."""
        if self._connection.has_row_locks:
            compiled = statement.compiled_for(self._connection.dialect, parameters)
            self._connection.lock(compiled.sql, compiled.encode(parameters))

    def savepoint(self) -> AbstractContextManager[None]:
        return self._connection.savepoint()

    def sure_to_succeed(self) -> AbstractContextManager[None]:
        """What the block sends needs no round trip at the write's end. If it does fail, so does the whole group."""
        return self._connection.sure_to_succeed()

    def undo(self) -> None:
        """Take back all that this queued write has done so far, its locks too, and go on."""
        self._connection.undo()

    def get(self, table: TypedTable[Typed], /, **where: Any) -> Typed | None:
        """The row with these values, if there is one. It checks nobody's permission."""
        return self.row(_select(table, tuple(where)), **_prefixed(where))

    def get_one(self, table: TypedTable[Typed], /, **where: Any) -> Typed:
        """Like `get`, for a row that must be there, such as one that a foreign key names."""
        rows: list[Typed] = self.rows(_select(table, tuple(where)), **_prefixed(where))
        return rows[0]

    def add(self, table: Table, /, **values: Any) -> int:
        """Insert a row and give its `id`."""
        return int(self.value(_insert(type(self._connection), table, tuple(values), "return_id"), **values))

    def insert(self, table: Table, /, **values: Any) -> None:
        self.send(_insert(type(self._connection), table, tuple(values), "plain"), **values)

    def insert_if_new(self, table: Table, /, **values: Any) -> bool:
        """Insert a row unless a unique constraint already holds its like."""
        return self.run(_insert(type(self._connection), table, tuple(values), "skip"), **values) == 1

    def upsert(self, table: Table, /, **values: Any) -> None:
        """Insert a row, or set these values in the one with the same primary key."""
        self.send(_insert(type(self._connection), table, tuple(values), "overwrite"), **values)

    def insert_many(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.run_many(_insert(type(self._connection), table, tuple(rows[0]), "plain"), rows)

    def update(self, table: Table, where: Mapping[str, Any], /, **values: Any) -> None:
        statement = _update(table, tuple(where), tuple(values))
        run = self.run if self._to_note(statement) else self.send  # One that finds no row must not be noted.
        run(statement, **_prefixed(where), **values)

    def update_if_found(self, table: Table, where: Mapping[str, Any], /, **values: Any) -> bool:
        return self.run(_update(table, tuple(where), tuple(values)), **_prefixed(where), **values) > 0

    def revise(self, table: TypedTable, where: Mapping[str, Any], /, **values: Any) -> bool:
        """Set those of one row's values that differ, and give whether any did. What stays counts as not written."""
        row = self.get_one(table, **where)
        changed = {name: value for name, value in values.items() if value != getattr(row, name)}
        return bool(changed) and self.update_if_found(table, where, **changed)

    def delete(self, table: Table, /, **where: Any) -> int:
        return self.run(_delete(table, tuple(where)), **_prefixed(where))


@cache
def _select(table: TypedTable, where: tuple[str, ...]) -> Query:
    return Query(select(table).where(*_matching(table, where)), table.row_class)


@query
def _insert(
    kind: type[Connection],
    table: Table,
    columns: tuple[str, ...],
    mode: Literal["plain", "return_id", "skip", "overwrite"],
) -> ClauseElement:
    statement = kind.insert(table).values({name: bindparam(name) for name in columns}).inline()
    if mode == "return_id":
        statement = statement.returning(table.c.id)
    elif mode == "skip":
        statement = statement.on_conflict_do_nothing()
    elif mode == "overwrite":
        changes = {name: statement.excluded[name] for name in columns if name not in table.primary_key.columns}
        statement = statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    return statement.execution_options(**PLAIN)  # type: ignore[no-any-return]


@query
def _update(table: Table, where: tuple[str, ...], columns: tuple[str, ...]) -> ClauseElement:
    statement = table.update().where(*_matching(table, where)).values({name: bindparam(name) for name in columns})
    return statement.execution_options(**PLAIN)


@query
def _delete(table: Table, where: tuple[str, ...]) -> ClauseElement:
    return table.delete().where(*_matching(table, where))


def _matching(table: Table, columns: tuple[str, ...]) -> list[Condition]:
    return [table.c[name] == bindparam(f"where_{name}") for name in columns]


def _prefixed(where: Mapping[str, Any]) -> dict[str, Any]:
    return {f"where_{name}": value for name, value in where.items()}
