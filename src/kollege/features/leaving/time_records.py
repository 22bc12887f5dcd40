"""Time records keep an erased person's name for as long as the law wants them kept."""

from sqlalchemy import ClauseElement, exists, or_, select

from kollege.core import events
from kollege.core.clock import DAY, to_datetime
from kollege.core.due import every
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.features.accounts.tables import accounts, memberships
from kollege.features.leaving.sheets import PERSON
from kollege.features.leaving.tables import unfinished_erasures
from kollege.features.time_clock.tables import time_changes, time_entries, time_names, time_requests, time_schedules

# A day's work may be recorded this much later, and the period starts only then (MiLoG §17).
DAYS_TO_RECORD = 7


def name_stays_in(tx: Transaction, user_id: int) -> list[int]:
    """The accounts with time records within the period that are theirs, or were changed or decided by them."""
    since = tx.now - (366 * tx.site.settings.time_record_years + DAYS_TO_RECORD) * DAY
    return tx.values(_accounts_with_time(), person=user_id, since=since, first_day=to_datetime(since).toordinal())


@every(DAY)
def forget_names_on_time_records(tx: Transaction) -> None:
    for kept in tx.rows(_names()):
        if kept.account_id not in name_stays_in(tx, kept.user_id):
            events.lock_accounts(tx, [kept.account_id])
            tx.delete(time_names, account_id=kept.account_id, user_id=kept.user_id)
            tx.insert_if_new(unfinished_erasures, user_id=kept.user_id)


@query
def _names() -> ClauseElement:
    return select(time_names).order_by(time_names.c.account_id)


@query
def _accounts_with_time() -> ClauseElement:
    first_day, since = integer("first_day"), integer("since")
    recent = (
        (time_entries.c.user_id, time_entries.c.day >= first_day),
        (time_schedules.c.user_id, time_schedules.c.valid_from >= first_day),
        (time_requests.c.user_id, time_requests.c.last_day >= first_day),
        (time_requests.c.decided_by, or_(time_requests.c.last_day >= first_day, time_requests.c.decided_at >= since)),
        (time_changes.c.user_id, time_changes.c.at >= since),
        (time_changes.c.changed_by, time_changes.c.at >= since),
    )
    named = (exists().where(who == PERSON, who.table.c.account_id == accounts.c.id, when) for who, when in recent)
    joined = select(accounts.c.id).join(memberships).where(memberships.c.user_id == PERSON)
    return joined.where(~accounts.c.personal, or_(*named)).order_by(accounts.c.id)
