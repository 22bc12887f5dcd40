"""Who sees which task and comment. Reads, lists, search, the inbox, events and downloads all ask here.

A guest who loses a workspace loses its shares in the same transaction, so a share needs no second look at it.
"""

from collections.abc import Callable
from functools import partial

from sqlalchemy import ColumnElement, FromClause, Select, and_, exists, or_, select, true

from kollege.core.actor import ACCOUNT, Actor
from kollege.db.sql import Condition, among, unindexed
from kollege.identity.accounts.tables import workspaces
from kollege.identity.accounts.visibility import UserId, for_actor, module_is_on, workspace_open_to
from kollege.modules.tasks.tables import task_comments, task_shares, tasks


def task_open_to(user: UserId, is_guest: Condition, task: FromClause = tasks) -> Condition:
    """For a user who is an active member of the task's account."""
    share, workspace = task_shares.alias(), workspaces.alias()
    is_shared = exists().where(share.c.task_id == task.c.id, share.c.user_id == user)
    in_workspace = exists().where(workspace.c.id == task.c.workspace_id, workspace_open_to(user, is_guest, workspace))
    return or_(
        and_(~is_guest, in_workspace.correlate_except(workspace)), and_(is_guest, is_shared.correlate_except(share))
    )


def task_visible(task: FromClause = tasks) -> Condition:
    in_account = unindexed(task.c.account_id) == ACCOUNT
    open_to, named = partial(task_open_to, task=task), among(task.c.workspace_id, "named_workspaces")
    return and_(in_account, for_actor(open_to, task.c.workspace_id, named=named))


def task_visible_by_id(task_id: ColumnElement[int]) -> Condition:
    task = tasks.alias()
    return exists().where(task.c.id == task_id, task_visible(task)).correlate_except(task)


def comment_open_to(user: UserId, is_guest: Condition, comment: FromClause = task_comments) -> Condition:
    """For a user who sees its task."""
    share = task_shares.alias()
    is_for_them = exists().where(share.c.user_id == user, _is_written_for(share, comment))
    return or_(~is_guest, is_for_them.correlate_except(share))


def _is_written_for(share: FromClause, comment: FromClause) -> Condition:
    """What was written before a guest came was meant for other guests."""
    in_time = or_(comment.c.id > share.c.comments_after, comment.c.user_id == share.c.user_id)
    return and_(share.c.task_id == comment.c.task_id, comment.c.to_guests, in_time)


def comment_visible(comment: FromClause = task_comments, *, or_deleted: bool = False) -> Condition:
    is_meant_for = for_actor(lambda user, is_guest: comment_open_to(user, is_guest, comment))
    return and_(or_deleted or comment.c.deleted_at.is_(None), is_meant_for, task_visible_by_id(comment.c.task_id))


def comment_visible_by_id(comment_id: ColumnElement[int]) -> Condition:
    comment = task_comments.alias()
    return exists().where(comment.c.id == comment_id, comment_visible(comment)).correlate_except(comment)


def guest_reading(actor: Actor) -> int:
    """For an actor who is a guest, or is narrowed to what guests see. It sees no task that this guest does not."""
    return int((guests_behind(actor) or [actor.scope["first_guest_reader"]])[0])


def guests_behind(actor: Actor) -> list[int]:
    """The caller and their waker, as far as they are guests."""
    return list({actor.scope[user] for user in ("viewer", "waker") if actor.scope[f"{user}_is_guest"]})


def on_shared_tasks(
    guest: UserId, only: UserId | None, assignment_counts: Callable[[FromClause], Condition] = lambda _: true()
) -> list[Select[int]]:
    """Only those whom the task itself shows. Another guest stays unknown until they write on it."""
    share, task, comment = task_shares.alias(), tasks.alias(), task_comments.alias()
    shared = (share.c.user_id == guest, task.c.id == share.c.task_id, task.c.account_id == ACCOUNT)
    written = (_is_written_for(share, comment), comment.c.deleted_at.is_(None))
    parts = (
        select(share.c.shared_by).where(*shared),
        select(task.c.creator_id).where(*shared),
        select(task.c.assignee_id).where(*shared, task.c.assignee_id.is_not(None), assignment_counts(task)),
        select(comment.c.user_id).where(*shared, *written),
    )
    return [part.where(module_is_on("tasks")).correlate_except(share, task, comment) for part in parts]
