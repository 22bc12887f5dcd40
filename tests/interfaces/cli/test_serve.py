import re
import signal
import socket
import stat
from contextlib import closing
from unittest.mock import patch

import pytest

from kollege.core.site import Site
from tests.support.client import Client
from tests.support.command import Command, paste, printed_commands
from tests.support.transports import Server, environment


def failure(kollege, *options):
    """The one line with which `serve` gives up."""
    with patch("kollege.interfaces.server.serve"), patch("signal.signal"):
        outcome = kollege("serve", "--port=0", *options)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1), outcome
    return outcome.err


def test_an_empty_installation_prints_steps_that_work(tmp_path):
    data = tmp_path / "Anna's data"
    server = Server(environment(KOLLEGE_DATA=str(data), KOLLEGE_PUBLIC_URL="https://kollege.example:8443"))
    try:
        _, made = (paste(line, tmp_path) for line in printed_commands(server.output, " create "))
        me = Client(server, re.search(r"kol_\w+", made)[0], None).whoami()
    finally:
        server.stop()

    assert me["accounts"][0]["name"] == "My Team"
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    assert server.process.returncode == 0


def test_several_workers_serve_and_stop_together(world):
    server = world.serve("--workers=2")
    try:
        anna = world.anna.via(server)
        for number in range(10):
            anna.say("#general", str(number))
        assert anna.read("#general") == [str(number) for number in range(10)]
    finally:
        server.stop(signal.SIGINT)

    assert "no account yet" not in server.output
    assert "Traceback" not in server.output
    socket.create_server(("127.0.0.1", server.port)).close()  # No worker still holds the port.


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = failure(Command(KOLLEGE_DATA=str(tmp_path / "data")), f"--port={port}")

    assert f"port {port}: Address already in use." in line
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KOLLEGE_RATE_LIMIT", "secret"),
        ("KOLLEGE_DATABASE_URL", "mysql://anna:secret@127.0.0.1/kollege"),
        ("KOLLEGE_DATABASE_URL", "postgresql://anna:secret@[/kollege"),
        ("KOLLEGE_PUBLIC_URL", "https://kollege.example/secret"),
        ("KOLLEGE_FILES_URL", "/secret"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(tmp_path, name, value):
    line = failure(Command(KOLLEGE_DATA=str(tmp_path), **{name: value}))

    assert name in line
    assert "secret" not in line


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://anna:secret@127.0.0.1:{deaf.getsockname()[1]}/kollege"
        kollege = Command(KOLLEGE_DATA=str(tmp_path), KOLLEGE_DATABASE_URL=url)
        line = failure(kollege)
        kollege.refused("unavailable", "account", "list")

    assert "Connection refused" in line
    assert "secret" not in line


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "kollege.db").write_text("This is no database. " * 50)

    assert "not a database" in failure(Command(KOLLEGE_DATA=str(tmp_path)))
    assert "KOLLEGE_DATA" in failure(Command(KOLLEGE_DATA=str(tmp_path / "kollege.db")))


def test_newer_data_is_refused(settings):
    with closing(Site.open(settings)) as site, site.database.transaction(write=True) as connection:
        connection.command("UPDATE alembic_version SET version_num = '9999'")

    assert "newer Kollege" in failure(Command(settings))
    assert "newer Kollege" in Command(settings).refused("conflict", "account", "create", "Acme", "--admin=anna")
