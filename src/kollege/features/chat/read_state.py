"""How far a user has read. A pointer only moves forward, so two devices cannot undo each other."""

from kollege.core import events
from kollege.core.actor import Actor
from kollege.core.errors import Invalid
from kollege.core.fields import AccountInput, Done
from kollege.core.operation import operation
from kollege.core.site import Transaction
from kollege.db.query import Row
from kollege.features.chat.channels import find_channel, join, record_change
from kollege.features.chat.messages import find_in_channel, root_of
from kollege.features.chat.tables import channel_members, thread_followers


class MarkRead(AccountInput):
    channel_id: str
    """Id or #name."""
    message_id: str | None = None
    """Up to this one. Default: all."""
    thread_id: str | None = None
    """Only this thread."""
    follow: bool | None = None
    """Follow or leave that thread."""


@operation("Mark as Read", module="chat", guests=True, writes=True, routine=True)
def chat_mark_read(tx: Transaction, actor: Actor, args: MarkRead) -> Done:
    """Mark a channel or thread as read. Reading alone does not."""
    channel = find_channel(tx, actor, args.channel_id)
    last = find_in_channel(tx, actor, channel, args.message_id, "message_id") if args.message_id else None
    if args.thread_id or (last and last.thread_id):
        named = find_in_channel(tx, actor, channel, args.thread_id, "thread_id") if args.thread_id else last
        _mark_thread(tx, actor, channel, root_of(tx, named), last, args.follow)
    elif args.follow is not None:
        raise Invalid("follow", "needs a thread_id.", de="braucht eine thread_id.")
    elif channel.read_up_to is not None and (up_to := last.id if last else channel.last_post_id) > channel.read_up_to:
        tx.update(channel_members, {"channel_id": channel.id, "user_id": actor.user.id}, read_up_to=up_to)
        record_change(tx, channel, "read.channel", user_id=actor.user.id)
    return {"ok": True}


def _mark_thread(tx: Transaction, actor: Actor, channel: Row, root: Row, last: Row, follow: bool | None) -> None:
    if last and root.id not in (last.id, last.thread_id):
        raise Invalid("message_id", "is not in that thread.", de="steht nicht in diesem Thread.")
    key = {"thread_id": root.id, "user_id": actor.user.id}
    before = tx.get(thread_followers, **key)
    if before is None and follow is None:
        return
    if follow and channel.notify is None:
        join(tx, channel, actor.user.id)  # Its guests will see this user's handle in `notified`.
    up_to = max(last.id if last else root.last_reply_id, before.read_up_to if before else 0)
    following = before.following if follow is None else follow
    tx.upsert(thread_followers, **key, read_up_to=up_to, following=following, last_reply_id=root.last_reply_id)
    events.record(tx, actor.account.id, "read.thread", root.public_id, container_id=channel.id, user_id=actor.user.id)
