"""Sending a message."""

from typing import Annotated

from kollege.core import events
from kollege.core.actor import Actor
from kollege.core.calls.fields import Editable, KeyedInput, References
from kollege.core.calls.operation import operation
from kollege.core.site import Transaction
from kollege.core.text.markdown import Markdown
from kollege.modules.chat import hooks
from kollege.modules.chat.channels import find_channel, require_unarchived, require_writable
from kollege.modules.chat.inbox_source import MESSAGES, conversation_of
from kollege.modules.chat.messages import Message, describe_own, find_in_channel, no_such_message, root_of
from kollege.modules.chat.tables import ChannelRow, MessageRow
from kollege.modules.chat.tools.direct import channel_to_write_in
from kollege.modules.chat.writing.notifying import notify
from kollege.modules.chat.writing.storing import post
from kollege.services.inbox.delivery import Delivery, add_to
from kollege.services.messaging.hooks import NewText, taking_as_answer
from kollege.services.messaging.replays import replay_by_id
from kollege.services.messaging.texts import count_as_answer, require_text


class Send(KeyedInput):
    channel_id: str
    """Id, #name or @handle."""
    body: Annotated[Markdown, Editable]
    """Markdown."""
    thread_id: str | None = None
    """Message to reply to."""
    file_ids: References | None = None
    """Uploads."""
    ack: References | None = None
    """Inbox items answered."""


class Sent(Delivery):
    message: Message


def _describe_again(tx: Transaction, actor: Actor, args: Send, message_id: str, channel_id: str) -> Message:
    channel = find_channel(tx, actor, channel_id, to_send=True)
    return describe_own(tx, actor, find_in_channel(tx, actor, channel, message_id, "channel_id"), channel, args.body)


_REPLAY = replay_by_id("message", _describe_again, channel="channel_id")


@operation("Send Message", module="chat", guests=True, writes=True, replay=_REPLAY)
def chat_send_message(tx: Transaction, actor: Actor, args: Send) -> Sent:
    """Post in a channel, DM or thread. @handle notifies a user, @channel all its people."""
    channel = channel_to_write_in(tx, actor, args.channel_id)
    require_text(args.body, has_files=bool(args.file_ids))
    require_unarchived(channel)
    root = _thread(tx, actor, channel, args.thread_id) if args.thread_id else None
    root_id = root.id if root else None
    with events.in_bulk(tx, actor.account.id):
        message_id, message = post(tx, actor, channel, root, args.body, args.file_ids or ())
        text = NewText(MESSAGES, message_id, args.body, conversation_of(channel.id, root_id), root_id)
        count_as_answer(tx, actor, text.conversation, args.body, args.ack)
        # In a channel, a question is answered in its thread, or else by naming its agent.
        may_answer = channel.has_questions and (root or not channel.workspace_id or args.body.mentions)
        told = taking_as_answer.answer(tx, actor, text) if may_answer else None
        handles = args.body.mentions
        delivery = notify(tx, actor, channel, message_id, root_id, handles, told=[told.user_id] if told else ())
    if not delivery["notified"]:  # A partner who got an item can be written to. A refusal undoes all this.
        require_writable(tx, actor, channel)
    if told:
        add_to(delivery, told.delivery)
    if actor.scope["viewer_is_guest"]:
        hooks.guest_posted(tx, actor, channel, message_id)
    return Sent(message=message, **delivery)


def _thread(tx: Transaction, actor: Actor, channel: ChannelRow, thread_id: str) -> MessageRow:
    root = root_of(tx, find_in_channel(tx, actor, channel, thread_id, "thread_id"))
    if root.deleted_at and not root.reply_count:
        raise no_such_message(thread_id)
    return root
