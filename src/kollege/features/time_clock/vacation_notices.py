"""From October, people are told what will lapse. In a new year, employers are asked what cannot carry over by itself.

Each day's run looks at what is still untold, so downtime delays a notice and never drops it.
"""

from collections.abc import Mapping

from sqlalchemy import ClauseElement, select

from kollege.core import events
from kollege.core.actor import ACCOUNT
from kollege.core.clock import DAY
from kollege.core.due import every
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.features.accounts.system_user import system_user_id
from kollege.features.accounts.tables import accounts, memberships, users
from kollege.features.time_clock.calculation.days import Day, year_of, year_span
from kollege.features.time_clock.calculation.vacation import VacationRecords, needs_carry_over, notice_due
from kollege.features.time_clock.employer_notices import FOR_EMPLOYERS
from kollege.features.time_clock.history import announce
from kollege.features.time_clock.notices import TIME_NOTICES, record_once, send
from kollege.features.time_clock.plans import absences_of, plans_of
from kollege.features.time_clock.requests import employers_of
from kollege.features.time_clock.tables import time_schedules
from kollege.features.time_clock.vacation_accounts import LAPSE_NOTICE, records_of, today_of
from kollege.features.time_clock.vacation_wording import lapse_notice

MAX_NAMED = 10


@every(DAY)
def tell_of_vacation(tx: Transaction) -> None:
    # With the module off, nobody could read the notice, and it must not count as given.
    account_ids = [row.id for row in tx.rows(_with_vacation()) if "time_clock" in row.modules.split()]
    events.lock_accounts(tx, account_ids)
    for account_id in account_ids:
        handles = dict(tx.rows(_people(), account=account_id))
        plans, absences = plans_of(tx, account_id, list(handles)), absences_of(tx, account_id, list(handles))
        everyones, asked = records_of(tx, account_id, plans, absences), dict[int, list[str]]()
        employers = employers_of(tx, account_id)
        for user_id, handle in handles.items():
            records = everyones[user_id]
            year = year_of(today := today_of(tx, records))
            _warn_of_lapse(tx, account_id, user_id, records, today)
            is_open = employers and needs_carry_over(records, year)
            if is_open and record_once(tx, account_id, user_id, "carry_over", year_span(year)[0]):
                asked.setdefault(year, []).append(handle)
        for year, named in asked.items():
            _ask_for_carry_over(tx, account_id, employers, year, named)


def _warn_of_lapse(tx: Transaction, account_id: int, user_id: int, records: VacationRecords, today: Day) -> None:
    if due := notice_due(records, today):
        year, (left, lapsing) = year_of(today), due
        record_once(tx, account_id, user_id, LAPSE_NOTICE, year_span(year)[0], float(left))
        en, de = lapse_notice(year, left, lapsing, "en"), lapse_notice(year, left, lapsing, "de")
        send(tx, account_id, user_id, TIME_NOTICES, "time_vacation_lapsing", system_user_id(tx), en, de=de)
        announce(tx, account_id, user_id)


def _ask_for_carry_over(
    tx: Transaction, account_id: int, employers: Mapping[int, str], year: int, handles: list[str]
) -> None:
    named = ", ".join(f"@{handle}" for handle in handles[:MAX_NAMED]) + (", …" if handles[MAX_NAMED:] else "")
    en = f"Not all of {year - 1} is on record for {named}. Please enter the vacation that they carry into {year}."
    de = f"Für {named} ist {year - 1} nicht ganz erfasst. Bitte trage den Resturlaub ein, der nach {year} übergeht."
    for employer_id in employers:
        send(tx, account_id, employer_id, FOR_EMPLOYERS, "time_carry_over", system_user_id(tx), en, de=de)


@query
def _with_vacation() -> ClauseElement:
    with_days = select(time_schedules.c.account_id).where(time_schedules.c.vacation_days.is_not(None))
    return select(accounts.c.id, accounts.c.modules).where(accounts.c.id.in_(with_days)).order_by(accounts.c.id)


@query
def _people() -> ClauseElement:
    """Those who can read their inbox."""
    member = memberships.c
    return (
        select(users.c.id, users.c.handle)
        .join_from(memberships, users)
        .where(member.account_id == ACCOUNT, member.active, ~member.guest, users.c.owner_id.is_(None))
        .order_by(users.c.handle)
    )
