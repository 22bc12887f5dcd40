import re
from contextlib import closing
from functools import partial

import pytest

from kollege.agents.approvals.watching import _seeing
from kollege.agents.runs.sources import own_dm
from kollege.automation.forges import links
from kollege.db.schema import metadata
from kollege.identity.accounts.guests import showings_of
from kollege.identity.accounts.tools import members
from kollege.modules.chat.inbox_source import _earlier
from kollege.modules.chat.reading.unread import newest_unread
from kollege.modules.chat.writing import notifying
from kollege.modules.standups import participants
from kollege.modules.tasks.editing import people
from kollege.services.inbox import inbox_tools
from tests.support.queries import plan_of


@pytest.mark.one_database
def test_members_are_found_by_handle_and_not_by_walking_their_account(world):
    with closing(world.site.database.connect()) as connection:
        steps, _ = connection.execute(
            """EXPLAIN QUERY PLAN SELECT users.name FROM memberships JOIN users ON users.id = memberships.user_id
            WHERE memberships.account_id = 1 AND users.handle IN (SELECT value FROM json_each('["anna"]'))""",
            {},
        )

    details = [step[-1] for step in steps]
    assert any("(handle=?)" in detail for detail in details)
    assert not any("(account_id=?)" in detail for detail in details)


@pytest.mark.parametrize("statement", [newest_unread, partial(_earlier, 5)])
def test_the_newest_few_of_each_channel_are_fetched_by_their_ids(world, backend, statement):
    with closing(world.site.database.connect()) as connection:
        if backend == "postgres":
            connection.command("SET enable_seqscan = off")  # Or it would rightly scan these empty tables.
        compiled = statement(in_thread=False).compiled_for(connection.dialect)
        parameters = compiled.encode({"ids": [1], "viewer": 1, "since": 0, "limit": 5})
        explain = "EXPLAIN" if backend == "postgres" else "EXPLAIN QUERY PLAN"
        plan = "\n".join(step[-1] for step in connection.execute(f"{explain} {compiled.sql}", parameters)[0])

    by_id = "Index Cond: (id = ANY ((SubPlan" if backend == "postgres" else "SEARCH messages USING INTEGER PRIMARY KEY"
    assert by_id in plan, plan


@pytest.mark.one_database
@pytest.mark.parametrize("in_thread", [False, True])
def test_what_a_waker_has_typed_is_looked_for_in_their_dm_alone(world, in_thread):
    first, *rest = plan_of(world, own_dm._newest(in_thread=in_thread))
    assert first.endswith("(channel_id=?)")
    assert not [step for step in rest if "SCAN" in step or "TEMP" in step]


@pytest.mark.one_database
def test_judging_an_agents_write_walks_no_table_and_no_channels_members(world):
    shown = {name: showings for name in metadata.tables if (showings := showings_of(name))}
    assert "messages" in shown
    for name, showings in shown.items():
        table = metadata.tables[name]
        plan = plan_of(world, _seeing(tuple(showings), table, tuple(table.primary_key.columns.keys())))
        assert not [step for step in plan if step.startswith("SCAN") or step.endswith("(channel_id=?)")], name


@pytest.mark.one_database
@pytest.mark.parametrize(
    "statement",
    [
        partial(people._readers, of_comment=False),
        partial(people._readers, of_comment=True),
        notifying._readers,
        participants._readers_among,
    ],
)
def test_readers_among_some_users_are_found_without_walking_their_account(world, statement):
    steps = [step for step in plan_of(world, statement()) if step.startswith("SEARCH memberships USING")]
    assert steps
    assert all(step.endswith("AND user_id=?)") for step in steps), steps


@pytest.mark.postgres_only
def test_checking_a_few_items_hashes_no_table(world):
    with closing(world.site.database.connect()) as connection:
        compiled = inbox_tools._page().compiled_for(connection.dialect)
        flags = {name: name.startswith("reaches_") for name in compiled.parameters if re.search("reaches_|is_", name)}
        parameters = dict.fromkeys(compiled.parameters, 1) | flags
        plan = "\n".join(line for (line,) in connection.execute(f"EXPLAIN {compiled.sql}", parameters)[0])

    assert "SubPlan" in plan
    assert "hashed SubPlan" not in plan, plan


@pytest.mark.one_database
def test_a_pull_requests_links_are_found_by_its_address(world):
    assert plan_of(world, links._links())[0].endswith("(url=?)")


@pytest.mark.one_database
def test_a_guests_list_of_members_walks_no_account(world):
    steps = plan_of(world, members._members_page(in_workspace=False, to_guest=True))
    assert any(step.startswith("SEARCH memberships USING") for step in steps)
    assert not [step for step in steps if step.endswith("(account_id=?)") or step.startswith("SCAN users")], steps
