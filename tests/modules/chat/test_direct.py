import pytest

from tests.support.client import OPERATIONS
from tests.support.features.chat import send, tables_holding, upload


def listed(client, **options):
    channels = client.chat_list_channels(**options)["channels"]
    return {channel["id"]: channel for channel in channels if channel["channel_type"] == "direct"}


def test_the_result_has_exactly_the_contracts_fields_and_an_opaque_name(world):
    channel = world.anna.chat_start_dm(user_id=world.ben.id)["channel"]
    assert channel.pop("id").startswith("chan_")
    name = channel.pop("name")
    assert not any(trace in name for trace in ("anna", "ben", world.anna.id, world.ben.id))
    assert channel == {
        "workspace_id": None,
        "channel_type": "direct",
        "description": None,
        "is_archived": False,
        "last_message_at": None,
        "is_member": True,
    }


def test_a_pair_has_one_dm_from_either_side_by_any_reference(world):
    dm = world.ben.dm(world.anna)
    for reference in (world.ben.id, "@ben", "ben", "@Ben"):
        assert world.anna.chat_start_dm(user_id=reference)["channel"]["id"] == dm
    assert world.anna.dm(world.cleo) != dm
    assert listed(world.anna)[dm]["partner"]["handle"] == "ben"
    assert listed(world.ben)[dm]["partner"]["handle"] == "anna"


def test_in_another_account_the_pair_has_another_dm(world):
    here = world.anna.dm(world.member("zoe"))
    anna_there = world.member("anna", account_id=world.zoe.account_id)
    assert anna_there.dm(world.zoe) != here
    anna_there.refused("not_found", "chat_get_messages", channel_id=here)


def test_either_side_archives_it_and_starting_or_writing_revives_it_but_reading_does_not(world):
    anna, ben = world.anna, world.ben
    dm = anna.dm(ben)
    sent_at = anna.chat_send_message(channel_id=dm, body="one")["message"]["created_at"]
    ben.chat_update_channel(channel_id=dm, archived=True)
    assert anna.read(dm) == ["one"]
    ben.chat_mark_read(channel_id=dm)
    assert listed(anna) == listed(ben) == {}
    revived = anna.chat_start_dm(user_id="ben")["channel"]
    assert (revived["id"], revived["is_archived"], revived["last_message_at"]) == (dm, False, sent_at)
    anna.chat_update_channel(channel_id=dm, archived=True)
    assert listed(ben, include_archived=True)[dm]["is_archived"]
    ben.say(dm, "two")
    assert dm in listed(anna)
    assert anna.read(dm) == ["one", "two"]


def test_the_partner_must_be_another_active_internal_member(world):
    orphan = world.member("helper", owner=world.ben)
    world.anna.account_update_member(user_id="ben", active=False)
    world.anna.refused("invalid", "chat_start_dm", user_id="@anna")
    for partner in (world.gus, world.ben, orphan):
        world.anna.refused("forbidden", "chat_start_dm", user_id=partner.handle)
    assert listed(world.anna) == {}


def test_a_guest_is_refused_before_the_partner_is_looked_up(world):
    answers = {world.gus.refused("forbidden", "chat_start_dm", user_id=name) for name in ("anna", "nobody", "gus")}
    assert len(answers) == 1


def test_a_user_of_another_account_is_as_unknown_as_nobody(world):
    before = world.anna.refused("not_found", "chat_start_dm", user_id="zoe")
    assert world.anna.refused("not_found", "chat_start_dm", user_id=world.zoe.handle) == before


def test_it_takes_messages_only_while_both_are_active(world):
    dm = world.anna.dm(world.ben)
    world.ben.say(dm, "one")
    world.anna.account_update_member(user_id="ben", active=False)
    world.anna.refused("forbidden", "chat_send_message", channel_id=dm, body="lost")
    world.anna.refused("forbidden", "chat_start_dm", user_id="ben")
    world.anna.account_update_member(user_id="ben", active=True)
    world.anna.say(dm, "two")
    assert world.ben.read(dm) == ["one", "two"]


def test_whoever_becomes_a_guest_stops_seeing_it_and_the_partner_keeps_it_read_only(world):
    dm = world.anna.dm(world.ben)
    message = world.anna.say(dm, "one")
    world.anna.account_update_member(user_id="ben", guest=True)
    assert listed(world.ben, include_archived=True) == {}
    assert world.ben.inbox() == []
    assert dm not in str(world.ben.chat_catch_up())
    world.ben.refused("not_found", "chat_get_messages", channel_id=dm)
    world.ben.refused("not_found", "chat_send_message", channel_id=dm, body="lost")
    world.ben.refused("not_found", "chat_react", message_id=message, emoji="👍")
    world.anna.refused("forbidden", "chat_send_message", channel_id=dm, body="lost")
    world.anna.refused("forbidden", "chat_edit_message", message_id=message, body="lost")
    assert world.anna.read(dm) == ["one"]


@pytest.mark.parametrize("change", [{"active": False}, {"guest": True}])
def test_a_send_to_a_partner_who_is_out_of_reach_leaves_nothing(world, change):
    anna, scout = world.anna, world.scout
    dms = {sender: sender.dm(world.ben) for sender in (anna, scout)}
    world.ben.say(dms[anna], "Can you?")
    (item,), file = anna.inbox(), upload(anna)
    anna.account_update_member(user_id="ben", **change)
    cursor = anna.events_list()["cursor"]

    anna.refused("forbidden", "chat_send_message", channel_id=dms[anna], body="@scout lost", file_ids=[file])
    anna.refused("forbidden", "chat_send_message", channel_id=dms[anna], body="lost", ack=[item["id"]])
    scout.refused("forbidden", "chat_send_message", channel_id=dms[scout], body="@anna lost")
    assert (tables_holding(world, "lost"), anna.events_list(cursor=cursor)["events"]) == ([], [])
    assert ([each["id"] for each in anna.inbox()], scout.inbox()) == ([item["id"]], [])
    assert send(anna, "#general", "Here", file_ids=[file])["message"]["files"][0]["id"] == file


def test_an_admin_can_neither_read_nor_enter_a_dm_or_group(world):
    group = world.ben.chat_start_group(user_ids=[world.cleo.id, world.scout.id])["channel"]["id"]
    for channel in (world.ben.dm(world.cleo), group):
        world.anna.refused("not_found", "chat_get_messages", channel_id=channel)
        world.anna.refused("not_found", "chat_update_members", channel_id=channel, add=["anna"])


def test_a_group_is_one_for_each_set_of_three_to_nine(world):
    others = [world.member(f"m{n}") for n in range(9)]
    handles = [other.handle for other in others]
    group = world.anna.chat_start_group(user_ids=handles[:2])["channel"]
    assert (group["channel_type"], group["workspace_id"]) == ("group", None)
    assert others[1].chat_start_group(user_ids=["m0", "m1", "anna"])["channel"]["id"] == group["id"]
    assert world.anna.chat_start_group(user_ids=handles[:8])["channel"]["id"] != group["id"]
    for unfit in (["m0", "@m0", "anna"], handles):
        world.anna.refused("invalid", "chat_start_group", user_ids=unfit)
    world.anna.refused("forbidden", "chat_start_group", user_ids=["m0", world.gus.id])


def test_its_description_says_when_to_use_it_and_what_comes_next():
    for advice in ("chat_list_channels", "chat_send_message", "chat_get_messages", "handle, never `name`"):
        assert advice in OPERATIONS["chat_start_dm"].description
