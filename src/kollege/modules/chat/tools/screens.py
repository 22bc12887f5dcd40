"""What a chat screen needs and a model does not."""

from typing import NotRequired

from sqlalchemy import ClauseElement, exists, func, select
from typing_extensions import TypedDict

from kollege.core import events
from kollege.core.actor import ACCOUNT, VIEWER, Actor
from kollege.core.calls.fields import AccountInput, Done
from kollege.core.calls.operation import operation
from kollege.core.calls.pipeline import Pipeline
from kollege.core.site import Origin, Transaction
from kollege.core.sources import Narrowed
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import integer, string
from kollege.identity.accounts.users import ref_to
from kollege.modules.chat import threads
from kollege.modules.chat.channels import ViewedChannelRow, find_channel, require_joined, require_writable
from kollege.modules.chat.inbox_source import conversation_of, is_from_edit
from kollege.modules.chat.messages import (
    describe_one,
    find_in_channel,
    find_message,
    is_after,
    no_such_message,
    root_of,
)
from kollege.modules.chat.reading.channel_views import (
    Channel,
    UnreadCountRow,
    describe_channels,
    is_listed,
    unread_among,
    unread_fields,
)
from kollege.modules.chat.tables import MessageRow, channel_members, channels, messages, thread_followers
from kollege.modules.chat.tools.messages import MessageResult, OfMessage
from kollege.modules.chat.tools.read_state import mark_read
from kollege.modules.chat.visibility import channel_visible
from kollege.services.inbox.items import close_item
from kollege.services.inbox.tables import InboxItemRow, inbox_items

MAX_JOINED = 1_000
MAX_UNREAD_THREADS = 50
UNREAD_THREADS_READ = 1_000


class MessageIdsRow(Row):
    id: int
    public_id: str


class UnreadThreadRow(UnreadCountRow):
    public_id: str


class Joined(Narrowed):
    channels: list[Channel]


@operation("List Joined Channels", module="chat", reach="api", guests=True, slow=True, notes_sources=True)
def chat_list_joined(tx: Transaction, actor: Actor, args: AccountInput) -> Joined:
    """List your channels, DMs and groups at once, as chat_list_channels would: the 1,000 most recently active."""
    actor = tx.sources.narrowed_actor(actor)
    return {"channels": describe_channels(tx, actor, tx.values(_joined(), **actor.scope))}


class OfConversation(AccountInput):
    channel_id: str
    """Id or #name."""
    thread_id: str | None = None
    """One of its threads."""


class UnreadThread(TypedDict):
    id: str
    unread_count: int
    counts_capped: NotRequired[bool]


class Opened(TypedDict):
    channel: Channel
    first_unread_id: NotRequired[str]
    unread_threads: NotRequired[list[UnreadThread]]
    """Without `thread_id`: up to 50 of the 1,000 newest that you follow, the most recently answered first."""
    following: NotRequired[bool]
    """With `thread_id`."""


@operation("Get Channel", module="chat", reach="api", guests=True, notes_sources=True)
def chat_get_channel(tx: Transaction, actor: Actor, args: OfConversation) -> Opened:
    """Get one channel, and where your reading of it stopped."""
    channel = find_channel(tx, actor, args.channel_id)
    opened: Opened = {"channel": describe_channels(tx, actor, [channel.id], is_list=False)[0]}
    root = root_of(tx, find_in_channel(tx, actor, channel, args.thread_id, "thread_id")) if args.thread_id else None
    if root:
        opened["following"] = bool(tx.get(thread_followers, thread_id=root.id, user_id=actor.user.id, following=True))
    else:
        threads = tx.rows(_unread_threads(), **actor.scope, channel=channel.id)
        opened["unread_threads"] = [{"id": row.public_id} | unread_fields(row) for row in threads if row.unread_count]
    if first := _find_first_unread(tx, actor, channel, root):
        opened["first_unread_id"] = first.public_id
    return opened


def _find_first_unread(
    tx: Transaction, actor: Actor, channel: ViewedChannelRow, root: MessageRow | None
) -> MessageIdsRow | None:
    if root:
        follower = tx.get(thread_followers, thread_id=root.id, user_id=actor.user.id, following=True)
        read, last = follower.read_up_to if follower else None, root.last_reply_id
    else:
        read, last = channel.read_up_to, channel.last_post_id
    if read is None or read >= last:
        return None
    return tx.row(_first_unread(in_thread=bool(root)), **actor.scope, place=(root or channel).id, read=read)


@operation("Get Message", module="chat", reach="api", guests=True, notes_sources=True)
def chat_get_message(tx: Transaction, actor: Actor, args: OfMessage) -> MessageResult:
    """Get one message, with its channel and thread."""
    message, channel = find_message(tx, actor, args.message_id)
    if message.deleted_at and not message.reply_count:
        raise no_such_message(args.message_id)
    return {"message": describe_one(tx, actor, message, channel)}


class Seen(OfConversation):
    message_id: str
    """The last one that you have seen."""
    first_id: str | None = None
    """The first of the unbroken run that you have seen. Without it, all that came before counts too."""


class Marked(Done):
    first_unread_id: NotRequired[str]
    """It comes before `first_id`, so nothing was marked."""


@operation("Mark as Seen", module="chat", reach="browser", guests=True, writes=True)
def chat_mark_seen(tx: Transaction, actor: Actor, args: Seen) -> Marked:
    """Mark a run of messages as read and acknowledge their inbox items, unless an earlier message is still unread."""
    channel = find_channel(tx, actor, args.channel_id)
    last = find_in_channel(tx, actor, channel, args.message_id, "message_id")
    first = find_in_channel(tx, actor, channel, args.first_id, "first_id") if args.first_id else None
    unread = first and _find_first_unread(tx, actor, channel, root_of(tx, last) if last.thread_id else None)
    if first and unread and unread.id < first.id:
        return {"ok": True, "first_unread_id": unread.public_id}
    mark_read(tx, actor, channel, last, args.thread_id)
    run = {"conversation": conversation_of(channel.id, last.thread_id), "first": first and first.id, "last": last.id}
    with events.in_bulk(tx, actor.account.id):
        for item in tx.rows(_items_up_to(from_first=first is not None), **actor.scope, **run):
            close_item(tx, actor.account.id, item)
    return {"ok": True}


async def _signal(pipeline: Pipeline, origin: Origin, actor: Actor, args: OfConversation, done: Done) -> Done:
    place = {"channel_id": args.channel_id, "thread_id": args.thread_id}
    await pipeline.site.signals.send(actor.account.id, {"kind": "typing", "user": ref_to(actor.user), **place})
    return done


@operation("Show Typing", module="chat", reach="browser", guests=True, then=_signal)
def chat_typing(tx: Transaction, actor: Actor, args: OfConversation) -> Done:
    """Tell those who have the conversation open that you are typing. Nothing is stored."""
    channel = find_channel(tx, actor, args.channel_id)
    require_writable(tx, actor, channel)
    require_joined(channel)  # Its guests must not learn of someone whom they share nothing with.
    if args.thread_id:
        find_in_channel(tx, actor, channel, args.thread_id, "thread_id")
    return {"ok": True}


@query
def _joined() -> ClauseElement:
    joined = select(channels.c.id).join(channel_members).where(channel_members.c.user_id == VIEWER)
    recent = joined.order_by(func.coalesce(channels.c.last_message_at, channels.c.created_at).desc())
    return recent.where(is_listed(), channel_visible()).limit(MAX_JOINED)


@query(rows=MessageIdsRow)
def _first_unread(*, in_thread: bool) -> ClauseElement:
    later = select(*messages.c["id", "public_id"]).where(
        is_after(messages, integer("place"), integer("read"), in_thread=in_thread)
    )
    return later.where(messages.c.user_id != VIEWER, messages.c.deleted_at.is_(None)).order_by(messages.c.id).limit(1)


@query(rows=UnreadThreadRow)
def _unread_threads() -> ClauseElement:
    root = messages.alias("root")
    own = select(thread_followers).where(threads.is_behind())
    followed = own.order_by(thread_followers.c.last_reply_id.desc()).limit(UNREAD_THREADS_READ).subquery()
    unread = unread_among(is_after(messages, root.c.id, followed.c.read_up_to, in_thread=True))
    return (
        select(root.c.public_id, *unread)
        .join_from(followed, root, root.c.id == followed.c.thread_id)
        # The sum keeps the planner from starting at the channel's whole history.
        .where(root.c.channel_id + 0 == integer("channel"))
        .order_by(root.c.last_reply_id.desc())
        .limit(MAX_UNREAD_THREADS)
    )


@query(rows=InboxItemRow)
def _items_up_to(*, from_first: bool) -> ClauseElement:
    items = select(inbox_items).where(
        inbox_items.c.user_id == VIEWER,
        inbox_items.c.account_id == ACCOUNT,
        inbox_items.c.acked_at.is_(None),
        inbox_items.c.conversation == string("conversation"),
        inbox_items.c.source_id <= integer("last"),
    )
    if not from_first:
        return items
    # The message may have been seen before the edit that brought the item.
    is_later = exists().where(messages.c.id == inbox_items.c.source_id, is_from_edit(messages))
    return items.where(inbox_items.c.source_id >= integer("first"), ~is_later)
