"""What only the web app's screens need."""

from typing import NotRequired

from sqlalchemy import ClauseElement, select
from typing_extensions import TypedDict

from kollege.core.actor import ACCOUNT, Actor
from kollege.core.fields import AccountInput
from kollege.core.language import Language
from kollege.core.operation import operation
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.features.accounts.tables import users
from kollege.features.accounts.users import UserRef, ref_columns, user_ref
from kollege.features.time_clock.access import find_worker
from kollege.features.time_clock.calculation.absences import AbsenceType
from kollege.features.time_clock.calculation.days import iso, month_span, year_of
from kollege.features.time_clock.entries import Entry, describe_entries
from kollege.features.time_clock.fields import Date, Month, require_span
from kollege.features.time_clock.figures import DayRow, Figures, Group, Total
from kollege.features.time_clock.locks import locked_months
from kollege.features.time_clock.plans import plans_of
from kollege.features.time_clock.selection import Selection, person_on_record
from kollege.features.time_clock.tables import time_requests
from kollege.features.time_clock.vacation_accounts import Vacation, own_vacation


class GetSheet(AccountInput):
    start_date: Date
    """YYYY-MM-DD."""
    end_date: Date
    """At most 31 days in all."""
    user_id: str | None = None
    """Default you. Only an employer may name someone else."""
    language: Language | None = None
    """Of the holidays' names. Default yours."""


class Sheet(TypedDict):
    total: Total
    days: list[DayRow]
    entries: list[Entry]
    workspaces: list[Group]
    vacation: NotRequired[Vacation]
    today: str
    locked_months: list[str]


@operation("Get Timesheet", module="time_clock", reach="api", slow=True)
def time_get_sheet(tx: Transaction, actor: Actor, args: GetSheet) -> Sheet:
    """Get one person's week or month, with every day and entry."""
    member, first, last = find_worker(tx, actor, args.user_id), args.start_date, args.end_date
    require_span(first, last, longest=31)
    person = person_on_record(tx, actor, member)
    figures = Figures(tx, actor, Selection([person], first, last), args.language)
    sheets = figures.sheets([person])
    own = sheets[person.id]
    sheet: Sheet = {
        "total": next(figures.totals([person])),
        "days": [row for _, row in figures.days(person, own, every_day=True)],
        "entries": describe_entries(tx, actor, figures.entries([person])),
        "workspaces": [group for _, group in figures.groups("workspace")],
        "today": iso(sheets.today(person.id)),
        "locked_months": locked_months(tx, actor.account.id, first, last),
    }
    year = year_of(min(max(first, sheets.today(person.id)), last))
    if vacation := own_vacation(tx, actor.account.id, person.id, own.plan, own.absences, year):
        sheet["vacation"] = vacation
    return sheet


class GetCalendar(AccountInput):
    month: Month
    """YYYY-MM."""


class CalendarAbsence(TypedDict):
    type: AbsenceType
    start_date: str
    end_date: str
    half_day: bool
    pending: bool


class CalendarRow(TypedDict):
    user: UserRef
    absences: list[CalendarAbsence]
    days_off: list[str]


class Calendar(TypedDict):
    rows: list[CalendarRow]
    """Those with an absence in the month, by name."""


@operation("Get Absence Calendar", module="time_clock", reach="api", role="employer", slow=True)
def time_get_calendar(tx: Transaction, actor: Actor, args: GetCalendar) -> Calendar:
    """Get everyone's approved and pending absences in a month."""
    first, last = month_span(args.month)
    found = tx.rows(_absences(), account=actor.account.id, first=first, last=last)
    plans, rows = plans_of(tx, actor.account.id, {row.user_id for row in found}), dict[int, CalendarRow]()
    for row in found:
        if row.user_id not in rows:
            days_off = [iso(day) for day in range(first, last + 1) if plans[row.user_id].is_day_off(day)]
            rows[row.user_id] = {"user": user_ref(row), "absences": [], "days_off": days_off}
        rows[row.user_id]["absences"].append(
            {
                "type": row.type,
                "start_date": iso(row.first_day),
                "end_date": iso(row.last_day),
                "half_day": row.half_day,
                "pending": row.status == "pending",
            }
        )
    return {"rows": list(rows.values())}


@query
def _absences() -> ClauseElement:
    requests = time_requests.c
    return (
        select(*ref_columns(), *requests["type", "status", "first_day", "last_day", "half_day"])
        .join_from(time_requests, users, users.c.id == requests.user_id)
        .where(requests.account_id == ACCOUNT, requests.last_day >= integer("first"))
        .where(requests.first_day <= integer("last"), requests.type != "correction")
        .where((requests.status == "pending") | (requests.status == "approved"))
        .order_by(users.c.folded_name, requests.id)
    )
