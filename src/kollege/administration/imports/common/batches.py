"""Short transactions with pauses between them, so that a running server's writes get their turn."""

import gc
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing, contextmanager

from kollege.administration.imports.common.importer import Guard, Options, unguarded
from kollege.core import events
from kollege.core.site import Origin, Site, Transaction
from kollege.db.connection import Connection
from kollege.db.turns import Turns


class Batches:
    """They share one origin, so that the audit log has one entry for them all."""

    def __init__(
        self, site: Site, connection: Connection, account_id: int, origin: Origin, guard: Guard = unguarded
    ) -> None:
        self._site, self._connection, self._account_id = site, connection, account_id
        self._origin, self._guard = origin, guard
        self._turns = Turns(connection)
        self._committing: Future[None] | None = None

    @contextmanager
    def begin(self, *, write: bool, commit_on: Executor | None = None) -> Iterator[Transaction]:
        """With `commit_on`, the caller goes on during the commit. The next batch waits for it, and fails if it has."""
        if self._committing:
            self._committing.result()
        if write:
            self._turns.wait()
        with ExitStack() as ending:
            ending.enter_context(self._connection.transaction(write=write))
            tx = Transaction(self._connection, self._site, self._origin)
            if write:
                events.lock_accounts(tx, [self._account_id])
                self._guard(tx)
                self._turns.begin()
            yield tx
            transaction = ending.pop_all()

        def end() -> None:
            transaction.close()
            if write:
                self._turns.end()

        if commit_on:
            self._committing = commit_on.submit(end)
        else:
            end()


@contextmanager
def open_batches(site: Site, options: Options, tool: str) -> Iterator[Batches]:
    """`tool` is what the audit log calls the import."""
    with closing(site.database.connect()) as connection:
        connection.prepare_for_bulk()
        yield Batches(site, connection, options.account_id, options.origin(tool), options.guard)


@contextmanager
def rare_collections() -> Iterator[None]:
    """What is read from a file has no cycles, yet the collector would walk each batch several times."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
