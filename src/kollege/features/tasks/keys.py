"""Giving out task keys. A key that has meant one task never comes to mean another."""

from sqlalchemy import ClauseElement, func, select

from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.features.accounts import hooks
from kollege.features.tasks.tables import task_numbers, task_prefixes


def next_number(tx: Transaction, workspace_id: int) -> int:
    return (tx.value(_last_number(), workspace=workspace_id) or 0) + 1


@hooks.workspace_key_dropped.listen
def _keep_prefix(tx: Transaction, account_id: int, workspace_id: int, key: str) -> None:
    if next_number(tx, workspace_id) > 1:
        tx.insert_if_new(task_prefixes, account_id=account_id, key=key, workspace_id=workspace_id)


@hooks.workspace_key_kept_by.listen
def _keeper(tx: Transaction, account_id: int, key: str) -> int | None:
    kept = tx.get(task_prefixes, account_id=account_id, key=key)
    return kept.workspace_id if kept else None


@query
def _last_number() -> ClauseElement:
    return select(func.max(task_numbers.c.number)).where(task_numbers.c.workspace_id == integer("workspace"))
