"""What one user has been working on."""

from typing import NamedTuple

from sqlalchemy import ClauseElement, select, union

from kollege.core.site import Transaction
from kollege.db.query import Row, query
from kollege.db.sql import integer, unindexed
from kollege.features.tasks.ranks import FIRST_CLOSED, PER_STATUS
from kollege.features.tasks.tables import task_history, tasks
from kollege.features.tasks.tasks import task_rows

MAX_TASKS = 50


class Work(NamedTuple):
    """Rows of `task_rows`, in the order of lists."""

    # Done now, and either theirs or set to done by them.
    finished: list[Row]
    # Theirs, in progress or in review, and not blocked.
    in_progress: list[Row]
    # Theirs, out of the backlog, and waiting for another task.
    blocked: list[Row]


def work_of(tx: Transaction, workspace_id: int, user_id: int, *, since: int) -> Work:
    """It checks nobody's permission. Every internal member of the workspace may see all that it gives."""
    current = tx.rows(_current(), workspace=workspace_id, user=user_id)
    return Work(
        tx.rows(_finished(), workspace=workspace_id, user=user_id, since=since),
        [task for task in current if not task.blocked],
        [task for task in current if task.blocked],
    )


@query
def _current() -> ClauseElement:
    own = task_rows().where(
        tasks.c.assignee_id == integer("user"), unindexed(tasks.c.workspace_id) == integer("workspace")
    )
    under_way = (tasks.c.status != "todo") | tasks.c.blocked
    own = own.where(tasks.c.rank < FIRST_CLOSED, tasks.c.status != "backlog", under_way)
    return own.order_by(tasks.c.rank, tasks.c.id).limit(MAX_TASKS)


@query
def _finished() -> ClauseElement:
    user, since, own, change = integer("user"), integer("since"), tasks.alias(), task_history.c
    # Done tasks are ranked latest first.
    lately = (own.c.rank >= FIRST_CLOSED, own.c.rank < FIRST_CLOSED + PER_STATUS - 1 - since)
    theirs = union(
        select(own.c.id).where(own.c.assignee_id == user, *lately),
        select(change.task_id).where(
            change.user_id == user, change.at > since, change.field == "status", change.new == "done"
        ),
    )
    done = task_rows().where(tasks.c.id.in_(theirs), unindexed(tasks.c.workspace_id) == integer("workspace"))
    return done.where(tasks.c.status == "done").order_by(tasks.c.rank, tasks.c.id).limit(MAX_TASKS)
