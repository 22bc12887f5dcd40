"""Statements on their way to PostgreSQL: each is prepared once, and several share a round trip.

This drives libpq through `psycopg.pq`. A psycopg cursor costs more than the server takes for a point query, reads a
long statement's text anew for each call, and forgets all that it has prepared at every rollback.
"""

import re
from collections import OrderedDict
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any, NamedTuple

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGresult
from psycopg.waiting import Wait

from kollege.db.connection import Outcome
from kollege.db.postgres.link import Driver

# Each takes memory in its session on the server.
MAX_PREPARED = 200

_PLACEHOLDER = re.compile(r"%(?:\((\w+)\)s|%)")
_DONE = (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK, ExecStatus.EMPTY_QUERY)

# A statement's text, and the types of its values.
_Key = tuple[str, tuple[int, ...] | None]


class _Queued(NamedTuple):
    send: Callable[[], None]
    # What must happen if it has not succeeded.
    unless_done: Callable[[], object] | None
    when_done: Callable[[Outcome], None] | None = None


class Statements:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._adapter = Transformer(driver)
        # Their names, the longest unused first.
        self._prepared: OrderedDict[_Key, bytes] = OrderedDict()
        self._numbers = count()
        self._queued: list[_Queued] = []

    def queue(
        self,
        sql: str,
        parameters: Mapping[str, Any],
        *,
        unless_done: Callable[[], object] | None = None,
        when_done: Callable[[Outcome], None] | None = None,
    ) -> None:
        text, names, formats = _numbered(sql)
        adapter, session = self._adapter, self._driver.pgconn
        values = adapter.dump_sequence([parameters[name] for name in names], formats)
        if name := self._prepared.get(key := (sql, adapter.types)):
            self._prepared.move_to_end(key)
        else:
            name = self._prepared[key] = b"kollege_%d" % next(self._numbers)
            prepare = partial(session.send_prepare, name, text, adapter.types)
            self._queued.append(_Queued(prepare, partial(self._prepared.pop, key, None)))
        run = partial(session.send_query_prepared, name, values, adapter.formats)
        self._queued.append(_Queued(run, unless_done, when_done))

    def send(self) -> None:
        """The first that fails is raised, and the rest do not run."""
        queued, self._queued = self._queued, []
        results = self._exchange([each.send for each in queued])
        if results[-1].status not in _DONE:
            failed = next(n for n, result in enumerate(results) if result.status not in _DONE)
            for each in queued[failed:]:
                if each.unless_done:
                    each.unless_done()
            raise psycopg.errors.error_from_result(results[failed])
        for each, result in zip(queued, results, strict=True):
            if each.when_done:
                each.when_done(self._outcome_of(result))
        if len(self._prepared) > MAX_PREPARED:
            self._drop_the_longest_unused()

    def _outcome_of(self, result: PGresult) -> Outcome:
        if result.status != ExecStatus.TUPLES_OK:
            return (), result.command_tuples or 0
        self._adapter.set_pgresult(result)
        return self._adapter.load_rows(0, result.ntuples, tuple), result.ntuples

    def _drop_the_longest_unused(self) -> None:
        names = [self._prepared.popitem(last=False)[1] for _ in range(len(self._prepared) - MAX_PREPARED)]
        self._driver.execute(b"; ".join(b"DEALLOCATE " + name for name in names))

    def _exchange(self, sends: Sequence[Callable[[], None]]) -> list[PGresult]:
        try:
            return self._driver.wait(self._round_trip(sends))
        except BaseException:
            self._driver.close()  # Nobody knows what has run, and answers may still come.
            raise

    def _round_trip(self, sends: Sequence[Callable[[], None]]) -> Generator[Wait, Any, list[PGresult]]:
        session, results = self._driver.pgconn, []
        session.enter_pipeline_mode()
        for send in sends:
            send()
        session.pipeline_sync()
        while session.flush():
            yield Wait.RW
            session.consume_input()
        while True:
            while session.is_busy():
                yield Wait.R
                session.consume_input()
            if (result := session.get_result()) is None:
                if session.status == ConnStatus.BAD:
                    raise psycopg.OperationalError("the connection is lost")
            elif result.status == ExecStatus.PIPELINE_SYNC:
                break
            else:
                results.append(result)
        session.exit_pipeline_mode()
        return results


@lru_cache(maxsize=2_000)
def _numbered(sql: str) -> tuple[bytes, tuple[str, ...], list[PyFormat]]:
    """The text with `$1` for `%(name)s`, and the names in that order."""
    places: dict[str, str] = {}
    text = _PLACEHOLDER.sub(lambda found: places.setdefault(found[1], f"${len(places) + 1}") if found[1] else "%", sql)
    return text.encode(), tuple(places), [PyFormat.AUTO] * len(places)
