"""The one order of tasks: by status, then open ones by urgency and closed ones latest first.

It is stored as a number, so that a status is a range of one index, and no list needs sorting.
"""

from collections.abc import Collection
from datetime import date
from typing import Literal, get_args

Status = Literal["backlog", "todo", "in_progress", "in_review", "done", "cancelled"]
Priority = Literal["urgent", "high", "normal", "low"]

OPEN: tuple[Status, ...] = ("in_progress", "in_review", "todo", "backlog")
CLOSED: tuple[Status, ...] = ("done", "cancelled")
STATUSES = OPEN + CLOSED
PRIORITIES: tuple[Priority, ...] = get_args(Priority)

PER_STATUS = 2**48
FIRST_CLOSED = len(OPEN) * PER_STATUS

_NEVER = date.max.toordinal() + 1


def rank_of(status: Status, priority: Priority, due_on: str | None, status_since: int) -> int:
    start = STATUSES.index(status) * PER_STATUS
    if status in CLOSED:
        return start + PER_STATUS - 1 - status_since
    return start + PRIORITIES.index(priority) * _NEVER + (date.fromisoformat(due_on).toordinal() if due_on else _NEVER)


def ranges_of(statuses: Collection[Status]) -> list[range]:
    """The ranks of these statuses, in order. Neighbours make one range."""
    ranges: list[range] = []
    for place, status in enumerate(STATUSES):
        if status in statuses:
            start = place * PER_STATUS
            if ranges and ranges[-1].stop == start:
                start = ranges.pop().start
            ranges.append(range(start, (place + 1) * PER_STATUS))
    return ranges
