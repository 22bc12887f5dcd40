"""What the time clock tells people through their inbox, beyond requests."""

from typing import Any

from sqlalchemy import ClauseElement, exists, or_, select, true

from kollege.core import events
from kollege.core.actor import ACCOUNT, Actor, Role
from kollege.core.clock import MINUTE
from kollege.core.due import every
from kollege.core.language import Language, pick
from kollege.core.site import Transaction
from kollege.db.query import Row, query
from kollege.db.sql import integer
from kollege.features.accounts import hooks
from kollege.features.accounts.tables import memberships, users
from kollege.features.inbox.items import add_item, withdraw
from kollege.features.inbox.notices import NOTICES
from kollege.features.inbox.sources import Source, Summary, register
from kollege.features.inbox.tables import inbox_items
from kollege.features.time_clock.calculation.days import local_time
from kollege.features.time_clock.calculation.work import STALE_AFTER
from kollege.features.time_clock.history import announce
from kollege.features.time_clock.tables import IS_RUNNING, time_entries, time_requests, time_schedules


def _summarize(item: Any, language: Language) -> Summary:
    en, de, page = {
        "time_decided": ("decided on your time", "hat über deine Zeit entschieden", "time/requests"),
        "time_changed": ("changed your working time", "hat deine Arbeitszeit geändert", "time/history"),
        "time_entry_open": ("has not clocked out", "hat nicht ausgestempelt", "time"),
    }[item["kind"]]
    return Summary(pick(language, en, de=de), item["notice"], page)


TIME_NOTICES = register(Source("time_notice", "time_clock", lambda _: true(), NOTICES.describe, summarize=_summarize))


def stop_asking(tx: Transaction, entry: Row) -> None:
    """For an entry that has been corrected or deleted."""
    if entry.clock_out is None:
        withdraw(tx, entry.account_id, TIME_NOTICES, entry.id)
        # SQLite gives a deleted entry's id to the next one, which may need an item of its own.
        tx.update(inbox_items, {"source": TIME_NOTICES.name, "source_id": entry.id}, source_id=None)


def tell(tx: Transaction, actor: Actor, user_id: int, kind: str, en: str, *, de: str) -> None:
    """Of what an employer has done to this user's time."""
    if user_id != actor.user.id:
        origin = {"sender_id": actor.user.id, "waker_id": actor.acts_for}
        _add(tx, actor.account.id, user_id, kind, TIME_NOTICES, None, en, de, **origin)


def give_up(tx: Transaction, entry: Row) -> None:
    """A stale entry stops running, without an end. Its owner is asked for one."""
    tx.update(time_entries, {"id": entry.id}, running=False)
    announce(tx, entry.account_id, entry.user_id)
    began = local_time(entry.clock_in // MINUTE, entry.zone)
    _add(
        tx,
        entry.account_id,
        entry.user_id,
        "time_entry_open",
        TIME_NOTICES,
        entry.id,
        f"You clocked in on {began:%Y-%m-%d at %H:%M} and never out. That time counts only once it is corrected.",
        f"Du hast am {began:%d.%m.%Y um %H:%M} ein- und nie ausgestempelt. Ohne Korrektur zählt diese Zeit nicht.",
        sender_id=entry.user_id,
        waker_id=entry.user_id,
    )


@every(5 * MINUTE)
def give_up_stale_entries(tx: Transaction) -> None:
    before = tx.now - STALE_AFTER
    if account_ids := {entry.account_id for entry in tx.rows(_running_since(), before=before)}:
        events.lock_accounts(tx, account_ids)
        for entry in tx.rows(_running_since(), before=before):
            if entry.account_id in account_ids:
                give_up(tx, entry)


@hooks.role_granted.listen
def _announce_employer(tx: Transaction, account_id: int, user_id: int, role: Role) -> None:
    """Through a source without a module: switching the time clock off must not silence this."""
    if role != "employer":
        return
    handle = tx.get(users, id=user_id).handle
    en = f"@{handle} now has the role employer, and can see your working time and absences."
    de = f"@{handle} hat jetzt die Rolle Arbeitgeber und kann deine Arbeitszeit und Abwesenheiten sehen."
    for member_id in tx.values(_with_time_on_record(), account=account_id):
        if member_id != user_id:
            _add(
                tx, account_id, member_id, "employer_added", NOTICES, None, en, de, sender_id=user_id, waker_id=user_id
            )


def _add(
    tx: Transaction,
    account_id: int,
    user_id: int,
    kind: str,
    source: Source,
    source_id: int | None,
    en: str,
    de: str,
    *,
    sender_id: int,
    waker_id: int,
) -> None:
    add_item(
        tx,
        account_id,
        user_id,
        kind,
        source=source,
        source_id=source_id,
        conversation=f"time:{user_id}/0",
        sender_id=sender_id,
        waker_id=waker_id,
        details={"en": en, "de": de},
    )


@query
def _running_since() -> ClauseElement:
    """In the order of the index of running entries, so that SQLite reads only those."""
    entries = time_entries.c
    stale = select(time_entries).where(IS_RUNNING, entries.clock_in < integer("before"))
    return stale.order_by(entries.account_id, entries.user_id)


@query
def _with_time_on_record() -> ClauseElement:
    member = memberships.c
    on_record = (
        exists().where(table.c.user_id == member.user_id, table.c.account_id == ACCOUNT)
        for table in (time_entries, time_requests, time_schedules)
    )
    return select(member.user_id).where(member.account_id == ACCOUNT, ~member.guest, or_(*on_record))
