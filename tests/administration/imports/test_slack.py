import subprocess
import threading
from datetime import UTC, datetime, timedelta

import pytest

from kollege.administration.imports.slack import history, packing, word_process
from kollege.db.errors import DatabaseUnavailable
from kollege.db.search import fts5
from kollege.modules.time_clock.calculation.days import WEEKDAYS
from tests.support.browser_client import PASSWORD, Visitor, secret_of
from tests.support.features.chat import tables_holding
from tests.support.features.slack import SlackExport, ts
from tests.support.features.time_clock import employer, report

DAY = 86_400


def conversations(client):
    """All that the client can read, by the channel's name or its other members."""
    found = {}
    for channel in client.every("chat_list_channels", "channels", include_archived=True):
        others = [channel["partner"]] if "partner" in channel else channel.get("members", [])
        name = " ".join(sorted(f"@{user['handle']}" for user in others if user["id"] != client.id)) or channel["name"]
        name += " (private)" * (channel["channel_type"] == "private") + " (archived)" * channel["is_archived"]
        page = client.chat_get_messages(channel_id=channel["id"], include_replies=True)["messages"]
        assert [message["created_at"] for message in page] == sorted(message["created_at"] for message in page)
        assert name not in found
        found[name] = [message["body"] for message in page]
    return found


def counts(summary):
    return summary["users"], summary["channels"], summary["messages"]


def skipped(summary):
    return {f"{row['what']}: {row['why']}": row["count"] for row in summary["skipped"]}


def is_quiet(client):
    return client.inbox() == [] and client.chat_catch_up() == {"channels": [], "threads": []}


@pytest.fixture
def agency():
    export = SlackExport("ida", "jan", "kim")
    export.user("gus", is_restricted=True)
    export.user("old", deleted=True)
    export.channel("general", "ida", "jan", "kim", "old", purpose={"value": "Q&amp;A with <@UIDA>"})
    export.channel("übergabe", "ida", "gus")
    export.channel("quiet", is_archived=True)
    export.private("pay", "ida", "jan")
    export.say("general", 0, "jan", "<@UJAN> has joined", subtype="channel_join")
    thumbs = {"name": "+1::skin-tone-3", "users": ["UJAN", "UKIM"], "count": 2}
    own = {"name": "partyparrot", "users": ["UJAN"], "count": 1}
    export.say("general", 1, "ida", "*Launch* <!here>, <@UJAN>", root=1, reactions=[thumbs, own], edited={"ts": ts(9)})
    export.say("general", 3 * DAY, "jan", "late reply", root=1, subtype="thread_broadcast")
    export.say("general", 2, "old", "see <#CPAY|pay> and <#CÜBERGABE>", day="2031-01-01")
    export.say("general", 3, "slackbot", "This message was deleted.", root=3, subtype="tombstone")
    export.say("general", 4, "kim", "under a tombstone", root=3)
    export.say("general", 5, "kim", "orphan", root=-50)
    export.say("general", 6, "ida", "its sibling", root=-50)
    export.say("general", 7, None, "", subtype="bot_message", username="CI", attachments=[{"title": "Build failed"}])
    export.say("general", 8, "ext", "from afar \ud83d\0", user_profile={"name": "eve", "real_name": "Eve Extern"})
    link = {"id": "F2", "name": "far.pdf", "url_private": "https://files.slack.com/far.pdf?t=xoxe-123-SECRET"}
    export.say("übergabe", 1, "gus", "", files=[{"id": "F1", "name": "../brief.txt"}, link])
    export.files["__uploads/F1/brief.txt"] = b"The brief"
    export.say("pay", 1, "ida", "salaries, in <#CPAY>")
    for folder, *members in ("D1", "ida", "jan"), ("D2", "ida", "ida"), ("D3", "ida", "gus"), ("D4", "jan", "kim"):
        export.dm(folder, *members)
        if folder != "D4":
            export.say(folder, 1, "ida", f"in {folder}")
    for name, seconds in ("mpdm-1", (1, 3)), ("mpdm-2", (1, 2)):
        export.group(name, "ida", "jan", "kim")
        for second in seconds:
            export.say(name, second, "kim", f"{name} at {second}")
    export.group("mpdm-3", "ida", "jan", "nobody")
    export.say("mpdm-3", 1, "jan", "with a stranger")
    export.say("unlisted", 1, "ida", "whose is this?")
    return export


GENERAL = [
    "**Launch** @here, @jan",
    "see #private-channel and #übergabe",
    "",
    "under a tombstone",
    "orphan",
    "its sibling",
    "> Build failed",
    "from afar ��",
    "late reply",
]
FAR = "[far.pdf](https://files.slack.com/far.pdf)"
AS_IDA = {
    "general": GENERAL,
    "übergabe": [FAR],
    "quiet (archived)": [],
    "pay (private)": ["salaries, in #pay"],
    "@jan": ["in D1"],
    "dm-ida (private) (archived)": ["in D2"],
    "dm-gus-ida (private) (archived)": ["in D3"],
    "@jan @kim": ["mpdm-1 at 1", "mpdm-2 at 1", "mpdm-2 at 2", "mpdm-1 at 3"],
    "dm-ida-jan-unobody (private) (archived)": ["with a stranger"],
}


def test_an_export_arrives_whole_read_and_as_private_as_it_was(world, agency, run, client):
    summary = run(agency)

    assert counts(summary) == (5, 9, 18)
    assert skipped(summary) == {
        "messages: they only say that someone joined or left": 1,
        "folder unlisted: the export's lists do not say who may read it": 1,
        "DMs and groups: they have no messages": 1,
        "reactions: their emoji is a custom one, or not known by Slack's name": 1,
        "files: the export has only a link to them": 1,
        "copies of replies in their channel: the reply is in its thread": 1,
    }
    ida, gus = client("ida"), client("gus")
    assert conversations(ida) == AS_IDA
    assert conversations(world.anna) == {"general": GENERAL, "übergabe": [FAR], "quiet (archived)": []}
    assert conversations(gus) == {"übergabe": [FAR], "dm-gus-ida (private) (archived)": ["in D3"]}
    assert [member["handle"] for member in gus.account_list_members()["members"]] == ["gus", "ida"]
    assert all(map(is_quiet, [ida, gus, client("jan"), client("kim"), world.anna]))
    assert tables_holding(world, "SECRET") == []

    launch, by_old, tombstone, orphan, by_bot, by_stranger = ida.chat_get_messages(channel_id="#general")["messages"]
    assert (launch["created_at"], launch["edited_at"]) == ("2020-09-13T12:26:41.000Z", "2020-09-13T12:26:49.000Z")
    assert launch["reactions"] == [{"emoji": "👍🏼", "count": 2, "users": ["jan", "kim"]}]
    assert [root["reply_count"] for root in (launch, tombstone, orphan)] == [1, 1, 1]
    assert tombstone["deleted"]
    assert [message["user"]["handle"] for message in (by_old, by_bot, by_stranger)] == ["old", "ci", "eve"]
    assert ida.read("#general", after="2020-09-13T12:26:47.5Z") == ["from afar ��"]
    assert ida.chat_list_channels()["channels"][0]["description"] == "Q&A with @ida"

    (file,) = gus.chat_get_messages(channel_id="#übergabe")["messages"][0]["files"]
    assert (file["name"], gus.file_get(file_id=file["id"])["file"]["text"]) == ("brief.txt", "The brief")
    assert [len(reader.search(query="salaries")["results"]) for reader in (ida, world.anna)] == [1, 0]
    assert len(gus.search(query="brief")["results"]) == 1

    # Life goes on in the imported threads and DMs.
    client("jan").say("#general", "years later", thread_id=launch["id"])
    assert [item["kind"] for item in ida.inbox()] == ["reply"]
    assert [thread["unread_count"] for thread in ida.chat_catch_up()["threads"]] == [1]
    assert ida.read(ida.dm(client("jan"))) == ["in D1"]


def test_a_dry_run_writes_nothing_and_an_interrupted_import_goes_on(
    world, kollege, agency, run, client, monkeypatch, tmp_path
):
    cursor = world.anna.events_list()["cursor"]
    foreseen = run(agency, "--dry-run")
    assert counts(foreseen) == (5, 9, 18)
    assert world.anna.events_list(cursor=cursor)["cursor"] == cursor
    assert tables_holding(world, "UIDA") == tables_holding(world, "brief") == []

    append, calls = history.append, iter(range(7))

    def append_until_interrupted(*arguments):
        append(*arguments)
        if next(calls, None) is None:
            raise KeyboardInterrupt

    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 2)
    with monkeypatch.context() as patched:
        patched.setattr(history, "append", append_until_interrupted)
        path = str(agency.zip(tmp_path / "first.zip"))
        assert "goes on" in kollege.refused("unavailable", "import", "slack", path, "--account", world.account_id)

    assert 0 < run(agency)["messages"] < 18
    again = run(agency)
    assert counts(again) == (0, 0, 0)
    assert skipped(again)["channels: they were imported before"] == 9
    assert conversations(client("ida")) == AS_IDA
    assert [len(client("ida").read("#general")), is_quiet(client("ida"))] == [6, True]


def test_only_map_merges_and_nothing_joins_what_is_in_use(world, run, client):
    anna, ben = world.anna, world.ben
    anna.say("#general", "native")
    ben.say(ben.channel("plans", private=True), "hidden")
    anna.channel("client", world.gus)
    anna.say(anna.dm(ben), "native DM")
    export = SlackExport("anna", "ben", "benny", "zoe")
    world.zoe.whoami()
    for name in ("general", "plans", "client"):
        export.channel(name, "anna", "zoe")
        export.say(name, 1, "anna", f"<@UANNA> <@UBEN> <@UZOE> @zoe in <#C{name.upper()}|{name}>")
    for folder, *members in ("D1", "anna", "benny"), ("D2", "anna", "ben"):
        export.dm(folder, *members)
        export.say(folder, 1, "anna", f"in {folder}")

    summary = run(export, "--map", "UANNA=anna", "--map", "benny@slack.example=@ben")

    said = "@anna @ben-2 @zoe-2 \\@zoe in #{}".format
    assert conversations(anna) == {
        "general": ["native"],
        "general-slack (archived)": [said("general-slack")],
        "plans": [said("plans")],
        "client": [],
        "client-slack (archived)": [said("client-slack")],
        "@ben": ["native DM"],
        "dm-anna-ben (private) (archived)": ["in D1"],
        "@ben-2": ["in D2"],
    }
    assert conversations(world.gus) == {"client": []}
    assert "in D2" not in str(conversations(ben))
    assert "hidden" not in str(conversations(client("zoe-2")))
    assert "Slack's ben (UBEN) is @ben-2: @ben is taken." in summary["notes"]
    assert [channel["unread_count"] for channel in ben.chat_catch_up()["channels"]] == [1, 1]


def test_a_later_and_larger_export_adds_what_is_new_in_order(world, run, client):
    def export_with(*members):
        export = SlackExport("ida", "jan", "kim")
        export.channel("news", "ida", "jan")
        export.private("pay", *members)
        export.private("used", *members)
        for name in ("news", "pay", "used", "turns"):
            export.say(name, 10, "ida", "first", root=10)
        return export

    first, later = export_with("ida", "jan"), export_with("ida", "kim")
    first.channel("turns", "ida")
    run(first)
    ida, jan, kim = client("ida"), client("jan"), client("kim")
    ida.say("#used", "native")
    later.private("turns", "ida")
    later.say("news", 1, "jan", "ancient")
    for name in ("news", "pay", "used", "turns"):
        later.say(name, 20, "ida", "second", root=10)

    assert counts(run(later)) == (0, 3, 5)

    public = {"general": [], "news": ["first", "second"], "news-slack (archived)": ["ancient"], "turns": ["first"]}
    shared = {"pay (private)": ["first", "second"], "used-slack (private) (archived)": ["second"]}
    used = {"used (private)": ["first", "native"]}
    assert conversations(ida) == public | shared | used | {"turns-slack (private)": ["second"]}
    assert conversations(jan) == public | used
    assert conversations(kim) == public | shared
    assert ida.chat_get_messages(channel_id="#news")["messages"][0]["reply_count"] == 1
    assert is_quiet(ida)
    assert counts(run(later)) == counts(run(first)) == (0, 0, 0)
    assert conversations(jan) == public | used


def test_a_message_sent_during_the_import_leaves_the_order_intact(world, run, monkeypatch):
    export = SlackExport("ida")
    export.channel("general", "ida")
    for second in range(4):
        export.say("general", second, "ida", f"old {second}", root=0)
    in_batches = packing.in_batches

    def send_between_batches(histories):
        for number, batch in enumerate(in_batches(histories)):
            if number == 2:  # The import reads one ahead, so it has written the first.
                world.anna.say("#general", "new")
            yield batch

    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 2)
    monkeypatch.setattr(packing, "in_batches", send_between_batches)
    run(export)

    assert conversations(world.anna) == {
        "general": ["old 0", "old 1", "new"],
        "general-slack (archived)": ["old 2", "old 3"],
    }


def test_nobody_gets_into_a_restricted_workspace_unasked(world, run, client):
    anna, ben = world.anna, world.ben
    anna.workspace_create(name="Board", restricted=True)
    anna.chat_create_channel(workspace_id="Board", name="merger")
    anna.task_create(workspace_id="Board", title="Sell the firm")
    export = SlackExport("ida", "jan", "ben", "anna")
    export.channel("news", "ida", "jan", "ben", "anna")
    export.private("pay", "ida")
    export.say("news", 1, "ida", "hello")
    export.say("pay", 2, "ida", "salaries")
    options = ("--workspace", "board", "--map", "ben=ben", "--map", "anna=anna")
    planned, done = run(export, *options, "--dry-run"), run(export, *options)
    assert planned["outside_workspace"] == done["outside_workspace"] == ["ben", "ida", "jan"]
    assert "stay out of their channels there: @ben, @ida, @jan." in done["notes"][-1]
    for outsider in (ben, client("ida")):
        assert (conversations(outsider), outsider.task_list()["tasks"]) == ({"general": []}, [])
    assert anna.read("#news") == ["hello"]

    anna.workspace_update_members(workspace_id="Board", add=["ida"])
    assert run(export, *options)["outside_workspace"] == ["ben", "jan"]
    assert conversations(client("ida"))["pay (private)"] == ["salaries"]
    done = run(export, *options, "--join-workspace")
    assert done["notes"] == [
        "These join the restricted workspace Board, with its tasks and public channels: @ben, @jan."
    ]
    assert (conversations(ben)["news"], conversations(world.cleo)) == (["hello"], {"general": []})


def test_people_claim_their_identity_once_and_nobody_claims_a_member(world, kollege, agency, run):
    def links():
        made = kollege.json("import", "claim-links", "--account", world.account_id)["links"]
        return {link["handle"]: secret_of(link["url"]) for link in made}

    run(agency, "--map", "kim=anna")
    first = links()
    assert list(first) == ["gus", "ida", "jan"]
    second, visitor = links(), Visitor(world.app)
    visitor.auth_route("reset_password", secret=first["ida"], password=PASSWORD)
    assert visitor.handle == "ida"
    assert Visitor(world.app).auth_route("reset_password", secret=second["ida"], password=PASSWORD).status == 404
    assert list(links()) == ["gus", "jan"]


@pytest.mark.one_database
def test_a_bad_map_or_workspace_is_refused(world, kollege, run, tmp_path):
    export = SlackExport("ida")
    command = ("import", "slack", str(export.zip(tmp_path / "e.zip")), "--account", world.account_id)
    for handle in (world.scout.handle, world.zoe.handle, "nobody"):
        assert "not a person in this account" in kollege.refused("invalid", *command, "--map", f"ida={handle}")
    assert "names 0 users" in kollege.refused("invalid", *command, "--map", "who=anna")
    assert "--map: 'ida' needs" in kollege.refused("invalid", *command, "--map", "ida")
    assert "both 'anna' and 'ben'" in kollege.refused("invalid", *command, "--map", "ida=anna", "--map", "ida=ben")
    assert "General" in kollege.refused("not_found", *command, "--workspace", "Other")
    assert "1  users" in kollege.text(*command)
    assert "already @ida" in kollege.refused("conflict", *command, "--map", "ida=anna")


def test_someone_who_had_left_owes_no_time_for_the_day_of_the_import(world, run):
    boss, export = employer(world), SlackExport("ida")
    export.user("old", deleted=True)
    every_day = {"minutes": dict.fromkeys(WEEKDAYS, 480), "region": "SA", "time_zone": "UTC"}
    boss.time_update_settings(default_schedule=every_day)
    run(export)
    today = datetime.now(UTC).date()
    owed = {
        handle: report(boss, str(today - timedelta(1)), str(today + timedelta(30)), user_id=handle)
        for handle in ("ida", "old")
    }
    assert owed["ida"]["totals"][0]["target_minutes"] > owed["old"]["totals"][0]["target_minutes"] == 0


@pytest.mark.one_database
def test_old_file_shares_keep_their_reactions_and_all_that_is_left_out_is_counted(run, client):
    def by(name, *users):
        return {"name": name, "users": [f"U{user.upper()}" for user in users], "count": len(users)}

    export = SlackExport("ida")
    export.user("jan", tz="Mars/Olympus", profile={"email": "jan at home", "title": "Cook"})
    export.channel("general", "ida", "jan")
    file = {"id": "F1", "name": "a.png", "reactions": [by("egg", "ida", "jan")], "initial_comment": {"comment": "Mine"}}
    export.say("general", 1, "ida", "shared", subtype="file_share", file=file, reactions=[by("egg", "ida")])
    comment = {"user": "UJAN", "comment": "Nice", "reactions": [by("face_palm", "ida")]}
    export.say("general", 2, None, "", subtype="file_comment", file=file, comment=comment)
    export.say("general", 3, "ida", "Call", subtype="huddle_thread", room={"id": "R1"}, pinned_to=["CGENERAL"])
    export.say("general", 4, "jan", "joined", subtype="channel_join", reactions=[by("wave", "ida")])
    export.say("general", 5, "jan", "", files=[{"id": "F2", "mode": "hidden_by_limit"}])
    export.files |= {"canvases.json": [], "general/canvas.json": [], "__uploads/F9/lost.txt": b"lost"}

    foreseen, summary = run(export, "--dry-run"), run(export)

    assert (foreseen, summary["reactions"]) == (summary | {"dry_run": True}, 3)
    assert {(row["what"], row["count"]) for row in summary["skipped"]} == {
        (what, 1)
        for what in (
            *("messages", "reactions", "files", "pins", "the subtype huddle_thread", "messages' field room"),
            *("file canvases.json", "file canvas.json", "job titles", "e-mail addresses", "time zones"),
        )
    }
    assert {row["why"] for row in summary["skipped"] if row["what"] == "files"} == {
        "no message shares them",
        "the export has only a link to them",
        "Slack's free plan hides them",
    }
    share, comment, *_ = client("ida").chat_get_messages(channel_id="#general")["messages"]
    assert share["body"] == "shared\nMine\n\na.png"
    assert share["reactions"] == [{"emoji": "🥚", "count": 2, "users": ["ida", "jan"]}]
    assert comment["reactions"] == [{"emoji": "🤦", "count": 1, "users": ["ida"]}]


def test_a_commit_that_fails_beside_the_next_batch_ends_the_import_and_leaves_no_gap(
    world, kollege, run, monkeypatch, tmp_path
):
    export = SlackExport("ida")
    export.channel("general", "ida")
    for second in (0, 1, 1, 2, 3, 4, 5):
        export.say("general", second, "ida", f"old {second}")
    with world.site.database.transaction(write=False) as connection:
        kind = type(connection)
    commit, commits = kind.commit, iter(range(9))

    def fail_the_third(connection):
        if threading.current_thread() is not threading.main_thread() and next(commits) == 2:
            raise DatabaseUnavailable("the disk is full")
        commit(connection)

    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 2)
    with monkeypatch.context() as patched:
        patched.setattr(kind, "commit", fail_the_third)
        path = str(export.zip(tmp_path / "first.zip"))
        kollege.refused("unavailable", "import", "slack", path, "--account", world.account_id)
    assert world.anna.read("#general") == ["old 0", "old 1"]

    assert skipped(run(export))["messages: the export has them twice"] == 1
    assert world.anna.read("#general") == [f"old {second}" for second in range(6)]


@pytest.mark.one_database
def test_the_second_process_never_outlives_the_import_and_its_death_loses_nothing(
    world, kollege, agency, run, client, monkeypatch, tmp_path
):
    started, complete = [], history.complete

    def start(*arguments, **options):
        started.append(subprocess.Popen(*arguments, **options))
        return started[-1]

    def complete_and_kill(*arguments):
        complete(*arguments)
        started[0].kill()

    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 2)
    monkeypatch.setattr(word_process, "Popen", start)
    monkeypatch.setattr(history, "complete", complete_and_kill)
    path = str(agency.zip(tmp_path / "first.zip"))
    assert "ended early" in kollege.refused("unavailable", "import", "slack", path, "--account", world.account_id)

    assert 0 < run(agency)["messages"] < 18
    assert conversations(client("ida")) == AS_IDA
    assert [process.returncode is None for process in started] == [False, False]
    # So it fares when the import is killed.
    alone = subprocess.run(word_process.COMMAND, input=b"", capture_output=True, timeout=60)
    assert (alone.returncode, alone.stderr) == (0, b"")


def test_many_short_conversations_share_their_writes(world, run, client, monkeypatch):
    export, writes = SlackExport("ida"), []
    for number in range(7):
        export.channel(f"c{number}", "ida")
        for second in range(number % 3):
            export.say(f"c{number}", second, "ida", f"Plan {number}.{second}", root=0)
    complete = history.complete

    def count(tx, account_id, drafts):
        writes.append(len(drafts))
        complete(tx, account_id, drafts)

    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 4)
    monkeypatch.setattr(packing, "PLACES_A_BATCH", 3)
    monkeypatch.setattr(history, "complete", count)
    run(export)

    assert writes == [3, 3, 0]
    said = {f"c{number}": [f"Plan {number}.{second}" for second in range(number % 3)] for number in range(7)}
    assert conversations(client("ida")) == {"general": [], **said}
    assert len(client("ida").search(query="plan")["results"]) == 6


def test_the_index_is_whole_and_merged_when_the_import_ends(world, run, monkeypatch):
    export = SlackExport("ida")
    export.channel("general", "ida")
    for second in range(24):
        export.say("general", second, "ida", f"Zeitplan Plan {second}")
    monkeypatch.setattr(packing, "MESSAGES_A_BATCH", 2)
    monkeypatch.setattr(fts5, "PENDING_ENTRIES", 2)
    run(export, "--map", "ida=anna")

    first = world.anna.chat_get_messages(channel_id="#general")["messages"][0]
    world.anna.chat_delete_message(message_id=first["id"])
    assert len(world.anna.search(query="zeitplan", limit=50)["results"]) == 23
    with world.site.database.transaction(write=False) as connection:
        if connection.dialect.name == "sqlite":
            settings = dict(connection.execute("SELECT * FROM search_terms_config", {})[0])
            assert settings.items() >= fts5.USUAL_SETTINGS.items()
            assert connection.execute("SELECT count(DISTINCT segid) FROM search_terms_idx", {})[0][0][0] < 4
