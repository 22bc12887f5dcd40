from contextlib import closing
from functools import partial

import pytest

from kollege.core.settings import Settings
from tests.support.needs import need
from tests.support.postgres import Postgres, find_binaries
from tests.support.together import at_once, open_wait
from tests.support.world import World


@pytest.mark.one_database
def test_a_full_sqlite_database_keeps_exactly_what_it_acknowledged(world):
    def allow_pages(pages):
        world.app.run(world.site.database.write(lambda c: c.command(f"PRAGMA max_page_count = {pages}"), lane=""))

    bodies = [f"{n:02}" * (10_000 if n % 2 else 1) for n in range(12)]
    sends = [
        partial(world.anna.attempt, "chat_send_message", channel_id="#general", body=b, idempotency_key=b[:2])
        for b in bodies
    ]

    def stored():
        return sorted(row["body"] for row in world.anna.every("chat_get_messages", "messages", channel_id="#general"))

    allow_pages(1)  # SQLite raises this to the pages in use.
    answers = at_once(sends)
    assert {answer["error"]["code"] for answer in answers if "error" in answer} == {"unavailable"}
    assert stored() == [answer["message"]["body"] for answer in answers if "message" in answer]
    allow_pages(1_000_000)
    at_once(sends)
    assert stored() == bodies


@pytest.fixture
def own_postgres():
    server = Postgres(need(find_binaries(), "PostgreSQL"))
    yield server
    server.remove()


def test_a_server_and_its_open_waits_outlive_a_restart_of_postgresql(own_postgres, tmp_path):
    with closing(World(Settings(data=tmp_path, database_url=own_postgres.url("postgres")))) as world:
        server = world.serve()
        anna, ben = world.anna.via(server), world.ben.via(server)
        send = {"channel_id": anna.dm(ben), "body": "Back?", "idempotency_key": "k"}
        with open_wait(ben) as answer:
            own_postgres.stop()
            try:
                anna.refused("unavailable", "chat_send_message", **send)
                assert [server.request("GET", path).status for path in ("/healthz", "/readyz")] == [200, 503]
            finally:
                own_postgres.start()
            world.anna.chat_send_message(**send)
            assert answer()["items"][0]["message"]["body"] == "Back?"
        at_once([partial(anna.chat_send_message, **send)] * 10)
        assert ben.read(send["channel_id"]) == ["Back?"]
        assert "Traceback" not in server.output
