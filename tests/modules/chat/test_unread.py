import json

import pytest

from kollege.core.clock import DAY, HOUR, rfc3339
from kollege.db.sqlite import SqliteConnection
from tests.support.features.chat import listed, upload


def missed(client, part="channels", **arguments):
    return [[message["body"] for message in entry["messages"]] for entry in client.chat_catch_up(**arguments)[part]]


def size(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


def test_unread_counts_what_others_posted_past_the_pointer(world):
    channel = world.anna.channel("news", world.ben)
    ids = [world.anna.say(channel, str(n)) for n in range(4)]
    world.anna.say(channel, "reply", thread_id=ids[0])
    world.anna.chat_delete_message(message_id=ids[3])
    world.ben.read(channel)
    world.ben.say(channel, "own")
    assert listed(world.ben, channel)["unread_count"] == 3
    world.ben.chat_mark_read(channel_id=channel, message_id=ids[1])
    world.ben.chat_mark_read(channel_id=channel, message_id=ids[0])
    assert listed(world.ben, channel)["unread_count"] == 1
    assert missed(world.ben) == [["2"]]
    world.ben.chat_mark_read(channel_id=channel)
    assert listed(world.ben, channel)["unread_count"] == 0
    assert world.ben.chat_catch_up() == {"channels": [], "threads": []}


def test_what_came_before_joining_is_not_unread(world):
    channel = world.anna.channel("news")
    world.anna.say(channel, "old")
    assert missed(world.ben) == []
    world.ben.chat_update_members(channel_id=channel, add=["ben"])
    world.anna.say(channel, "new")
    assert missed(world.ben) == [["new"]]


@pytest.mark.one_database
def test_the_count_is_capped_and_a_long_run_of_own_posts_hides_nothing_new(world):
    channel = world.anna.channel("log", world.ben)
    world.ben.chat_delete_message(message_id=world.ben.say(channel, "oops"))
    for _ in range(301):
        world.anna.say(channel, "tick")
    world.ben.say(channel, "stop it")
    assert [listed(client, channel)["unread_count"] for client in (world.anna, world.ben)] == [1, 100]


def test_a_new_reply_in_a_month_old_followed_thread_is_unread(world):
    root = world.ben.say("#general", "root")
    world.cleo.say("#general", "old", thread_id=root)
    world.ben.chat_mark_read(channel_id="#general", thread_id=root)
    world.clock.advance(31 * DAY)
    world.anna.say("#general", "elsewhere")
    world.ben.chat_mark_read(channel_id="#general")
    world.anna.say("#general", "new", thread_id=root)
    (thread,) = world.ben.chat_catch_up(since=rfc3339(world.clock() - HOUR))["threads"]
    assert (thread["thread_id"], thread["root"]["body"], thread["unread_count"]) == (root, "root", 1)
    assert missed(world.ben, "threads") == missed(world.cleo, "threads") == [["new"]]
    assert missed(world.anna, "threads") == []
    world.ben.chat_mark_read(channel_id="#general", thread_id=root)
    assert missed(world.ben, "threads") == []


def test_a_reply_to_ones_own_dm_is_unread_for_the_partner(world):
    dm = world.anna.dm(world.ben)
    root = world.anna.say(dm, "question")
    world.ben.chat_mark_read(channel_id=dm)
    world.anna.say(dm, "one more thing", thread_id=root)
    assert missed(world.ben, "threads") == [["one more thing"]]


def test_catching_up_puts_dms_first_keeps_to_since_and_marks_nothing(world):
    dm = world.anna.dm(world.ben)
    world.anna.say("#general", "early")
    world.clock.advance(2 * HOUR)
    world.anna.say(dm, "direct")
    world.anna.say("#general", "late")
    assert missed(world.ben, since=rfc3339(world.clock() - HOUR)) == [["direct"], ["late"]]
    assert missed(world.ben) == [["direct"], ["early", "late"]]
    assert world.ben.chat_catch_up()["channels"][0]["partner"]["handle"] == "anna"


def test_catching_up_keeps_its_budget_and_marks_every_cut(world):
    for channel in [world.anna.channel(f"c{n}", world.ben) for n in range(5)]:
        for n in range(4):
            world.anna.say(channel, f'{n} "ü"\n' * 400)
    for budget in (1_000, 4_000, 20_000, 200_000):
        result = world.ben.chat_catch_up(max_chars=budget)
        assert size(result) <= budget
        assert result.get("truncated", False) == (len(result["channels"]) < 5)
        for entry in result["channels"]:
            assert entry.get("truncated", False) == (len(entry["messages"]) < 4)
            assert entry["messages"][-1]["body"].startswith("3")
            assert all(message["truncated"] for message in entry["messages"])


def test_catching_up_counts_the_same_however_many_messages_it_shows(world):
    expected = {}
    for count in (1, 2, 3, 7):
        channel = world.anna.channel(f"c{count}", world.ben)
        root = world.ben.say(channel, "root")
        for _ in range(count):
            world.anna.say(channel, "post")
            world.anna.say(channel, "reply", thread_id=root)
        world.anna.chat_delete_message(message_id=world.anna.say(channel, "oops", thread_id=root))
        expected |= {channel: count, root: count}
    for budget in (1_000, 1_500, 2_200, 4_400, 5_000, 20_000):
        counted, page = {}, {"next_cursor": None}
        while "next_cursor" in page:
            page = world.ben.chat_catch_up(max_chars=budget, cursor=page["next_cursor"])
            for entry in page["channels"] + page["threads"]:
                counted[entry.get("thread_id", entry["channel_id"])] = entry["unread_count"]
        assert counted == expected


def test_one_oversized_conversation_keeps_the_budget_too(world):
    channel = world.anna.channel("files", world.ben)
    world.anna.say(channel, "", file_ids=[upload(world.anna, "x" * 250) for _ in range(4)])
    result = world.ben.chat_catch_up(max_chars=1_000)
    assert size(result) <= 1_000
    assert [(entry["channel_id"], entry["truncated"]) for entry in result["channels"]] == [(channel, True)]


def test_catching_up_since_a_time_counts_only_what_is_newer(world):
    channel = world.anna.channel("news", world.ben)
    root = world.ben.say(channel, "root")
    for body in ["old"] * 3 + ["new"] * 2:
        world.clock.advance(HOUR)
        world.anna.say(channel, body)
        world.anna.say(channel, body, thread_id=root)
    for hours, bodies in ((0, []), (1, ["new"]), (2, ["new"] * 2), (9, ["old"] * 3 + ["new"] * 2)):
        result = world.ben.chat_catch_up(since=rfc3339(world.clock() - hours * HOUR))
        for entries in (result["channels"], result["threads"]):
            assert [message["body"] for entry in entries for message in entry["messages"]] == bodies
            assert sum(entry["unread_count"] for entry in entries) == len(bodies)


@pytest.mark.one_database
def test_catching_up_since_a_time_does_not_read_the_older_unread_messages(world, monkeypatch):
    channel, steps, execute = world.anna.channel("news", world.ben), [], SqliteConnection.execute

    def counted(connection, sql, parameters):
        connection.driver.set_progress_handler(lambda: steps.append(1) if "since" in parameters else None, 10)
        return execute(connection, sql, parameters)

    def steps_after(old_messages):
        for _ in range(old_messages):
            world.anna.say(channel, "old")
        world.clock.advance(HOUR)
        world.anna.say(channel, "new")
        steps.clear()
        with monkeypatch.context() as patch:
            patch.setattr(SqliteConnection, "execute", counted)
            assert missed(world.ben, since=rfc3339(world.clock() - HOUR // 2)) == [["new"]]
        return len(steps)

    assert 0 < steps_after(2) * 1.2 > steps_after(60)
