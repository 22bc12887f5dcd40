"""Chat's events. They carry messages and channels whole, so that a reader needs no rule to apply them."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ClauseElement, case, select
from typing_extensions import TypedDict

from kollege.core.actor import Actor
from kollege.core.schemas import Extends
from kollege.core.site import Transaction
from kollege.db.query import Row, query
from kollege.db.sql import among
from kollege.features.chat.channel_views import Channel, describe_channels
from kollege.features.chat.messages import Message, describe_messages, message_rows, messages_by_id
from kollege.features.chat.tables import channel_members, channels, messages
from kollege.features.chat.visibility import channel_visible
from kollege.features.live.feeds import Event, feed, is_own


@Extends(Event)
class ChatFields(TypedDict, total=False):
    message: Message
    channel: Channel
    channel_id: str


def _audience(tx: Transaction, rows: Sequence[Row]) -> list[int] | None:
    """Only a public channel is seen by more than its members."""
    shared = {row.container_id for row in rows if not row.kind.startswith("read.")}
    members = tx.values(_members_unless_public(), ids=shared) if shared else []
    return None if None in members else members


@feed("message.", "channel.", "read.", module="chat", audience=_audience)
def _chat(tx: Transaction, actor: Actor, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    rows = [row for row in rows if not row.kind.startswith("read.") or is_own(actor, row)]
    visible = dict(tx.rows(_visible(), **actor.scope, ids={row.container_id for row in rows})) if rows else {}
    seen = [row for row in rows if row.container_id in visible]
    if about_messages := [row for row in seen if row.kind.startswith("message.")]:
        yield from _message_events(tx, actor, about_messages, visible)
    if changed := list({row.container_id for row in seen if row.kind not in ("message.edited", "message.reacted")}):
        for channel in describe_channels(tx, actor, changed):
            yield {"kind": "channel.changed", "channel": channel}
    for row in rows:
        if row.kind == "channel.member_removed" and is_own(actor, row) and row.container_id not in visible:
            yield {"kind": "channel.gone", "channel_id": row.subject}


def _message_events(
    tx: Transaction, actor: Actor, rows: Sequence[Row], channel_ids: dict[int, str]
) -> Iterator[dict[str, Any]]:
    posted = {row.subject for row in rows if row.kind == "message.posted"}
    found = {row.id: row for row in tx.rows(_by_public_ids(), ids={row.subject for row in rows})}
    if root_ids := {row.thread_id for row in found.values() if row.thread_id}:
        found |= messages_by_id(tx, root_ids)  # Their reply counts may have changed.
    ordered = [found[message_id] for message_id in sorted(found)]
    for row, message in zip(ordered, describe_messages(tx, actor, ordered), strict=True):
        message["channel_id"] = channel_ids[row.channel_id]
        kind = "deleted" if row.deleted_at else "posted" if row.public_id in posted else "changed"
        yield {"kind": f"message.{kind}", "message": message}


@query
def _members_unless_public() -> ClauseElement:
    """A public channel gives one null, without its members being read."""
    of_closed = channel_members.c.channel_id == case((channels.c.kind != "public", channels.c.id))
    return (
        select(channel_members.c.user_id)
        .outerjoin_from(channels, channel_members, of_closed)
        .where(among(channels.c.id, "ids"))
    )


@query
def _visible() -> ClauseElement:
    return select(channels.c.id, channels.c.public_id).where(among(channels.c.id, "ids"), channel_visible())


@query
def _by_public_ids() -> ClauseElement:
    return message_rows().where(among(messages.c.public_id, "ids"))
