"""What is to be summarised. It is fixed when someone asks, since their reading goes on."""

from typing import NamedTuple

from sqlalchemy import ClauseElement, select

from kollege.core.actor import VIEWER, Actor
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.modules.chat.messages import is_after
from kollege.modules.chat.reading.unread import MAX_CONVERSATIONS, unread_channels, unread_threads
from kollege.modules.chat.tables import channel_members, messages, thread_followers


class Passage(NamedTuple):
    """A channel's top level or a thread, from one message on. All three are row ids."""

    channel_id: int
    root_id: int | None
    first_id: int


class Unread(NamedTuple):
    passages: list[Passage]
    # There may be further conversations.
    is_partial: bool = False


def all_unread(tx: Transaction, actor: Actor) -> Unread:
    """Without muted channels."""
    scope = {**actor.scope, "seen": []}
    listed = [tx.rows(statement, **scope) for statement in (unread_channels(), unread_threads())]
    muted = set(tx.values(_muted(), **actor.scope))
    rows = sorted((row for rows in listed for row in rows if row.channel_id not in muted), key=lambda row: -row.last_at)
    passages = [each for row in rows for each in _from_first_unread(tx, actor, row.channel_id, row.root_id)]
    return Unread(passages, is_partial=max(map(len, listed)) > MAX_CONVERSATIONS)


def unread_in(tx: Transaction, actor: Actor, channel_id: int, first_id: int | None) -> Unread:
    """With the channel's threads that they follow. `first_id` stands in for their first unread message."""
    top = [Passage(channel_id, None, first_id)] if first_id else _from_first_unread(tx, actor, channel_id, None)
    rows = tx.rows(unread_threads(), **actor.scope, seen=[])
    root_ids = [row.root_id for row in rows if row.channel_id == channel_id]
    threads = [each for root_id in root_ids for each in _from_first_unread(tx, actor, channel_id, root_id)]
    return Unread(top + threads, is_partial=len(rows) > MAX_CONVERSATIONS)


def _from_first_unread(tx: Transaction, actor: Actor, channel_id: int, root_id: int | None) -> list[Passage]:
    first_id = tx.value(_first_unread(in_thread=bool(root_id)), **actor.scope, place=root_id or channel_id)
    return [Passage(channel_id, root_id, first_id)] if first_id else []


@query
def _first_unread(*, in_thread: bool) -> ClauseElement:
    pointer = thread_followers.c if in_thread else channel_members.c
    is_here = (thread_followers.c.thread_id if in_thread else channel_members.c.channel_id) == integer("place")
    read = select(pointer.read_up_to).where(is_here, pointer.user_id == VIEWER).scalar_subquery()
    later = select(messages.c.id).where(is_after(messages, integer("place"), read, in_thread=in_thread))
    return later.where(messages.c.user_id != VIEWER, messages.c.deleted_at.is_(None)).order_by(messages.c.id).limit(1)


@query
def _muted() -> ClauseElement:
    member = channel_members.c
    return select(member.channel_id).where(member.user_id == VIEWER, member.notify == "none")
