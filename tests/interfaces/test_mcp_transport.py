"""What the MCP endpoint does with requests that it must not or cannot serve."""

import pytest

from kollege.interfaces.http import MAX_BODY_BYTES
from tests.support.mcp import NEWEST, Mcp, error_in

pytestmark = [pytest.mark.one_database, pytest.mark.parametrize("revision", ["2025-06-18", NEWEST])]


@pytest.fixture
def mcp(world, revision):
    return Mcp(world.anna, revision)


def test_without_a_valid_token_the_answer_is_401(world, mcp):
    secret = world.anna.token
    replies = [mcp.send("tools/list", {"authorization": sent}) for sent in (None, "Bearer kol_0", f"Basic {secret}")]
    assert mcp.send("tools/list").status == 200
    world.revoke(world.anna)
    for reply in [*replies, mcp.send("tools/list")]:
        assert (reply.status, reply.json["error"]["code"]) == (401, "unauthorized")
        assert reply.headers["www-authenticate"].startswith("Bearer")


def test_another_host_or_origin_is_refused(mcp):
    for headers in [{"host": "other.example"}, {"origin": "https://other.example"}, {"origin": "null"}]:
        reply = mcp.send("tools/list", headers)
        assert (reply.status, reply.json["error"]["code"]) == (403, "forbidden"), headers
    assert mcp.send("tools/list", {"host": "localhost:8765", "origin": "http://localhost:8765"}).status == 200


def test_only_post_is_served(world, revision):
    headers = {"authorization": f"Bearer {world.anna.token}", "mcp-protocol-version": revision}
    for method in ("GET", "DELETE"):
        assert world.app.request(method, "/mcp", headers=headers).status == 405


def test_a_body_is_served_up_to_the_limit(mcp):
    body, headers = mcp.frame("tools/list")
    assert mcp.post(body.ljust(MAX_BODY_BYTES), headers).status == 200
    for reply in [
        mcp.post(body.ljust(MAX_BODY_BYTES + 1), headers),
        mcp.post(b"", headers | {"content-length": str(MAX_BODY_BYTES + 1)}),
    ]:
        assert (reply.status, reply.json["error"]["code"]) == (413, "too_large")


def test_a_malformed_body_is_a_protocol_error(mcp):
    whole, headers = mcp.frame("tools/call", name="whoami", arguments="HERE")
    for body in [
        b"",
        b"null",
        b"{}",
        b"\xff\xfe\x00",
        whole[:-9],
        b"[" + whole + b"]",
        b"[" * 100_000,
        whole,
        whole.replace(b'"HERE"', b"[]"),
        whole.replace(b'"HERE"', b'{"n": ' + b"9" * 10_000 + b"}"),
        whole.replace(b'"HERE"', b'{"n": ' + b"[" * 50_000 + b"]" * 50_000 + b"}"),
    ]:
        reply = mcp.post(body, headers)
        assert reply.status in (200, 400), body[:150]
        assert reply.json["error"]["code"] in (-32700, -32600, -32602), body[:150]


def test_odd_values_are_refused_with_a_cause(world, mcp, caplog):
    arguments = {"account_id": world.account_id, "channel_id": "#general"}
    for tool, field, values in [
        ("chat_get_messages", "limit", [b"1e999", b"NaN", b"9" * 400, b'"5x"', b"[" * 150 + b"]" * 150]),
        ("chat_get_messages", "cursor", [b'"nonsense"', rb'"\ud800"', b"7"]),
        ("chat_send_message", "body", [rb'"\u0000"', rb'"a\ud800"', b"null", b"{}"]),
    ]:
        body, headers = mcp.frame("tools/call", name=tool, arguments=arguments | {field: "HERE"})
        for value in values:
            answer = mcp.post(body.replace(b'"HERE"', value), headers).json
            assert error_in(answer["result"])["field"] == field, value
    assert world.anna.read("#general") == []
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_half_a_character_that_would_be_echoed_breaks_no_answer(world, mcp, caplog):
    half = rb'"a\ud800"'
    arguments = {"account_id": world.account_id, "query": "a", "typo": 1}
    body, headers = mcp.frame("tools/call", name="account_list_members", arguments=arguments)
    for old, new in [
        (b'"id": 1', b'"id": ' + half),
        (b'"typo"', half),
        (b'"account_list_members"', half),
        (b'"tools/call"', half),
    ]:
        reply = mcp.post(body.replace(old, new), headers)
        assert reply.status < 500, old
        assert "error" in reply.json or error_in(reply.json["result"])["code"] == "invalid"
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
