import csv
import io
import json

import pytest

from kollege.administration.audit import journal
from kollege.core.clock import HOUR, rfc3339
from kollege.identity.sign_in.passwords import hash_password
from kollege.identity.sign_in.sessions import set_password
from tests.support.browser_client import PASSWORD, Visitor
from tests.support.features.approvals import decide, held
from tests.support.features.chat import lease, tables_holding


def log(client, **filters):
    """Oldest first."""
    return client.every("audit_list", "entries", **filters)[::-1]


def told(entries, *fields):
    def plain(value):
        return value.get("handle", value.get("name")) if isinstance(value, dict) else value

    return [tuple(plain(entry.get(field)) for field in fields) for entry in entries]


def test_it_tells_who_called_what_with_which_token_for_whom_and_how_it_ended(world):
    anna, ben = world.anna, world.ben
    client = anna.channel("client", world.gus, world.scout)
    scout = world.token(world.scout, name="Runner")
    ben.say(client, "@scout please answer")
    _, run = lease(scout)
    decide(world, anna, held(run, "chat_send_message", channel_id=client, body="Our offer"))
    run.refused("not_found", "chat_send_message", channel_id="#nowhere", body="Lost")
    sends = log(anna, user_id="scout", tool="chat_send_message")
    assert told(sends, "outcome", "token", "on_behalf_of", "target", "error") == [
        ("held", "Runner", "ben", None, None),
        ("done", "Runner", "ben", "#client", None),
        ("refused", "Runner", "ben", None, "not_found"),
    ]
    assert told(log(anna, tool="approval_decide"), "user", "change", "target_user") == [
        ("anna", "approval.approved", "scout")
    ]
    for _ in range(3):
        scout.chat_list_channels()
    assert told(log(anna, tool="chat_list_channels"), "user", "count") == [("scout", 3)]
    assert log(anna, refused=True) == sends[2:]
    assert log(anna, user_id="scout", limit=1) == log(anna, user_id="scout")

    world.clock.advance(HOUR)
    since = rfc3339(world.clock())
    ben.say(client, "Later")
    assert told(log(anna, after=since, user_id="ben"), "tool") == [("chat_send_message",)]
    assert len(log(anna, before=since, user_id="ben", tool="chat_send_message")) == 1


def test_it_holds_sign_ins_and_changes_to_roles_and_tokens(world):
    anna, ben = world.anna, world.ben
    with world.site.operate("test") as tx:
        set_password(tx, ben.user.id, world.app.run(hash_password(PASSWORD)))
    browser = Visitor(world.app)
    for login, password in (("ben", "wrong"), ("nobody", "wrong"), ("ben", PASSWORD)):
        browser.auth_route("sign_in", login=login, password=password)
    assert told(log(anna, tool="sign_in"), "user", "outcome", "change") == [
        ("ben", "refused", None),
        ("ben", "done", "session.started"),
    ]
    browser.call("token_revoke", token_id=browser.call("token_create", name="Laptop").json["id"])
    anna.account_update_member(user_id="ben", roles=["admin"])
    anna.account_update_member(user_id="ben", roles=[], active=False)
    assert told(log(anna, user_id="ben")[-5:], "user", "change", "target_user", "target") == [
        ("ben", "token.created", "ben", "Laptop"),
        ("ben", "token.revoked", "ben", "Laptop"),
        ("anna", "standing.admin_granted", "ben", None),
        ("anna", "standing.deactivated", "ben", None),
        ("anna", "standing.admin_revoked", "ben", None),
    ]
    assert "ben" not in json.dumps(log(world.zoe))


def test_it_shows_nothing_of_private_conversations_and_owners_only_their_agents(world):
    anna, ben, cleo = world.anna, world.ben, world.cleo
    pixel = world.member("pixel", owner=ben)
    dm = cleo.dm(pixel)
    cleo.say(dm, "Confidential")
    lease(pixel)[1].say(dm, "Confidential too")
    private = pixel.channel("salaries", cleo, private=True)
    pixel.chat_update_members(channel_id=private, remove=["cleo"])
    pixel.refused("forbidden", "chat_start_dm", user_id=world.gus.handle)
    for reader in (anna, ben):
        entries = log(reader, user_id="pixel")
        assert ("chat_send_message",) in told(entries, "tool")
        assert not [word for word in ("cleo", "gus", "Confid", "salaries", dm, private) if word in json.dumps(entries)]
    assert "pixel" not in json.dumps(log(anna, user_id="cleo"))
    assert {(entry.get("user") or entry["target_user"])["handle"] for entry in log(ben)} == {"pixel"}
    cleo.refused("forbidden", "audit_list")

    world.browser(ben).channel("mornings")
    assert log(anna, user_id="ben", tool="chat_create_channel") == []


def test_a_flood_of_refusals_takes_few_rows_and_names_no_arguments(world, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ROWS", 2)
    world.clock.set(world.clock())
    tokens = [world.token(world.ben) for _ in range(4)]
    for token in tokens * 5:
        token.refused("forbidden", "workspace_create", name="Attempted")
        token.in_account(world.zoe.account_id).refused("not_found", "workspace_list")
    assert "audit_entries" in tables_holding(world, "workspace_create")
    assert told(log(world.anna, refused=True), "tool", "count") == [*[("workspace_create", 5)] * 2, ("other", 10)]
    assert log(world.zoe, refused=True) == tables_holding(world, "Attempted") == []


@pytest.mark.one_database
def test_the_export_has_every_entry_and_stays_text(world):
    formula = '=HYPERLINK("x");,ä'
    world.token(world.ben, name=formula).say("#general", "Hello")
    pages = [world.anna.audit_export(user_id="ben", limit=2)]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(world.anna.audit_export(user_id="ben", limit=2, cursor=cursor))
    text = "".join(page["csv"] for page in pages).encode().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(pages) > 1
    assert [row["tool"] for row in rows[::-1]] == [entry["tool"] for entry in log(world.anna, user_id="ben")]
    assert (rows[0]["user"], rows[0]["token_name"], rows[0]["target"]) == ("ben", f"'{formula}", "#general")


@pytest.mark.one_database
def test_a_module_that_discloses_nothing_is_listed_by_its_tools_alone(world):
    ben = world.ben
    task = ben.task_create(workspace_id="General", title="Dismissal", assignee=world.cleo.handle)["task"]
    entries = log(world.anna, user_id="ben", tool="task_create")
    assert told(entries, "user", "outcome") == [("ben", "done")]
    assert not [word for word in ("Dismissal", "cleo", task["id"], task["key"]) if word in json.dumps(entries)]


def test_it_shows_nobodys_working_time(world):
    ben, boss = world.ben, world.member("boss", roles=["admin", "employer"])
    ben.time_clock(action="in")
    ben.refused("conflict", "time_clock", action="in")
    ben.time_status()
    boss.time_update_settings()
    for admin, shown in ((world.anna, set()), (boss, {"time_update_settings"})):
        assert {entry["tool"] for entry in log(admin) if entry["tool"].startswith("time_")} == shown


def test_calls_that_are_stored_together_are_listed_in_the_order_they_came(world):
    calls = [(world.cleo, "workspace_list"), (world.ben, "workspace_list"), (world.ben, "chat_list_channels")]
    for client, tool in (*calls, (world.cleo, "account_list_members")):
        world.clock.advance(10)
        client.call(tool)

    reads = [entry for entry in log(world.anna) if entry["tool"] != "test"]

    assert told(reads, "user", "tool") == [
        *((client.handle, tool) for client, tool in calls),
        ("cleo", "account_list_members"),
    ]


def test_small_pages_miss_no_change_that_lies_between_a_users_own_calls(world):
    for number in range(4):
        world.ben.user_update(status=f"Step {number}")
        world.anna.account_update_member(user_id="ben", roles=["employer"] if number % 2 == 0 else [])
        world.ben.user_update(status="")

    whole = log(world.anna, user_id="ben")
    assert [entry["tool"] for entry in whole[-12:]] == ["user_update", "account_update_member", "user_update"] * 4
    for limit in (1, 2, 3):
        assert log(world.anna, user_id="ben", limit=limit) == whole
