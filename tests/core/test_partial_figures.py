"""A count that has stopped, or a list that is cut, says so in the result itself."""

import pytest

from kollege.core.calls import room
from kollege.core.clock import DAY
from kollege.modules.tasks.tools import details, lists
from kollege.services.inbox import inbox_tools
from tests.support.features.standups import instant, reach, set_up
from tests.support.mcp import Mcp


def counts(client):
    (listed,), (missed,) = client.chat_list_channels()["channels"], client.chat_catch_up()["channels"]
    return {(entry["unread_count"], entry.get("counts_capped", False)) for entry in (listed, missed)}


def test_an_unread_count_says_when_there_are_more(world):
    anna, ben = world.anna, world.ben
    for _ in range(100):
        anna.say("#general", "a")
    assert counts(ben) == {(100, False)}
    anna.say("#general", "a")
    assert counts(ben) == {(100, True)}


@pytest.mark.one_database
def test_an_unread_message_behind_many_of_ones_own_is_not_counted_as_none(world):
    anna, ben = world.anna, world.ben
    anna.say("#general", "unread")
    for _ in range(300):
        ben.say("#general", "own")
    (listed,), (missed,) = ben.chat_list_channels()["channels"], ben.chat_catch_up()["channels"]
    assert (listed["unread_count"], listed["counts_capped"]) == (0, True)
    assert (missed["unread_count"], missed["messages"][0]["body"]) == (1, "unread")
    assert not {"counts_capped", "truncated"} & missed.keys()


@pytest.mark.one_database
def test_counts_and_lists_of_tasks_and_items_say_when_there_are_more(world, monkeypatch):
    anna, ben = world.anna, world.ben
    first = anna.task_create(workspace_id="General", title="first")["task"]["id"]
    for title in "ab":
        anna.task_create(workspace_id="General", title=title, blocked_by=[first], assignee=ben.id)

    def flags():
        results = (anna.task_list_cards(limit=1), ben.inbox_list(), anna.task_get(task_id=first)["task"])
        return [result.get("counts_capped") or result.get("more_blocks") for result in results]

    assert flags() == [None] * 3
    for module, name in ((lists, "MAX_COUNTED"), (inbox_tools, "MAX_COUNTED"), (details, "MAX_RELATED")):
        monkeypatch.setattr(module, name, 1)
    assert flags() == [True] * 3


@pytest.mark.one_database
def test_people_who_do_not_fit_into_a_page_are_counted(world, monkeypatch):
    world.clock.set(instant("08:00"))
    people = [world.member(f"m{n}") for n in range(6)]
    standup = set_up(world.anna, *people)
    reach(world, "09:00")
    for person in people:
        person.time_clock(action="in")
    monkeypatch.setattr(room, "MCP_CHARACTERS", 800)
    for tool, arguments, rows in (
        ("standup_get", {"standup_id": standup}, "missing"),
        ("time_status", {}, "clocked_in"),
    ):
        cut, whole = (client.call(tool, **arguments) for client in (Mcp(world.anna), world.anna))
        assert 0 < len(cut[rows]) == 6 - cut[f"more_{rows}"] < len(whole[rows]) == 6


@pytest.mark.one_database
def test_forgotten_entries_that_are_not_listed_are_counted(world):
    for _ in range(22):
        world.ben.time_clock(action="in")
        world.clock.advance(DAY)
    status = world.ben.time_status()
    assert (len(status["needs_correction"]), status["more_needs_correction"]) == (20, 2)
