"""Who is away when: in the calendar, its subscription, requests and tasks."""

import json
import logging
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar

from kollege.modules.time_clock import team
from kollege.modules.time_clock.absences import away, due_tasks
from kollege.modules.time_clock.calculation.absences import PRECEDENCE, Absence, taken_on
from kollege.modules.time_clock.calculation.calendar import as_counted, away_between, is_away
from kollege.modules.time_clock.calculation.plan import Plan, Schedule
from kollege.modules.time_clock.notices import employers
from kollege.modules.time_clock.records import timesheets
from tests.support.features.time_clock import BERLIN, absent, at, employer, fetch, report, schedule
from tests.support.queries import plan_of

START = date(2026, 3, 23).toordinal()
days = st.integers(START, START + 30)
histories = st.lists(
    st.tuples(days, st.integers(0, 9), st.sampled_from(PRECEDENCE), st.booleans()).map(
        lambda drawn: Absence(drawn[0], drawn[0] + drawn[1], *drawn[2:])
    ),
    max_size=6,
)
plans = st.builds(
    lambda week, half_days: Plan([Schedule(1, week, "DE-NW", BERLIN)], half_days),
    st.tuples(*[st.sampled_from([0, 480])] * 7),
    st.frozensets(days, max_size=4),
)


@given(plan=plans, absences=histories)
def test_the_calendar_agrees_with_the_sheet(plan, absences):
    counted = as_counted(plan, absences)
    for day in (day for day in range(START, START + 40) if not plan.is_day_off(day)):
        shown = {each.type: each.halves for each in counted if each.first <= day <= each.last}
        assert shown == taken_on(plan, absences, day)


@given(plan=plans, absences=histories, ends=st.tuples(days, days).map(sorted))
def test_colleagues_cannot_tell_how_an_absence_was_entered(plan, absences, ends):
    taken = {day: sum(taken_on(plan, absences, day).values()) for day in range(START, START + 40)}
    day_by_day = [Absence(day, day, "vacation", halves < plan.owed(day)[1]) for day, halves in taken.items() if halves]
    stretches = away_between(plan, absences, *ends)
    assert stretches == away_between(plan, day_by_day, *ends)
    for day in range(ends[0], ends[1] + 1):
        assert is_away(plan, absences, day) == any(a <= day <= z and not half for a, z, half in stretches)


def spans(absences, *fields):
    return [(each["start_date"][5:], each["end_date"][5:], *(each.get(name) for name in fields)) for each in absences]


def rows_for(client, month="2027-01"):
    return {row["user"]["handle"]: row["absences"] for row in client.time_get_calendar(month=month)["rows"]}


def subscribe(world, member):
    return world.browser(member).time_create_calendar_link()["url"]


@pytest.mark.parametrize("order", [1, -1])
def test_sickness_in_a_vacation_shows_as_on_the_sheet(world, order):
    boss, ben = employer(world), world.ben
    schedule(boss, ben)
    for kind, last in [("sick", "2027-01-27"), ("vacation", "2027-01-29")][::order]:
        absent(boss, ben, kind, "2027-01-25", last)
    assert spans(rows_for(boss)["ben"], "type") == [("01-25", "01-27", "sick"), ("01-28", "01-29", "vacation")]
    assert rows_for(ben) == rows_for(boss)
    assert report(ben, "2027-01-25", "2027-01-29")["totals"][0]["absences"] == {"sick": 3, "vacation": 2}


def test_colleagues_learn_when_and_never_why(world):
    boss, anna, ben, cleo = employer(world), world.anna, world.ben, world.cleo
    world.clock.set(at("2027-01-04T12:00"))
    schedule(boss, ben)
    absent(boss, ben, "vacation", "2027-01-11", "2027-01-15", note="secret")
    absent(boss, ben, "sick", "2027-01-14", "2027-01-17", note="secret")
    absent(boss, ben, "sick_child", "2027-01-18", "2027-01-24")
    absent(boss, cleo, "training", "2027-01-11", "2027-01-22")
    for member in (ben, cleo):
        absent(boss, member, "unpaid", "2027-01-26", half_day=True)
    ben.time_request_absence(type="sick", start_date="2027-01-05")
    boss.time_request_absence(type="vacation", start_date="2027-01-05")

    for colleague in (anna, world.scout):
        rows = rows_for(colleague)
        assert rows == dict.fromkeys(["ben", "cleo"], rows["cleo"])
        assert spans(rows["ben"], "half_day", "type") == [
            ("01-11", "01-22", False, None),
            ("01-26", "01-26", True, None),
        ]
    listed = world.scout.time_status(away_until="2027-01-25")["away"]
    assert [each.pop("user")["handle"] for each in listed] == ["ben", "cleo"]
    assert listed == [{"start_date": "2027-01-11", "end_date": "2027-01-22"}] * 2
    assert spans(anna.time_status(away_from="2027-01-16")["away"]) == [("01-16", "01-16")] * 2
    assert spans(rows_for(ben)["ben"], "type", "pending")[-1] == ("01-05", "01-05", "sick", True)
    for until in ("2027-01-03", "2028-01-05"):
        anna.refused("invalid", "time_status", away_until=until)
    world.gus.refused("forbidden", "time_get_calendar", month="2027-01")
    world.gus.refused("forbidden", "time_status", away_until="2027-01-25")
    anna.account_update_member(user_id="cleo", active=False)
    assert (list(rows_for(anna)), list(rows_for(boss))) == (["ben"], ["ben", "boss", "cleo"])


def test_the_subscription(world, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    boss, ben, cleo = employer(world), world.ben, world.cleo
    world.clock.set(at("2027-01-04T12:00"))
    cleo.user_update(name="Cleo; Müller, BEGIN:VEVENT")
    boss.user_update(language="de")
    absent(boss, cleo, "sick", "2027-01-11", "2027-01-17", note="secret")
    ben.time_request_absence(type="vacation", start_date="2027-01-11")
    boss.refused("forbidden", "time_create_calendar_link")
    url = subscribe(world, boss)
    reply = fetch(boss, url)
    assert (reply.headers["content-type"], reply.headers["cache-control"]) == (
        "text/calendar; charset=utf-8",
        "no-store",
    )
    (event,) = Calendar.from_ical(reply.body).events
    assert set(event) == {"UID", "DTSTAMP", "DTSTART", "DTEND", "SUMMARY", "TRANSP"}
    assert event["summary"] == "Cleo; Müller, BEGIN:VEVENT: abwesend"
    assert (event.start, event.end) == (date(2027, 1, 11), date(2027, 1, 16))
    assert "subscribed_at" in boss.time_get_calendar(month="2027-01")
    monkeypatch.setattr(team, "SMALL_TEAM", 0)
    assert fetch(boss, url).body == reply.body

    renewed = subscribe(world, boss)
    assert (fetch(boss, url).status, fetch(boss, renewed).status) == (404, 200)
    world.browser(boss).time_revoke_calendar_link()
    assert fetch(boss, renewed).status == 404
    logged = json.dumps([vars(record) for record in caplog.records if record.name.startswith("kollege")], default=str)
    assert "/exports/calendar/{secret}" in logged
    assert not any(each.split("/")[-2] in logged for each in (url, renewed))


def test_an_address_ends_with_its_owners_standing(world):
    anna = world.anna
    urls = [subscribe(world, member) for member in (anna, world.ben, world.cleo)]
    for leaving in (True, False):
        anna.account_update_member(user_id="ben", active=not leaving)
        anna.account_update_member(user_id="cleo", guest=leaving)
        assert [fetch(anna, url).status for url in urls] == [200, 404, 404]
    anna.account_update(modules=["chat"])
    assert fetch(anna, urls[0]).status == 404


def test_a_request_shows_the_employer_who_else_is_away(world):
    boss, ben = employer(world), world.ben
    absent(boss, world.anna, "vacation", "2030-05-01", "2030-05-06")
    absent(boss, world.anna, "vacation", "2030-05-13")
    world.cleo.time_request_absence(type="vacation", start_date="2030-05-10")
    asked = ben.time_request_absence(type="vacation", start_date="2030-05-06", end_date="2030-05-10")["request"]
    others = boss.inbox()[-1]["time_request"]["also_away"]
    assert [each["user"]["handle"] for each in others] == ["anna", "cleo"]
    assert spans(others, "pending") == [("05-01", "05-06", None), ("05-10", "05-10", True)]
    assert "also_away" not in asked


def test_a_task_that_is_due_in_an_absence_says_so(world):
    boss, anna, ben, guest = employer(world), world.anna, world.ben, world.gus
    schedule(boss, ben)
    absent(boss, ben, "sick", "2030-05-06", "2030-05-19")
    ben.time_request_absence(type="vacation", start_date="2030-05-21")

    anna.workspace_update_members(workspace_id="General", add=[guest.id])

    def create(day, **more):
        fields = {"title": str(day), "assignee": "ben", "due_on": f"2030-05-{day:02}"} | more
        return anna.task_create(workspace_id="General", **fields)["task"]

    def marked(client):
        return [task["title"] for task in client.task_list()["tasks"] if "assignee_away" in task]

    shared = create(6, shared_with=[guest.handle])
    for day in (3, 11, 18, 21):
        create(day)
    create(7, assignee=world.cleo.id)
    assert shared["assignee_away"] is anna.task_get(task_id=shared["id"])["task"]["assignee_away"] is True
    assert "assignee_away" not in create(8, status="done")
    assert (marked(anna), marked(guest), len(guest.task_list()["tasks"])) == (["6", "11"], [], 1)
    world.clock.set(at("2030-05-07T12:00"))
    assert marked(anna) == ["11"]
    anna.account_update(modules=["tasks"])
    assert marked(anna) == []


def test_an_absence_is_news_for_the_tasks_that_are_due_in_it(world):
    boss, anna, ben = employer(world), world.browser(world.anna), world.ben
    schedule(boss, ben)
    for day in ("2030-05-06", "2030-09-02"):
        anna.task_create(workspace_id="General", title=day, assignee="ben", due_on=day)

    def cards_after(change):
        cursor = anna.events_list()["cursor"]
        change()
        cards = [event["card"] for event in anna.events_list(cursor=cursor)["events"] if "card" in event]
        return [(card["title"], "assignee_away" in card) for card in cards]

    assert cards_after(lambda: absent(boss, ben, "vacation", "2030-05-06")) == [("2030-05-06", True)]
    (request,) = ben.time_list_requests(status="approved")["requests"]
    assert cards_after(lambda: ben.time_cancel_request(request_id=request["id"])) == [("2030-05-06", False)]


def test_colleagues_hear_of_an_absence_only_if_their_calendar_changes(world):
    boss, ben, readers = employer(world), world.ben, (world.anna, world.gus)
    world.clock.set(at("2027-01-04T12:00"))
    world.anna.task_create(workspace_id="General", title="Offer", assignee="ben", due_on="2027-01-13")

    def heard(change, *arguments, **named):
        cursors = [reader.events_list()["cursor"] for reader in readers]
        result = change(*arguments, **named)
        colleague, guest = (reader.events_list(cursor=cursor) for reader, cursor in zip(readers, cursors, strict=True))
        assert guest["events"] == []
        return result, {event["kind"] for event in colleague["events"]}

    news = {"time.away_changed", "task.changed"}
    asked, kinds = heard(ben.time_request_absence, type="vacation", start_date="2027-01-11", end_date="2027-01-15")
    vacation = {"request_id": asked["request"]["id"]}
    assert (kinds, heard(boss.time_decide_request, **vacation, approve=True)[1]) == (set(), news)
    sickness, kinds = heard(absent, boss, ben, "sick", "2027-01-12", "2027-01-13")
    assert kinds == heard(boss.time_cancel_request, request_id=sickness["id"])[1] == set()
    assert heard(ben.time_shorten_absence, **vacation, end_date="2027-01-12")[1] == news
    assert heard(ben.time_cancel_request, **vacation)[1] == news


def test_the_calendar_does_not_tell_colleagues_that_someone_is_leaving(world):
    boss = employer(world)
    schedule(boss, world.ben)
    absent(boss, world.ben, "vacation", "2027-02-01")
    before = world.anna.time_get_calendar(month="2027-02")
    boss.time_set_employment(user_id="ben", employed_until="2027-02-15")
    assert world.anna.time_get_calendar(month="2027-02") == before
    assert "2027-02-16" in boss.time_get_calendar(month="2027-02")["rows"][0]["days_off"]


@pytest.mark.one_database
def test_absences_are_found_by_person_and_day(world):
    for statement in (away._absences, due_tasks._absences_near, employers._paid_leave):
        (step,) = (step for step in plan_of(world, statement()) if "time_requests" in step)
        assert "user_id=? AND account_id=? AND last_day>?" in step, statement
    by_id, by_day = (step for step in plan_of(world, timesheets._work_inside()) if "time_entries" in step)
    assert "rowid=?" in by_id
    assert "user_id=? AND account_id=? AND day>?" in by_day
