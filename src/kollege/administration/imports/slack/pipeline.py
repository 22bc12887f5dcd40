"""Preparing one batch while the last is committed. Most of the index's work falls into the commit."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager

from kollege.administration.imports.common.batches import Batches
from kollege.core.site import Origin, Site, Transaction
from kollege.db.search.choosing import search_index


class Pipeline:
    def __init__(self, reads: Batches, writes: Batches, committer: Executor) -> None:
        self._reads, self._writes, self._committer = reads, writes, committer
        self._has_written = False

    def reading(self) -> AbstractContextManager[Transaction]:
        """It may not see the last batch yet."""
        return self._reads.begin(write=False)

    @contextmanager
    def writing(self, *, wait: bool = False) -> Iterator[Transaction]:
        with self._writes.begin(write=True, commit_on=None if wait else self._committer) as tx:
            if not self._has_written:
                search_index(tx).expect_many()
                self._has_written = True
            yield tx

    def finish(self) -> None:
        """Afterwards all is on disk, and searches are as fast as ever."""
        is_settled = False
        while not is_settled:
            with self.writing(wait=True) as tx:
                is_settled = search_index(tx).settle()


@contextmanager
def open_pipeline(site: Site, account_id: int) -> Iterator[Pipeline]:
    with (
        closing(site.database.connect()) as for_reads,
        closing(site.database.connect()) as for_writes,
        ThreadPoolExecutor(1) as committer,
    ):
        for_writes.prepare_for_bulk()
        origin = Origin("import_slack")
        reads, writes = (Batches(site, connection, account_id, origin) for connection in (for_reads, for_writes))
        yield Pipeline(reads, writes, committer)
