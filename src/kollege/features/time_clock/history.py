"""Keeping every earlier value, with who changed it and why."""

from typing import Literal

from kollege.core import events
from kollege.core.actor import Actor
from kollege.core.site import Transaction
from kollege.features.time_clock.tables import time_changes

Action = Literal[
    "entry_added",
    "entry_changed",
    "entry_deleted",
    "absence_added",
    "absence_shortened",
    "absence_cancelled",
    "schedule_set",
    "schedule_deleted",
    "half_days_set",
    "days_off_set",
    "month_locked",
    "month_reopened",
]


def keep_change(
    tx: Transaction,
    actor: Actor,
    user_id: int | None,
    action: Action,
    subject: str | None = None,
    *,
    before: str | None = None,
    after: str | None = None,
    reason: str | None = None,
) -> None:
    """`before` and `after` are JSON: an entry's `Content`, or else what the history shows."""
    tx.insert(
        time_changes,
        account_id=actor.account.id,
        user_id=user_id,
        action=action,
        subject=subject,
        before=before,
        after=after,
        reason=reason or None,
        changed_by=actor.user.id,
        at=tx.now,
    )
    announce(tx, actor.account.id, user_id)


def announce(tx: Transaction, account_id: int, user_id: int | None) -> None:
    """One kind for everything, so that the log tells nothing about anyone's time. None concerns all."""
    events.record(tx, account_id, "time.changed", user_id=user_id)
