"""A locked month refuses every change to its figures."""

from sqlalchemy import ClauseElement, select

from kollege.core.actor import ACCOUNT
from kollege.core.errors import Conflict
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.features.time_clock.calculation.days import FOREVER, Day, iso, month_span
from kollege.features.time_clock.tables import time_locks


def locked_months(tx: Transaction, account_id: int, first: Day = 1, last: Day = FOREVER) -> list[str]:
    """Those that hold any of these days, as YYYY-MM."""
    return [iso(month)[:7] for month in tx.values(_locked(), account=account_id, first=month_span(first)[0], last=last)]


def require_unlocked(tx: Transaction, account_id: int, first: Day, last: Day | None = None) -> None:
    if months := locked_months(tx, account_id, first, last or first):
        raise Conflict(
            f"The month {months[0]} is locked. An employer can reopen it with time_lock_month.",
            de=f"Der Monat {months[0]} ist abgeschlossen. Ein Arbeitgeber kann ihn wieder öffnen.",
        )


@query
def _locked() -> ClauseElement:
    month = time_locks.c.month
    inside = month.between(integer("first"), integer("last"))
    return select(month).where(time_locks.c.account_id == ACCOUNT, inside).order_by(month)
