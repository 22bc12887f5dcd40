import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


def stream(server, client, cursor="", **options):
    url = f"ws://127.0.0.1:{server.port}/live?account_id={client.account_id}&cursor={cursor}"
    return connect(url, additional_headers={"cookie": f"kollege={client.token}"}, proxy=None, **options)


def next_with(socket, key):
    while key not in (frame := json.loads(socket.recv(timeout=30))):
        pass
    return frame


def test_a_stream_catches_up_follows_other_processes_and_ends_with_its_token(world):
    server, ben = world.serve(), world.token(world.ben, kind="session")
    cursor = ben.events_list()["cursor"]
    world.anna.say("#general", "**missed**")
    with stream(server, ben, cursor) as socket:
        assert next_with(socket, "events")["events"][0]["message"]["html"] == "<p><strong>missed</strong></p>\n"
        world.anna.say(world.anna.channel("secret", private=True), "hidden")
        world.anna.say("#general", "live")
        assert next_with(socket, "events")["events"][0]["message"]["body"] == "live"
        world.revoke(ben)
        assert next_with(socket, "error")["error"]["code"] == "unauthorized"
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=30)
    with pytest.raises(InvalidStatus):
        stream(server, world.anna, origin="https://elsewhere.example")


def test_typing_reaches_only_those_who_may_see_the_channel(world, backend):
    server = world.serve()
    anna, ben = (world.token(user, kind="session") for user in (world.anna, world.ben))
    # On PostgreSQL a signal also crosses from the test's process to the server's.
    anna = anna if backend == "postgres" else anna.via(server)
    secret, shared = world.anna.channel("secret", private=True), world.anna.channel("shared", world.ben)
    with stream(server, ben) as socket:
        next_with(socket, "events")
        for channel in (secret, shared):
            socket.send(json.dumps({"viewing": channel}))
            assert json.loads(socket.recv(timeout=30)) == {}
            anna.chat_typing(channel_id=channel)
        assert next_with(socket, "signal")["signal"]["channel_id"] == shared
