"""Finding messages, and messages as results show them."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any, NotRequired

from sqlalchemy import ClauseElement, FromClause, Select, or_, select
from typing_extensions import TypedDict

from kollege.core.actor import Actor
from kollege.core.calls.fields import Timestamp
from kollege.core.clock import rfc3339
from kollege.core.errors import Invalid, NotFound
from kollege.core.site import Transaction
from kollege.core.text.plain import quoted
from kollege.core.text.rendered import Rendered
from kollege.db.query import query
from kollege.db.sql import Condition, Integer, among, integer, string, unindexed
from kollege.identity.accounts.system_user import SYSTEM_HANDLE
from kollege.identity.accounts.tables import users
from kollege.identity.accounts.users import UserRef, UserRefRow, ref_columns, user_ref
from kollege.modules.chat import hooks
from kollege.modules.chat.channels import ViewedChannelRow, channel_rows, report_named
from kollege.modules.chat.guest_view import guests_of_message
from kollege.modules.chat.places import note_message, note_messages, place_of_message
from kollege.modules.chat.tables import ChannelRow, MessageRow, channels, messages, reactions
from kollege.modules.chat.visibility import channel_visible, message_visible
from kollege.services.files import attachments
from kollege.services.messaging.rights import is_told_rights, may_delete, may_edit

_PLACE = integer("place")

FILES = attachments.AttachmentTarget(
    "message", "chat", messages, message_visible, guests_of_message, place_of_message, note_message
)
NAMED_REACTORS = 20


class Reaction(TypedDict):
    emoji: str
    count: int
    users: list[str]
    """The handles of the first 20, and always yours if you are among them."""


class Message(TypedDict):
    id: str
    body: Rendered
    """Markdown, as it was sent."""
    user: UserRef
    created_at: Timestamp
    webhook: NotRequired[str]
    """The name of the webhook that posted it. Its text comes from outside, and from no member."""
    channel_id: NotRequired[str]
    thread_id: NotRequired[str]
    reply_count: NotRequired[int]
    last_reply_at: NotRequired[Timestamp]
    edited_at: NotRequired[Timestamp]
    pinned: NotRequired[bool]
    deleted: NotRequired[bool]
    """Only its place remains, to hold its thread."""
    truncated: NotRequired[bool]
    """The body is cut. chat_get_messages with `around` gives it whole."""
    reactions: NotRequired[list[Reaction]]
    files: NotRequired[list[attachments.Attachment]]
    can_delete: NotRequired[bool]
    """Only for a browser."""


class AuthoredMessageRow(MessageRow, UserRefRow):
    """A message with its author."""

    thread_public_id: str | None


def message_rows() -> Select[*tuple[Any, ...]]:
    """Selects an `AuthoredMessageRow`."""
    root = messages.alias("root")
    return (
        select(*(column for column in messages.c if column.key != "user_id"), *ref_columns())
        .add_columns(root.c.public_id.label("thread_public_id"))
        .join_from(messages, users)
        .outerjoin(root, root.c.id == messages.c.thread_id)
    )


class OutlineRow(UserRefRow):
    """All that most messages have. Reading a page costs by the column."""

    id: int
    public_id: str
    channel_id: int
    written_for: int | None
    body: str
    created_at: int
    # Its whole row is needed to describe it.
    has_details: bool


def outline_rows() -> Select[*tuple[Any, ...]]:
    """Selects an `OutlineRow`."""
    message = messages.c
    has_details = or_(
        *message["has_reactions", "has_files", "has_links"],
        *(column.is_not(None) for column in message["thread_id", "webhook", "edited_at", "deleted_at", "pinned_at"]),
        message.reply_count > 0,
        users.c.handle == SYSTEM_HANDLE,
    )
    outline = message["id", "public_id", "channel_id", "written_for", "body", "created_at"]
    return select(*outline, *ref_columns(), has_details.label("has_details")).join_from(messages, users)


def is_shown() -> Condition:
    return or_(messages.c.deleted_at.is_(None), messages.c.reply_count > 0)


def find_message(tx: Transaction, actor: Actor, message_id: str) -> tuple[AuthoredMessageRow, ViewedChannelRow]:
    """The message, which may be a deleted one, and its channel."""
    channel = tx.row(_channel_of(), **actor.scope, message=message_id)
    if channel is None:
        raise no_such_message(message_id)
    tx.effects.named(message_id, message_id)
    report_named(tx, message_id, channel)
    return tx.one(_by_public_id(), message=message_id), channel


def find_undeleted(tx: Transaction, actor: Actor, message_id: str) -> tuple[AuthoredMessageRow, ViewedChannelRow]:
    message, channel = find_message(tx, actor, message_id)
    if message.deleted_at:
        raise no_such_message(message_id)
    return message, channel


def find_in_channel(
    tx: Transaction, actor: Actor, channel: ChannelRow, message_id: str, field: str
) -> AuthoredMessageRow:
    """A message, which may be a deleted one, of a channel that the actor has already reached."""
    message = tx.row(_by_public_id(), message=message_id)
    if message and message.channel_id == channel.id:
        tx.effects.named(message_id, message_id)
        return message
    _, elsewhere = find_message(tx, actor, message_id)
    raise Invalid(
        field,
        f"that message is in another channel, {elsewhere.public_id}.",
        de=f"Diese Nachricht steht in einem anderen Kanal, {elsewhere.public_id}.",
        plain=("that message is in another channel.", "Diese Nachricht steht in einem anderen Kanal."),
    )


def root_of(tx: Transaction, message: AuthoredMessageRow) -> AuthoredMessageRow:
    """Threads do not nest, so a reply stands for its thread."""
    return messages_by_id(tx, [message.thread_id])[message.thread_id] if message.thread_id else message


def messages_by_id(tx: Transaction, message_ids: Iterable[int]) -> dict[int, AuthoredMessageRow]:
    """It checks nobody's permission."""
    return {row.id: row for row in tx.rows(_by_ids(), ids=message_ids)}


def message_before(tx: Transaction, place: int, message_id: int, *, in_thread: bool) -> int:
    """A pointer that leaves the message unread. Exports name what it points at, so it stays in its conversation."""
    return tx.value(_before(in_thread=in_thread), place=place, message=message_id) or 0


def is_inside(*, in_thread: bool, message: FromClause = messages, place: Integer = _PLACE) -> Condition:
    """The message is a reply in the thread `place`, or a top-level message of the channel `place`."""
    if in_thread:
        return message.c.thread_id == place
    return (message.c.channel_id == place) & message.c.thread_id.is_(None)


def is_after(message: FromClause, place: Integer, pointer: Integer, *, in_thread: bool = False) -> Condition:
    """It is in this channel or thread, and newer than the message `pointer`."""
    return is_inside(in_thread=in_thread, message=message, place=place) & (message.c.id > pointer)


def no_such_message(message_id: str) -> NotFound:
    return NotFound(
        f"There is no message {quoted(message_id)} that you can see.",
        de=f"Es gibt keine Nachricht {quoted(message_id)}, die du sehen kannst.",
        plain=(
            "This message was deleted, or you cannot see it.",
            "Diese Nachricht wurde gelöscht, oder du hast keinen Zugang dazu.",
        ),
    )


def describe_messages(
    tx: Transaction, actor: Actor, rows: Sequence[AuthoredMessageRow], *, cut_at: int | None = None
) -> list[Message]:
    described = _describe(tx, actor, rows, rows)
    for message in described if cut_at else ():
        if len(message["body"]) > (cut_at or 0):
            message["body"], message["truncated"] = message["body"][:cut_at], True
    return described


def describe_outlines(tx: Transaction, actor: Actor, rows: Sequence[OutlineRow]) -> list[Message]:
    with_details = [row.id for row in rows if row.has_details]
    return _describe(tx, actor, rows, tx.rows(_by_ids(), ids=with_details) if with_details else ())


def describe_one(tx: Transaction, actor: Actor, row: AuthoredMessageRow, channel: ChannelRow) -> Message:
    (message,) = describe_messages(tx, actor, [row])
    message["channel_id"] = channel.public_id
    return message


def describe_own(tx: Transaction, actor: Actor, row: AuthoredMessageRow, channel: ChannelRow, body: str) -> Message:
    """For the call that has given it this body. Its files and links are more than that call has said."""
    is_repeat = row.body == body and not (row.has_files or row.has_links)
    with tx.sources.own_words() if is_repeat else nullcontext():
        return describe_one(tx, actor, row, channel)


def _describe(
    tx: Transaction, actor: Actor, rows: Sequence[OutlineRow | AuthoredMessageRow], whole: Sequence[AuthoredMessageRow]
) -> list[Message]:
    """`whole` has those of the rows that may have details."""
    note_messages(tx, rows)
    narrowed = tx.sources.narrowed_actor(actor)  # For what a message shows of other places.
    described: dict[int, Message] = {
        row.id: {"id": row.public_id, "body": row.body, "user": user_ref(row), "created_at": rfc3339(row.created_at)}
        for row in rows
    }
    for row in whole:
        _add_details(described[row.id], row)
    if bulletins := {row.id: described[row.id] for row in whole if row.handle == SYSTEM_HANDLE and not row.deleted_at}:
        hooks.describing_bulletins(tx, narrowed, bulletins)
    if with_reactions := [row.id for row in whole if row.has_reactions]:
        _add_reactions(tx, actor, described, with_reactions)
    if with_files := [row.id for row in whole if row.has_files]:
        for message_id, attached in attachments.attached_to(tx, FILES, with_files).items():
            described[message_id]["files"] = attached
    if linked := {row.id: described[row.id] for row in whole if row.has_links and not row.deleted_at}:
        hooks.describing_links(tx, narrowed, linked)
    if is_told_rights(actor):
        _mark_deletable(tx, actor, described, [row for row in rows if "deleted" not in described[row.id]])
    return [described[row.id] for row in rows]


def _add_details(message: Message, row: AuthoredMessageRow) -> None:
    """`outline_rows` must know of each column that is read here."""
    if row.webhook:
        message["webhook"] = row.webhook
    if row.thread_public_id:
        message["thread_id"] = row.thread_public_id
    if row.reply_count and row.last_reply_at is not None:
        message["reply_count"] = row.reply_count
        message["last_reply_at"] = rfc3339(row.last_reply_at)
    if row.pinned_at is not None:
        message["pinned"] = True
    if row.deleted_at:
        message["deleted"] = True
    elif row.edited_at:
        message["edited_at"] = rfc3339(row.edited_at)


def _mark_deletable(
    tx: Transaction, actor: Actor, described: dict[int, Message], rows: Sequence[OutlineRow | MessageRow]
) -> None:
    # The channel matters only to an admin, and only for others' messages.
    channel_ids = {row.channel_id for row in rows if actor.is_admin and not may_edit(actor, row)}
    personal = tx.values(_dms_and_groups(), ids=channel_ids) if channel_ids else []
    for row in rows:
        if may_delete(actor, row, is_personal=row.channel_id in personal):
            described[row.id]["can_delete"] = True


def _add_reactions(tx: Transaction, actor: Actor, described: dict[int, Message], message_ids: list[int]) -> None:
    tallies: dict[tuple[int, str], Reaction] = {}
    for message_id, emoji, handle in tx.rows(_reactions(), ids=message_ids):
        if (tally := tallies.get((message_id, emoji))) is None:
            tally = tallies[message_id, emoji] = {"emoji": emoji, "count": 0, "users": []}
            described[message_id].setdefault("reactions", []).append(tally)
        tally["count"] += 1
        if tally["count"] <= NAMED_REACTORS or handle == actor.user.handle:
            tally["users"].append(handle)


@query(rows=ViewedChannelRow)
def _channel_of() -> ClauseElement:
    found = channel_rows().join(messages, messages.c.channel_id == channels.c.id)
    return found.where(messages.c.public_id == string("message"), channel_visible())


@query(rows=AuthoredMessageRow)
def _by_public_id() -> ClauseElement:
    return message_rows().where(messages.c.public_id == string("message"))


@query(rows=AuthoredMessageRow)
def _by_ids() -> ClauseElement:
    return message_rows().where(among(messages.c.id, "ids"))


@query
def _dms_and_groups() -> ClauseElement:
    return select(channels.c.id).where(among(channels.c.id, "ids"), unindexed(channels.c.workspace_id).is_(None))


@query
def _reactions() -> ClauseElement:
    named = select(reactions.c.message_id, reactions.c.emoji, users.c.handle).join_from(reactions, users)
    return named.where(among(reactions.c.message_id, "ids")).order_by(reactions.c.id)


@query
def _before(*, in_thread: bool) -> ClauseElement:
    earlier = select(messages.c.id).where(is_inside(in_thread=in_thread), messages.c.id < integer("message"))
    return earlier.order_by(messages.c.id.desc()).limit(1)
