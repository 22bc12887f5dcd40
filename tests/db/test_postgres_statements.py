import asyncio
from contextlib import closing, suppress

import psycopg
import pytest

from kollege.db.errors import DatabaseUnavailable
from kollege.db.postgres import statements
from kollege.db.postgres.database import WRITES_BETWEEN_FILINGS, PostgresDatabase
from kollege.db.postgres.statements import Statements

LOCK = "SELECT n FROM notes WHERE n = %(n)s FOR UPDATE"


@pytest.fixture
def url(postgres):
    yield postgres.create("statements")
    postgres.drop("statements")


@pytest.fixture
def connection(url):
    with closing(PostgresDatabase(url).connect()) as connection:
        connection.command("CREATE TABLE notes AS SELECT 1 AS n")
        yield connection


def prepared(connection):
    return dict(connection.driver.execute("SELECT statement, name FROM pg_prepared_statements").fetchall())


def test_values_and_percent_signs_stay_what_they_are(connection):
    sql = "SELECT %(b)s::text, %(a)s + 1, %(b)s::text || '%%(a)s', 7 %% 4"
    for a in (1, 2**40, 1):
        assert connection.execute(sql, {"a": a, "b": "$1 %s ü"}) == ([("$1 %s ü", a + 1, "$1 %s ü%(a)s", 3)], 1)


def test_a_statement_stays_prepared_over_a_rollback_until_it_is_the_longest_unused(connection, monkeypatch):
    monkeypatch.setattr(statements, "MAX_PREPARED", 5)
    with suppress(ZeroDivisionError), connection.transaction(write=False):
        connection.command("SELECT 0")
        name = prepared(connection)["SELECT 0"]
        raise ZeroDivisionError
    for n in [1, 0, 2, 0, 3, 4, 0, 5, 6, 7, 0, 1]:
        assert connection.execute(f"SELECT {n}", {})[0] == [(n,)]
    assert (len(prepared(connection)), prepared(connection)["SELECT 0"]) == (5, name)


def test_a_statement_that_could_not_be_prepared_works_later(connection):
    with pytest.raises(psycopg.errors.UndefinedTable):
        connection.command("SELECT * FROM later")
    connection.command("CREATE TABLE later AS SELECT 7")
    assert connection.execute("SELECT * FROM later", {})[0] == [(7,)]


def test_more_than_fits_into_the_sockets_is_sent_whole(connection):
    connection.execute_many("INSERT INTO notes VALUES (length(%(text)s))", [{"text": "x" * 10_000}] * 2_500)
    assert connection.execute("SELECT count(*) FROM notes WHERE n = 10000", {})[0] == [(2_500,)]


def test_a_lock_is_taken_again_once_it_is_lost(connection, url):
    def locks(n=1):
        connection.lock(LOCK, {"n": n})
        return not other.execute(f"{LOCK} SKIP LOCKED", {"n": n}).fetchall()

    with psycopg.connect(url, autocommit=True) as other:
        for n in (2, 3):
            with connection.transaction(write=True):
                with suppress(ZeroDivisionError), connection.savepoint():
                    assert locks()
                    raise ZeroDivisionError
                with connection.savepoint():
                    assert locks()
                    connection.undo()
                    assert locks()
                connection.lock(LOCK, {"n": n})
                other.execute("INSERT INTO notes VALUES (%s)", [n])
                assert locks(n)
                assert locks()


def test_look_ups_that_wait_together_share_round_trips_and_get_their_own_answers(url, monkeypatch):
    def squared_until_large(n):
        def work(connection):
            value = n
            while value < 20:
                [(value,)], _ = connection.execute("SELECT %(n)s::int * %(n)s::int", {"n": value})
            return value // (n != 7)

        return work

    async def look_up(*numbers):
        works = map(squared_until_large, numbers)
        return await asyncio.gather(*map(database.look_up, works), return_exceptions=True)

    with closing(PostgresDatabase(url)) as database:
        assert asyncio.run(look_up(5)) == [25]
        trips, send = [], Statements.send
        monkeypatch.setattr(Statements, "send", lambda statements: trips.append(1) or send(statements))
        *found, failed = asyncio.run(look_up(2, 3, 5, 6, 30, 7))
    assert (found, type(failed), len(trips)) == ([256, 81, 25, 36, 30], ZeroDivisionError, 3)


@pytest.mark.parametrize("writes", [WRITES_BETWEEN_FILINGS - 1, WRITES_BETWEEN_FILINGS])
def test_new_search_terms_are_filed_beside_the_writers(url, connection, writes):
    connection.command("CREATE TABLE entries (terms tsvector) WITH (autovacuum_enabled = off)")
    connection.command("CREATE INDEX search_entries_terms_ix ON entries USING gin (terms)")

    async def write():
        add = "INSERT INTO entries VALUES ('a b')"
        await asyncio.gather(*(database.write(lambda c: c.command(add), lane="one") for _ in range(writes)))

    with closing(PostgresDatabase(url)) as database:
        asyncio.run(write())
    [(pages_left,)], _ = connection.execute("SELECT gin_clean_pending_list('search_entries_terms_ix')", {})
    assert (pages_left == 0) == (writes == WRITES_BETWEEN_FILINGS)


def test_a_few_of_a_thousand_members_are_found_by_their_index(connection):
    connection.command("CREATE TABLE members AS SELECT n, md5(n::text) AS name FROM generate_series(1, 1200) AS n")
    connection.command("ALTER TABLE members ADD PRIMARY KEY (n)")
    connection.command("ANALYZE members, notes")
    plan, _ = connection.execute("EXPLAIN SELECT * FROM members JOIN unnest(ARRAY(TABLE notes)) AS n USING (n)", {})
    assert "Index Scan using members_pkey" in str(plan)


def test_an_answer_is_acted_on_within_its_own_savepoint_and_never_after_a_rollback(connection):
    def ask(n):
        def note(outcome):
            connection.execute_many("INSERT INTO notes VALUES (%(n)s)", [{"n": outcome[0][0][0]}])

        connection.select_later("SELECT %(n)s::int", {"n": n}, note)

    with connection.transaction(write=True):
        ask(2)
        with connection.savepoint():
            ask(0)
            connection.undo()
            ask(3)
            with suppress(ZeroDivisionError), connection.savepoint():
                ask(0)
                assert connection.select_together([("SELECT 7", {})]) == [([(7,)], 1)]
                raise ZeroDivisionError
            ask(4)
        with suppress(psycopg.errors.UndefinedTable), connection.savepoint():
            ask(0)
            connection.execute_many("DELETE FROM missing", [{}])
        with connection.savepoint():
            ask(5)
    assert connection.execute("SELECT n FROM notes ORDER BY n", {})[0] == [(n,) for n in range(1, 6)]


def test_what_was_sure_to_succeed_is_stored_in_order_or_else_nothing_of_its_group_is(url, connection):
    def add(sql):
        def write(own):
            with own.sure_to_succeed():
                own.execute_many(f"INSERT INTO notes {sql}", [{}])

        return write

    async def together(*writes):
        return await asyncio.gather(*(database.write(write, lane="one") for write in writes), return_exceptions=True)

    following, failing = add("SELECT max(n) + 1 FROM notes"), add("SELECT n / 0 FROM notes")
    with closing(PostgresDatabase(url)) as database:
        for group in ([following, failing, following], [following, failing]):
            assert {type(outcome) for outcome in asyncio.run(together(*group))} == {DatabaseUnavailable}
        assert asyncio.run(together(following, following)) == [None, None]
    assert connection.execute("SELECT n FROM notes ORDER BY n", {})[0] == [(1,), (2,), (3,)]
