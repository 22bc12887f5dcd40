"""All rows out of one database, and into an empty one of either kind."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import sqlalchemy
from sqlalchemy import ClauseElement, MetaData, Table, bindparam, select, tuple_
from sqlalchemy.schema import AddConstraint, DropConstraint

from kollege.db.connection import Connection
from kollege.db.database import Database
from kollege.db.migrate import alembic_config
from kollege.db.query import Row, query
from kollege.db.schema import metadata
from kollege.db.search_index import COLUMNS, entries
from kollege.db.session import Session

BATCH = 2_000

_UNDECLARED = ("search_entries", "search_terms", "search_pending", "alembic_version")


def all_rows(session: Session, table: Table) -> Iterator[Row]:
    return _in_batches(session, table, tuple(table.c.keys()), tuple(table.primary_key.columns.keys()))


def all_search_entries(session: Session) -> Iterator[Row]:
    """Each account's in the order in which they are found."""
    return _in_batches(session, entries, COLUMNS, ("id",) if session.dialect_name == "sqlite" else ("account_id", "id"))


def batched(rows: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        yield batch


class Refill:
    def __init__(self, connection: sqlalchemy.Connection) -> None:
        self._sqlalchemy = connection
        self.connection: Connection = connection.info["own"]

    def replace(self, revision: str, tables: Mapping[str, Iterable[Mapping[str, Any]]]) -> None:
        """Rows of an older format go into that format's tables, and then through the migrations like any others."""
        from alembic import command

        is_postgres = self._sqlalchemy.dialect.name == "postgresql"
        for name in (*metadata.tables, *_UNDECLARED):
            self._sqlalchemy.exec_driver_sql(f'DROP TABLE IF EXISTS "{name}"{" CASCADE" if is_postgres else ""}')
        command.upgrade(alembic_config(self._sqlalchemy), revision)
        found = MetaData()
        found.reflect(self._sqlalchemy, only=list(tables))
        with self._references_checked_afterwards(found, is_postgres):
            for name, rows in tables.items():
                for batch in batched(rows):
                    Session(self.connection).insert_many(found.tables[name], batch)
        for table in found.tables.values() if is_postgres else ():
            if "id" in table.c:
                sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                self._sqlalchemy.exec_driver_sql(f'SELECT setval({sequence}, max(id)) FROM "{table.name}"')
        command.upgrade(alembic_config(self._sqlalchemy), "head")

    @contextmanager
    def _references_checked_afterwards(self, found: MetaData, is_postgres: bool) -> Iterator[None]:
        """A row may refer to a later one, as an agent does to an owner who joined after it."""
        references = [key for table in found.tables.values() for key in table.foreign_key_constraints]
        for key in references if is_postgres else ():
            self._sqlalchemy.execute(DropConstraint(key))
        yield
        for key in references if is_postgres else ():
            self._sqlalchemy.execute(AddConstraint(key))
        if is_postgres:
            self._sqlalchemy.exec_driver_sql("ANALYZE")
        elif broken := self._sqlalchemy.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise ValueError(f"a row of {broken[0]} refers to one that is missing")


@contextmanager
def refilling(database: Database) -> Iterator[Refill]:
    """One transaction, so that a failure leaves the database as it was."""
    with database.exclusively() as connection:
        yield Refill(connection)


def _in_batches(session: Session, table: Table, columns: tuple[str, ...], key: tuple[str, ...]) -> Iterator[Row]:
    rows: Sequence[Row] = session.rows(_batch(table, columns, key, first=True))
    while rows:
        yield from rows
        last = {f"last_{name}": getattr(rows[-1], name) for name in key}
        rows = session.rows(_batch(table, columns, key, first=False), **last)


@query
def _batch(table: Table, columns: tuple[str, ...], key: tuple[str, ...], *, first: bool) -> ClauseElement:
    batch = select(*table.c[columns]).order_by(*table.c[key]).limit(BATCH)
    last = tuple_(*(bindparam(f"last_{name}", type_=table.c[name].type) for name in key))
    return batch if first else batch.where(tuple_(*table.c[key]) > last)
