"""The state of one's own clock, and who is in or away."""

from typing import Literal, NotRequired

from sqlalchemy import ClauseElement, select
from typing_extensions import TypedDict

from kollege.core.actor import ACCOUNT, Actor
from kollege.core.calls.fields import AccountInput, Timestamp
from kollege.core.calls.operation import operation
from kollege.core.calls.paging import position_in
from kollege.core.calls.room import Room
from kollege.core.clock import MINUTE, rfc3339
from kollege.core.errors import STALE_PAGE, Invalid
from kollege.core.site import Transaction
from kollege.core.sources import Narrowed
from kollege.db.query import query
from kollege.db.sql import integer, unindexed
from kollege.identity.accounts.common_places import TEAM
from kollege.identity.accounts.rights import can_act
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.users import UserRef, UserRefRow, ref_columns, user_ref
from kollege.modules.time_clock.absences.away import Away, describe_away, team_away
from kollege.modules.time_clock.absences.vacation_accounts import Vacation, own_vacation
from kollege.modules.time_clock.access import is_employer, may_see
from kollege.modules.time_clock.calculation.days import day_at, iso, year_of
from kollege.modules.time_clock.calculation.work import STALE_AFTER
from kollege.modules.time_clock.fields import Date
from kollege.modules.time_clock.places import ALL_TIME, TIME
from kollege.modules.time_clock.records.entries import TimeEntry, chain_start, describe_entries, open_entries, times_of
from kollege.modules.time_clock.records.requests import count_pending
from kollege.modules.time_clock.records.timesheets import Sheets
from kollege.modules.time_clock.schedules.plans import plan_of
from kollege.modules.time_clock.tables import IS_RUNNING, time_entries

MAX_LISTED = 200
MAX_OPEN = 20


class Today(TypedDict):
    date: str
    worked_minutes: int
    """With the running entry, up to `now`."""
    target_minutes: int
    """Less what an absence credits."""


class ClockStatus(Narrowed):
    state: NotRequired[Literal["in", "break", "out"]]
    """Missing, like all your own figures, in a run that someone else woke."""
    now: Timestamp
    entry: NotRequired[TimeEntry]
    today: NotRequired[Today]
    time_zone: NotRequired[str]
    balance_minutes: NotRequired[int]
    """Your overtime. Today counts only with what exceeds its target. 0 without a schedule."""
    vacation: NotRequired[Vacation]
    needs_correction: NotRequired[list[TimeEntry]]
    more_needs_correction: NotRequired[int]
    """How many older ones were cut from that list."""
    open_requests: NotRequired[int]
    """For an employer: how many wait for a decision."""
    clocked_in: list[UserRef]
    """Nobody else is clocked in."""
    more_clocked_in: NotRequired[int]
    """How many the later pages have."""
    away: NotRequired[list[Away]]
    """On the days that you asked for, by first day. It never says why."""
    more_away: NotRequired[int]
    next_cursor: NotRequired[str]


class GetStatus(AccountInput):
    away_from: Date | None = None
    """Default today."""
    away_until: Date | None = None
    """YYYY-MM-DD. Lists who is away."""
    cursor: str | None = None


@operation("Get Time Status", module="time_clock", slow=True, notes_sources=True)
def time_status(tx: Transaction, actor: Actor, args: GetStatus) -> ClockStatus:
    """Your clock, hours today, overtime and vacation left; who is in or away."""
    purpose, room = f"{args.account_id} time status", Room(tx.origin)
    last_in, last_away = position_in(tx.site, purpose, args.cursor, ["", []])
    actor = tx.sources.narrowed_actor(actor)
    if actor.is_guest:  # Only a run for guests gets here.
        return {"now": rfc3339(tx.now), "clocked_in": []}
    tx.sources.note(TEAM())
    rows = tx.rows(_clocked_in(), account=actor.account.id, since=tx.now - STALE_AFTER)
    present = [user_ref(row) for row in rows if row.handle > last_in]
    listed = room.share(present[:MAX_LISTED], 1 / 2)
    status: ClockStatus = {"now": rfc3339(tx.now), "clocked_in": listed}
    if more := len(present) - len(listed):
        status["more_clocked_in"] = more
    if is_employer(actor):
        tx.sources.note(ALL_TIME())
        status["open_requests"] = count_pending(tx, actor.account.id)
    if may_see(actor, actor.user.id):
        tx.sources.note(TIME(actor.user.id))
        _add_own_state(tx, actor, status)
    if args.away_from or args.away_until:
        away = sorted((each for each in _away(tx, actor, args) if _place(each) > last_away), key=_place)
        room.reserve(status)
        status["away"] = room.share(away[:MAX_LISTED])
        last_away = _place(status["away"][-1]) if away else last_away
        if more := len(away) - len(status["away"]):
            status["more_away"] = more
    if "more_clocked_in" in status or "more_away" in status:
        status["next_cursor"] = tx.site.seal(purpose, [listed[-1]["handle"] if listed else last_in, last_away])
    return status


def _place(away: Away) -> list[str]:
    return [away["start_date"], away["user"]["handle"], away["end_date"]]


def _away(tx: Transaction, actor: Actor, args: GetStatus) -> list[Away]:
    first = args.away_from or day_at(tx.now // MINUTE, actor.user.time_zone)
    last = args.away_until or first
    if not first <= last <= first + 365:
        raise Invalid(
            "away_until",
            f"must lie within a year from away_from, {iso(first)}.",
            de=f"muss innerhalb eines Jahres ab away_from ({iso(first)}) liegen.",
            plain=STALE_PAGE,
        )
    return [describe_away(person.ref, stretch) for person, stretch in team_away(tx, actor.account.id, first, last)]


def _add_own_state(tx: Transaction, actor: Actor, status: ClockStatus) -> None:
    account_id, user_id = actor.account.id, actor.user.id
    plan = plan_of(tx, account_id, user_id)
    today = shown = plan.day_at(tx.now // MINUTE)
    rows, running_minutes = open_entries(tx, account_id, [user_id]), 0
    if len(rows) > MAX_OPEN:
        rows, status["more_needs_correction"] = rows[-MAX_OPEN:], len(rows) - MAX_OPEN
    status["state"] = "out"
    for row, entry in zip(rows, describe_entries(tx, actor, rows), strict=True):
        if "needs_correction" in entry:
            status.setdefault("needs_correction", []).append(entry)
        else:
            times = times_of(row)
            status["state"], status["entry"] = "break" if times.on_break else "in", entry
            # A night shift goes on showing the day on which it began.
            shown, running_minutes = min(row.day, today), times.closed(tx.now).minutes
    sheets = Sheets(tx, account_id, [user_id], shown, today)
    sheet = sheets[user_id]
    worked = sheet.worked_on(shown) + running_minutes
    status["today"] = {"date": iso(shown), "worked_minutes": worked, "target_minutes": sheet.still_owed(shown)}
    status["time_zone"] = plan.zone_on(today)
    status["balance_minutes"] = sheets.running_balance(user_id) or 0
    if vacation := own_vacation(tx, account_id, user_id, plan, sheet.absences, year_of(today)):
        status["vacation"] = vacation


@query(rows=UserRefRow)
def _clocked_in() -> ClauseElement:
    """By handle: the order of arrival would tell something of the hours."""
    entries, member = time_entries.c, memberships.c
    return (
        select(*ref_columns())
        .join_from(time_entries, users)
        .join(memberships, (member.user_id == entries.user_id) & (member.account_id == entries.account_id))
        .where(entries.account_id == ACCOUNT, IS_RUNNING, chain_start() >= integer("since"))
        .where(can_act(), ~unindexed(member.guest))
        .order_by(users.c.handle)
    )
