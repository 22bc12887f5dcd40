import json
import logging
import socket

import pytest

from kollege.core import follower
from kollege.db import database
from kollege.interfaces import server as serving
from kollege.interfaces.logs import JsonLines

pytestmark = pytest.mark.one_database


def test_the_log_and_the_metrics_tell_what_happened_and_hold_no_secret(world):
    server = world.serve(KOLLEGE_LOG_LEVEL="debug", KOLLEGE_METRICS_TOKEN="sixteen-or-more-letters")
    anna = world.anna.via(server)
    anna.say("#general", "confidential")
    anna.refused("not_found", "chat_send_message", channel_id="#confidential", body="confidential")
    url = anna.file_get(file_id=anna.file_upload(name="confidential.txt", text="x")["file"]["id"])["file"]["url"]
    assert (
        server.request("GET", url, headers={"x-request-id": "from-the-proxy"}).headers["x-request-id"]
        == "from-the-proxy"
    )
    headers = {
        "authorization": f"Bearer {anna.token}",
        "content-type": "application/json",
        "accept": "application/json",
    }
    server.request("POST", "/mcp", b'{"jsonrpc":"2.0","id":1,"method":"confidential","params":7}', headers)
    server.request("GET", "/confidential")

    assert server.request("GET", "/metrics", headers=headers).status == 401
    metrics = server.request("GET", "/metrics", headers={"authorization": "Bearer sixteen-or-more-letters"}).text
    (counted,) = (
        line for line in metrics.splitlines() if line.startswith("kollege_requests_total") and "not_found" in line
    )
    assert counted.endswith('tool="chat_send_message"} 1.0')
    server.stop()
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    assert {"tool": "chat_send_message", "code": "not_found", "user": anna.id}.items() <= next(
        line for line in lines if "code" in line
    ).items()
    assert next(line for line in lines if line["request_id"] == "from-the-proxy")["route"] == "/files/{grant}/{name}"
    for secret in ("confidential", anna.token, url.split("/")[-2]):
        assert secret not in server.output + metrics


def test_there_are_no_metrics_by_default(world):
    assert world.app.request("GET", "/metrics").status == 404


def test_an_exception_is_logged_by_its_type_and_place_alone():
    words = "confi" + "dential"
    try:
        {}[words]
    except KeyError as error:
        record = logging.makeLogRecord({"name": "kollege.core", "msg": "failed", "exc_info": (None, error, None)})
    line = JsonLines().format(record)
    assert json.loads(line)["exception"]["type"] == "KeyError"
    assert __file__ in line
    assert words not in line


def test_full_queues_shed_load_and_the_server_goes_on(world, monkeypatch):
    calls = [
        (database, "MAX_WRITES_WAITING", "chat_send_message", {"channel_id": "#general", "body": "hello"}),
        (database, "MAX_READS_WAITING", "chat_catch_up", {}),
        (follower, "MAX_LISTENERS", "inbox_wait", {"wait_seconds": 1}),
    ]
    for module, limit, tool, arguments in calls:
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 0)
            world.anna.refused("unavailable", tool, **arguments)
        world.anna.call(tool, **arguments)
    assert world.anna.read("#general") == ["hello"]


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="only Linux has the option")
def test_a_client_that_stops_reading_is_dropped(monkeypatch):
    monkeypatch.setattr(serving, "STALLED_SECONDS", 1)
    with serving.listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        connection.settimeout(60)
        with connection, pytest.raises(TimeoutError, match="Connection timed out"):
            connection.sendall(bytes(64 * 2**20))
