"""The queries that find a user's unread conversations. Each may get `since`, and a listing needs the ids `seen`."""

from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, FromClause, func, null, select

from kollege.core.actor import VIEWER
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import Condition, among, among_rows, integer, integer_when_given, when_given
from kollege.modules.chat.messages import AuthoredMessageRow, is_after, message_rows
from kollege.modules.chat.reading.channel_views import UNREAD_SCANNED, UnreadCountRow, is_listed, unread_among
from kollege.modules.chat.tables import channel_members, channels, messages, thread_followers
from kollege.modules.chat.threads import is_behind
from kollege.modules.chat.visibility import channel_visible

MAX_CONVERSATIONS = 40


class UnreadConversationRow(Row):
    channel_id: int
    workspace_id: int | None
    # Only for a thread.
    root_id: int | None
    last_at: int


class CountedConversationRow(UnreadCountRow):
    # Of the channel, or of the thread's root.
    id: int


@query(rows=UnreadConversationRow)
def unread_channels() -> ClauseElement:
    any_unread = _any_news(_is_unread(messages, in_thread=False))
    return (
        select(channels.c.id.label("channel_id"), channels.c.workspace_id, null().label("root_id"))
        .add_columns(channels.c.last_message_at.label("last_at"))
        .where(channels.c.id == channel_members.c.channel_id, channel_members.c.user_id == VIEWER)
        .where(channels.c.last_post_id > channel_members.c.read_up_to, _is_recent(channels.c.last_message_at))
        .where(is_listed(), channel_visible(), any_unread, ~among(channels.c.id, "seen"))
        .order_by(channels.c.workspace_id.is_not(None), channels.c.last_message_at.desc())
        .limit(MAX_CONVERSATIONS + 1)
    )


@query(rows=UnreadConversationRow)
def unread_threads() -> ClauseElement:
    root = messages.alias("root")
    any_unread = _any_news(_is_unread(messages, in_thread=True))
    return (
        select(root.c.channel_id, channels.c.workspace_id, root.c.id.label("root_id"))
        .add_columns(root.c.last_reply_at.label("last_at"))
        .where(is_behind(), root.c.id == thread_followers.c.thread_id)
        .where(_is_recent(root.c.last_reply_at), channels.c.id == root.c.channel_id)
        .where(~channels.c.archived | channels.c.workspace_id.is_(None))
        .where(channel_visible(), any_unread, ~among(root.c.id, "seen"))
        .order_by(thread_followers.c.last_reply_id.desc())
        .limit(MAX_CONVERSATIONS + 1)
    )


@query(rows=AuthoredMessageRow)
def newest_unread(*, in_thread: bool) -> ClauseElement:
    """Up to `limit` messages for each of the channels or threads `ids`."""
    other = messages.alias("other")
    pointers, place = _pointers(in_thread=in_thread)
    newest = select(other.c.id).where(_is_unread(other, in_thread=in_thread), *_is_news(other))
    newest = newest.order_by(other.c.id.desc()).limit(integer("limit")).correlate(pointers)
    return (
        message_rows()
        .join(pointers, among_rows(messages.c.id, newest))
        .where(pointers.c.user_id == VIEWER, among(place, "ids"))
        .order_by(messages.c.id)
    )


@query(rows=CountedConversationRow)
def unread_counts(*, in_thread: bool) -> ClauseElement:
    """Of the channels or threads `ids`."""
    pointers, place = _pointers(in_thread=in_thread)
    counts = unread_among(_is_unread(messages, in_thread=in_thread), _is_recent(messages.c.created_at))
    return select(place.label("id"), *counts).where(pointers.c.user_id == VIEWER, among(place, "ids"))


def _pointers(*, in_thread: bool) -> tuple[FromClause, ColumnElement[int]]:
    """The table of read pointers, and its column for the thread or channel."""
    if in_thread:
        return thread_followers, thread_followers.c.thread_id
    return channel_members, channel_members.c.channel_id


def _is_unread(message: FromClause, *, in_thread: bool) -> Condition:
    """With `since`, the pointer moves up to an older message, so that a long history is not read for a few new ones."""
    pointers, place = _pointers(in_thread=in_thread)
    pointer = pointers.c.read_up_to

    def past_the_older() -> ColumnElement[int]:
        other = messages.alias()
        unread = select(other.c.id, other.c.created_at).where(is_after(other, place, pointer, in_thread=in_thread))
        newest = unread.order_by(other.c.id.desc()).limit(UNREAD_SCANNED + 1).correlate_except(other).subquery()
        older = select(newest.c.id).where(newest.c.created_at <= integer("since")).limit(1)
        return func.coalesce(older.scalar_subquery(), pointer)

    return is_after(message, place, integer_when_given("since", past_the_older, pointer), in_thread=in_thread)


def _any_news(is_unread: Condition) -> Condition:
    # The offset keeps PostgreSQL from making this a join, which would read the history from its start.
    return select(messages.c.id).where(is_unread, *_is_news(messages)).offset(0).exists()


def _is_news(message: FromClause) -> list[Condition]:
    return [message.c.user_id != VIEWER, message.c.deleted_at.is_(None), _is_recent(message.c.created_at)]


def _is_recent(instant: ColumnElement[Any]) -> Condition:
    """Without `since`, the index alone tells whether there is more than was counted."""
    return when_given("since", lambda: instant > integer("since"))
