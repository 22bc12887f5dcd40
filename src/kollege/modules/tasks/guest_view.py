"""What guests see of tasks."""

from sqlalchemy import ColumnElement, FromClause, and_, exists, or_, true, union_all

from kollege.core.actor import ACCOUNT
from kollege.db.sql import Condition, integer
from kollege.identity.accounts.guests import Guests, guests_who, shows
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.visibility import UserId
from kollege.modules.chat.visibility import in_shared_channels
from kollege.modules.tasks.tables import task_comments, task_history, task_labels, task_shares, tasks
from kollege.modules.tasks.visibility import comment_open_to, on_shared_tasks, task_open_to, task_visible

# Columns that hold nobody's words. The history tells which changes to them still count.
WORDLESS = """status priority rank shown_rank blocked assignee_id assigned_by due_on remind_at leased_until
    lease_minutes parent_id message_id note_id status_since version updated_at shown_version shown_updated_at
    has_questions assigned_sources"""
# Fields of the history that promise a client nothing, or that another table answers for.
FREE = ("priority", "assignee", "label", "parent", "blocker", "guest", "comments_shown", "message")


def _reads_the_task(guest: UserId) -> Condition:
    """Without the join, PostgreSQL reads the shares of all tasks."""
    share = task_shares.alias().c
    return and_(share.task_id == tasks.c.id, share.user_id == guest, task_open_to(guest, true()))


def _task() -> Guests:
    return guests_who(_reads_the_task)


def guests_of_task(task_id: ColumnElement[int]) -> Guests:
    return _task().where(tasks.c.id == task_id)


def _change() -> Guests:
    entry = task_history.c
    counts = and_(entry.user_id.is_not(None), *(entry.field != field for field in FREE))
    return guests_of_task(entry.task_id).where(counts)


def _is_as_it_was(task: FromClause) -> Condition:
    """Only a task that the call has not changed tells what a guest knew before it."""
    return task.c.updated_at != integer("now")


def _agent_with_words_of_its_own() -> Guests:
    """Guests see an assignee's profile, which an agent may have written while none of them knew it."""
    member = memberships.c
    is_assignee = (users.c.id == tasks.c.assignee_id, member.user_id == users.c.id, member.account_id == ACCOUNT)
    by_agents = or_(users.c.self_named, users.c.self_pictured, member.self_described, member.status != "")
    has_words = and_(users.c.owner_id.is_not(None), by_agents)

    def meets_it_here(guest: UserId) -> Condition:
        known = union_all(*in_shared_channels(guest, users.c.id), *on_shared_tasks(guest, users.c.id, _is_as_it_was))
        return and_(_reads_the_task(guest), users.c.id.not_in(known))

    return guests_who(meets_it_here).where(*is_assignee, has_words)


def _new_label() -> Guests:
    """An agent cannot make its own words an existing label by first putting them on an internal task."""
    label, same, other = task_labels.c, task_labels.alias(), tasks.alias()
    alike = (same.c.account_id == ACCOUNT, same.c.name_key == label.name_key, same.c.name == label.name)
    elsewhere = (*alike, other.c.id == same.c.task_id, task_visible(other))

    def is_new_to(guest: UserId) -> Condition:
        is_known = or_(~same.c.by_agent, and_(task_open_to(guest, true(), other), _is_as_it_was(other)))
        return and_(_reads_the_task(guest), ~exists().where(*elsewhere, is_known).correlate_except(same, other))

    return guests_who(is_new_to).where(tasks.c.id == label.task_id)


def _share() -> Guests:
    return guests_who(lambda guest: guest == task_shares.c.user_id)


def _comment() -> Guests:
    return guests_who(lambda guest: comment_open_to(guest, true()))


def guests_of_comment(comment_id: ColumnElement[int]) -> Guests:
    return _comment().where(task_comments.c.id == comment_id)


SHOWINGS = (
    shows(tasks, _task, but=WORDLESS),
    shows(task_history, _change),
    shows(tasks, _agent_with_words_of_its_own, only="assignee_id"),
    shows(task_labels, _new_label, but="workspace_id rank"),
    shows(task_shares, _share),
    shows(task_comments, _comment, but="has_files edited_at deleted_at"),
)
