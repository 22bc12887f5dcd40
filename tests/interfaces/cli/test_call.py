import socket
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kollege.core.settings import Settings
from tests.support.command import Command
from tests.support.transports import environment
from tests.support.world import World


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with closing(World(Settings(data=tmp_path_factory.mktemp("call")))) as world:
        yield world, world.serve().url


@pytest.fixture
def anna(served):
    world, url = served
    return Command(KOLLEGE_URL=url + "/", KOLLEGE_TOKEN=world.anna.token)


def test_values_are_typed_by_the_servers_schema(served, anna):
    world, _ = served
    members = f"user_ids={world.ben.handle},{world.cleo.handle}"
    made = anna.json("call", "chat_create_channel", "workspace_id=General", "name=2027", "private=true", members)
    for body in ("first", "123"):
        anna.json("call", "chat_send_message", "channel_id=#2027", f"body={body}")

    assert made["channel"]["channel_type"] == "private"
    assert world.cleo.read(made["channel"]["id"]) == ["first", "123"]
    assert len(anna.json("call", "chat_get_messages", "channel_id=#2027", "limit=1")["messages"]) == 1


def test_a_message_stays_text_in_the_terminal(anna):
    body = "[red]Grüße[/] \x1b]0;title\x07\nid: fake"
    arguments = ("call", "chat_send_message", "channel_id=#general", f"body={body}")

    assert "  body:\n    | [red]Grüße[/] \\x1b]0;title\\x07\n    | id: fake\n" in anna.text(*arguments)
    assert anna.json(*arguments)["message"]["body"] == body


def test_among_several_accounts_none_is_guessed(served):
    world, url = served
    first, second = world.found("First", "dora"), world.found("Second", "dora")
    dora = Command(KOLLEGE_URL=url, KOLLEGE_TOKEN=first.token)

    message = dora.refused("invalid", "call", "workspace_list")
    assert f"{first.account_id} (First), {second.account_id} (Second)" in message
    assert dora.json("call", "workspace_list", f"account_id={second.account_id}") == second.workspace_list()


def test_the_servers_refusals_are_passed_on(served, anna):
    assert "Did you mean whoami?" in anna.refused("not_found", "call", "whoam")
    anna.refused("not_found", "call", "../../ä b")
    assert "Did you mean limit?" in anna.refused("invalid", "call", "chat_list_channels", "limt=1")
    assert "whole number" in anna.refused("invalid", "call", "chat_list_channels", "limit=many")
    Command(KOLLEGE_URL=served[1], KOLLEGE_TOKEN="kol_wrong").refused("unauthorized", "call", "whoami")


def test_options_may_stand_anywhere_and_mistakes_have_status_2(anna):
    assert anna.text("call", "workspace_list", "--json", "limit=1").startswith('{"workspaces"')
    assert "TOOL" in anna.refused("invalid", "call")
    assert anna("call", "whoami", "--jsn").status == anna("token", "list", "--jsn", "--json").status == 2


def test_missing_or_wrong_variables_are_named(served):
    _, url = served
    for wrong in ("", url.removeprefix("http://"), f"{url}/mcp", f"{url}x", "http://["):
        assert "KOLLEGE_URL" in Command(KOLLEGE_URL=wrong, KOLLEGE_TOKEN="kol_x").refused("invalid", "call", "whoami")
    for wrong in ("", "a\nb", "tökén"):
        assert "KOLLEGE_TOKEN" in Command(KOLLEGE_URL=url, KOLLEGE_TOKEN=wrong).refused("unauthorized", "call", "x")


def test_a_server_that_is_down_is_unavailable():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert url in Command(KOLLEGE_URL=url, KOLLEGE_TOKEN="kol_x").refused("unavailable", "call", "whoami")


def test_the_token_follows_no_redirect():
    posted = []

    class Moved(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

        def do_POST(self):
            posted.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(307)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Moved) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            kollege = Command(KOLLEGE_URL=f"http://127.0.0.1:{mock.server_port}", KOLLEGE_TOKEN="kol_x")
            assert "redirect to /elsewhere" in kollege.refused("unavailable", "call", "whoami")
        finally:
            mock.shutdown()
    assert len(posted) == 1


def test_a_call_loads_none_of_the_servers_libraries(served):
    world, url = served
    command = [sys.executable, "-X", "importtime", "-m", "kollege", "call", "workspace_list"]
    variables = environment(KOLLEGE_URL=url, KOLLEGE_TOKEN=world.anna.token)
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)

    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "http.client" in loaded
    assert not loaded & {"pydantic", "pydantic_core", "sqlalchemy", "starlette", "typer", "asyncio", "kollege.features"}
