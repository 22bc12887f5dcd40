"""The event log: what changed in an account, by whom and with which token, in commit order.

An event holds ids and the values of settings, never anyone's text. Whoever delivers one checks visibility then.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ClauseElement, bindparam, select

from kollege.core.clock import first_id_since
from kollege.core.site import Transaction
from kollege.db import column
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import among, integer, string
from kollege.db.table import table

Value = str | bool | int | float | list[str] | dict[str, int] | None
# By the name of each setting: what it was, and what it is.
Changes = Mapping[str, tuple[Value, Value]]


class EventCounterRow(Row):
    """Holding an account's counter row is the right to write in that account."""

    account_id = column.reference("accounts", primary_key=True)
    account_public_id = column.key(unique=True)
    last_number = column.counter()


event_counters = table("event_counters", EventCounterRow)


class EventRow(Row):
    account_id = column.reference("accounts", primary_key=True)
    number = column.big_integer(primary_key=True)
    at = column.instant()
    kind = column.key()
    # The public id of what changed.
    subject = column.key().optional()
    # The row whose visibility decides who may learn of this: a channel for `message.…`, and so on.
    container_id = column.loose_reference().optional()
    # The user whom this concerns in particular. Their open waits look again.
    user_id = column.loose_reference().optional()
    tool = column.key()
    actor_id = column.loose_reference().optional()
    token_id = column.loose_reference().optional()
    waker_id = column.loose_reference().optional()
    # The first event of its call, which stands for that call in the audit log.
    opens_call = column.flag()
    # `Changes` as JSON.
    changes = column.text().optional()


events = table("events", EventRow, sqlite_with_rowid=False)


def open_log(tx: Transaction, account_id: int, public_id: str) -> None:
    tx.insert(event_counters, account_id=account_id, account_public_id=public_id)


def lock_account(tx: Transaction, public_id: str) -> None:
    tx.lock(_counter_by_public_id(), public_id=public_id)


def lock_accounts(tx: Transaction, account_ids: Iterable[int]) -> None:
    """In the order of their ids, so that two such writes cannot deadlock."""
    tx.lock(_counters_in_order(), ids=account_ids)


def start_over(tx: Transaction, public_id: str) -> None:
    """Undo this write so far. Another process may get the account's lock before it has it back."""
    tx.undo()
    lock_account(tx, public_id)
    tx.now, tx.origin.recorded_events_in = tx.site.clock(), ()


def record(
    tx: Transaction,
    account_id: int,
    kind: str,
    subject: str | None = None,
    *,
    container_id: int | None = None,
    user_id: int | None = None,
    changes: Changes | None = None,
) -> None:
    """The audit log shows `changes` to admins, for good. They go when the user of `user_id` is erased."""
    if opens_call := account_id not in tx.origin.recorded_events_in:
        tx.origin.recorded_events_in += (account_id,)
    event = {
        "account_id": account_id,
        "at": tx.now,
        "kind": kind,
        "subject": subject,
        "container_id": container_id,
        "user_id": user_id,
        "tool": tx.origin.tool,
        "actor_id": tx.origin.user_id,
        "token_id": tx.origin.token_id,
        "waker_id": tx.origin.waker_id,
        "opens_call": opens_call,
        "changes": to_json(changes).decode() if changes else None,
    }
    _store(tx, event)


def nudge(tx: Transaction, account_id: int, kind: str, user_id: int) -> None:
    """Only so that open pages load something again. It names no actor, so it is no entry of the audit log.

    The user is its container, which wakes none of their waits and is not exported.
    """
    blank = dict.fromkeys(("subject", "user_id", "actor_id", "token_id", "waker_id", "changes"))
    event = {"account_id": account_id, "at": tx.now, "kind": kind, "container_id": user_id}
    _store(tx, {**blank, **event, "tool": "", "opens_call": False})


def _store(tx: Transaction, event: dict[str, Any]) -> None:
    if (gathered := tx.gathered_events.get(event["account_id"])) is not None:
        gathered.append(event)
    else:
        _append(tx, event["account_id"], [event])


@contextmanager
def in_bulk(tx: Transaction, account_id: int) -> Iterator[None]:
    """Store a loop's events together. In both databases, each further step of the counter in one write costs more."""
    if account_id in tx.gathered_events:
        yield
        return
    gathered = tx.gathered_events[account_id] = []
    try:
        yield
    finally:
        del tx.gathered_events[account_id]
    if gathered:
        _append(tx, account_id, gathered)


def _append(tx: Transaction, account_id: int, new: Sequence[dict[str, Any]]) -> None:
    for before_last, event in enumerate(reversed(new)):
        event["before_last"] = before_last
    with tx.sure_to_succeed():
        tx.send(_advance(), account=account_id, count=len(new))
        tx.run_many(_insert(), new)


def forget_changes(tx: Transaction, event: EventRow) -> None:
    tx.update(events, {"account_id": event.account_id, "number": event.number}, changes=None)


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> Changes:
    """Of the settings in `after`. One named `…_id` or `…_ids` holds public ids, of users or channels."""
    return {name: (before.get(name), value) for name, value in after.items() if value != before.get(name)}


def last_numbers(tx: Transaction, account_ids: Iterable[int]) -> dict[int, int]:
    return dict(tx.rows(_last_numbers(), ids=account_ids))


def cursors_for_now(tx: Transaction, public_ids: dict[int, str]) -> dict[int, str]:
    """Both are by account."""
    numbers = last_numbers(tx, list(public_ids))
    return {account: tx.site.seal(cursor_purpose(public_ids[account]), last) for account, last in numbers.items()}


def cursor_purpose(account_public_id: str) -> str:
    return f"{account_public_id} events"


def number_at(tx: Transaction, account_id: int, instant: int) -> int:
    """The first event from this instant on, or the next to come."""

    def instant_from(number: int) -> int | None:
        return next((row.at for row in events_after(tx, account_id, number - 1, 1)), None)

    return first_id_since(instant, last_numbers(tx, [account_id])[account_id], instant_from)


def events_after(tx: Transaction, account_id: int, number: int, limit: int) -> list[EventRow]:
    return tx.rows(_after(), account=account_id, after=number, limit=limit)


@query
def _counter_by_public_id() -> ClauseElement:
    found = event_counters.c.account_public_id == string("public_id")
    return select(event_counters.c.account_id).where(found).with_for_update(key_share=True)


@query
def _counters_in_order() -> ClauseElement:
    account = event_counters.c.account_id
    return select(account).where(among(account, "ids")).order_by(account).with_for_update(key_share=True)


@query
def _advance() -> ClauseElement:
    return (
        event_counters.update()
        .where(event_counters.c.account_id == integer("account"))
        .values(last_number=event_counters.c.last_number + integer("count"))
    )


@query
def _insert() -> ClauseElement:
    """After `_advance`. Having the counter give its number back would cost SQLite more than the step itself."""
    last = select(event_counters.c.last_number).where(event_counters.c.account_id == bindparam("account_id"))
    values: dict[str, Any] = {each.key: bindparam(each.key) for each in events.c}
    return events.insert().values(values | {"number": last.scalar_subquery() - integer("before_last")}).inline()


@query
def _last_numbers() -> ClauseElement:
    account = event_counters.c.account_id
    return select(account, event_counters.c.last_number).where(among(account, "ids"))


@query(rows=EventRow)
def _after() -> ClauseElement:
    return (
        select(events)
        .where(events.c.account_id == integer("account"), events.c.number > integer("after"))
        .order_by(events.c.number)
        .limit(integer("limit"))
    )
