"""A workspace's billable work. Statements, budgets and tasks all count it here. It checks nobody's permission.

An entry counts whole on the day on which it is booked, without its breaks, and not at all while it is open.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import BigInteger, ClauseElement, ColumnElement, Select, cast, func, select

from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import among, boolean, integer, integer_rows, unindexed
from kollege.modules.time_clock.billing.terms import Stretch, Terms
from kollege.modules.time_clock.calculation.days import FOREVER, Day
from kollege.modules.time_clock.tables import time_entries

ALWAYS = (1, FOREVER)

_ENTRY = time_entries.c
# A key without nulls, which can be sorted and listed.
_TASK = func.coalesce(_ENTRY.task_id, 0)


def minutes_by_day(tx: Transaction, terms: Terms, first: Day, last: Day) -> list[tuple[Day, int]]:
    return tx.rows(_by_day(), **_given(terms, terms.stretches([(first, last)])))


def minutes_on_task(tx: Transaction, terms: Terms, task_id: int) -> int:
    return tx.value(_on_task(), **_given(terms, terms.stretches([ALWAYS])), task=task_id) or 0


def minutes_by_task_and_person(
    tx: Transaction, terms: Terms, stretches: Sequence[Stretch]
) -> list[tuple[Stretch, int, int, int]]:
    """Gives the stretch, the task or zero, the user and the minutes."""
    rows = tx.rows(_by_task_and_person(), **_given(terms, stretches))
    return [(stretches[index], task_id, user_id, minutes) for index, task_id, user_id, minutes in rows]


def notes_on(
    tx: Transaction, terms: Terms, stretches: Sequence[Stretch], task_ids: Collection[int], user_ids: Collection[int]
) -> list[tuple[Stretch, int, int, str]]:
    """Gives the stretch, the task or zero, the user and the note, by day."""
    days = {"first": min(each.first for each in stretches), "last": max(each.last for each in stretches)}
    rows = tx.rows(_notes(), **_given(terms, stretches), **days, tasks=task_ids, users=user_ids)
    return [(stretches[index], task_id, user_id, note) for index, task_id, user_id, note in rows]


def _given(terms: Terms, stretches: Sequence[Stretch]) -> dict[str, Any]:
    numbered = [(index, each.first, each.last, each.step) for index, each in enumerate(stretches)]
    return {"workspace": terms.workspace_id, "by_default": terms.bills_by_default, "stretches": numbered}


# Materialized, or the JSON would be read again for each entry.
_STRETCHES = (
    select(integer_rows("stretches", "number", "first_day", "last_day", "step"))
    .cte("stretch")
    .prefix_with("MATERIALIZED")
)
_STRETCH = _STRETCHES.c
_MINUTES = cast(func.sum((_ENTRY.minutes + _STRETCH.step - 1) // _STRETCH.step * _STRETCH.step), BigInteger)


def _billable(*columns: ColumnElement[Any], workspace: ColumnElement[int] = _ENTRY.workspace_id) -> Select[Any]:
    inside = _ENTRY.day.between(_STRETCH.first_day, _STRETCH.last_day)
    is_billable = func.coalesce(_ENTRY.billable, boolean("by_default"))
    found = select(*columns).join_from(_STRETCHES, time_entries, inside)
    return found.where(workspace == integer("workspace"), _ENTRY.minutes > 0, is_billable)


@query
def _by_day() -> ClauseElement:
    return _billable(_ENTRY.day, _MINUTES.label("minutes")).group_by(_ENTRY.day).order_by(_ENTRY.day)


@query
def _on_task() -> ClauseElement:
    found = _billable(_MINUTES.label("minutes"), workspace=unindexed(_ENTRY.workspace_id))
    return found.where(_ENTRY.task_id == integer("task"))


@query
def _by_task_and_person() -> ClauseElement:
    sums = _billable(_STRETCH.number, _TASK.label("task"), _ENTRY.user_id, _MINUTES.label("minutes"))
    return sums.group_by(_STRETCH.number, _ENTRY.task_id, _ENTRY.user_id)


@query
def _notes() -> ClauseElement:
    notes = _billable(_STRETCH.number, _TASK.label("task"), _ENTRY.user_id, _ENTRY.note)
    asked = among(_TASK, "tasks"), among(unindexed(_ENTRY.user_id), "users")
    # PostgreSQL cannot know how short the stretches are, and would read the entries of all years.
    in_any = unindexed(_ENTRY.day).between(integer("first"), integer("last"))
    return notes.where(*asked, in_any, _ENTRY.note.is_not(None)).order_by(_ENTRY.day, _ENTRY.id)
