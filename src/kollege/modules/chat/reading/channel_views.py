"""Channels as results show them."""

from collections.abc import Collection, Sequence
from typing import Any, NotRequired

from sqlalchemy import ClauseElement, ColumnElement, func, null, or_, select, union_all
from typing_extensions import TypedDict

from kollege.core.actor import ACCOUNT, VIEWER, Actor
from kollege.core.calls.fields import Timestamp
from kollege.core.clock import rfc3339
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import Condition, among, part_before, unindexed
from kollege.identity.accounts.guests import active_guests
from kollege.identity.accounts.rights import can_act
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.users import UserRef, UserRefRow, ref_columns, user_ref
from kollege.modules.chat.channels import ViewedChannelRow, channel_rows, place_of
from kollege.modules.chat.messages import is_after
from kollege.modules.chat.places import CHANNEL
from kollege.modules.chat.tables import ChannelRow, Kind, Notify, channel_members, channels, messages
from kollege.services.inbox.tables import inbox_items

UNREAD_CAP = 100
UNREAD_SCANNED = 300
ITEMS_SCANNED = 1_000


class AgentOwner(TypedDict):
    agent: str
    owner: NotRequired[str]


class Channel(TypedDict):
    id: str
    workspace_id: str | None
    name: str
    """Opaque for a DM or group: show `partner` or `members`."""
    channel_type: Kind
    description: str | None
    """Null in a run's lists."""
    is_archived: bool
    last_message_at: Timestamp | None
    is_member: bool
    unread_count: int
    """Top-level messages by others, counted up to 100."""
    inbox_count: NotRequired[int]
    """Your open inbox items from here, such as mentions."""
    counts_capped: NotRequired[bool]
    """Counting stopped, so the two counts are only minimums."""
    notify: NotRequired[Notify]
    starred: NotRequired[bool]
    """By you."""
    partner: NotRequired[UserRef]
    members: NotRequired[list[UserRef]]
    """The others in a group."""
    read_only: NotRequired[bool]
    """A DM whose partner is no longer an active internal member."""
    has_guests: NotRequired[bool]
    has_webhooks: NotRequired[bool]
    """Other programs post in it."""
    read_by_owners: NotRequired[list[AgentOwner]]
    """Agents in this DM, group or private channel. Their owners can read it too."""


class ChannelLabel(TypedDict):
    channel_id: str
    name: NotRequired[str]
    workspace_id: NotRequired[str]
    partner: NotRequired[UserRef]
    members: NotRequired[list[UserRef]]


class ChannelResult(TypedDict):
    channel: Channel


class UnreadCountRow(Row):
    """What `unread_among` selects."""

    unread_count: int
    # There are messages before those that were looked at.
    has_unscanned: bool


class CountedChannelRow(ChannelRow, UnreadCountRow):
    """Without the viewer's read pointer, so that all who are shown the same have the same row."""

    workspace_public_id: str | None
    notify: Notify | None
    starred: bool | None


class NotableMemberRow(UserRefRow):
    channel_id: int
    owner_handle: str | None
    guest: bool
    can_act: bool


def contract_fields(channel: ViewedChannelRow | CountedChannelRow) -> Any:
    """What every `channel` result has."""
    return {
        "id": channel.public_id,
        "workspace_id": channel.workspace_public_id,
        "name": channel.name,
        "channel_type": channel.kind,
        "description": channel.description,
        "is_archived": channel.archived,
        "last_message_at": channel.last_message_at and rfc3339(channel.last_message_at),
        "is_member": channel.notify is not None,
    }


def describe_channels(
    tx: Transaction, actor: Actor, channel_ids: Sequence[int], *, is_list: bool = True
) -> list[Channel]:
    """In the order given. The caller has checked that the actor may see them."""
    rows = {row.id: row for row in tx.rows(_with_counts(), **actor.scope, ids=channel_ids)}
    described: dict[int, Channel] = {}
    for row in (rows[channel_id] for channel_id in channel_ids):
        channel = described[row.id] = contract_fields(row) | unread_fields(row)
        if actor.is_run and is_list:  # Or every channel in it would become a source.
            channel["description"] = None
        elif row.description:
            tx.sources.note(CHANNEL(row.id))
        if row.notify:
            channel["notify"] = row.notify
        if row.starred:
            channel["starred"] = True
        if row.has_webhooks:
            channel["has_webhooks"] = True
    if shared := [row.id for row in rows.values() if row.workspace_id]:
        for channel_id in tx.values(_with_guests(), account=actor.account.id, ids=shared):
            described[channel_id]["has_guests"] = True
    places = {place_of(channel_id): channel for channel_id, channel in described.items()}
    for place, count in () if actor.is_run else tx.rows(_open_items(), **actor.scope, places=places):
        if place:
            places[place]["inbox_count"] = count
        else:
            for channel in described.values():
                channel["counts_capped"] = True
    closed = [row.id for row in rows.values() if row.kind != "public"]
    for member in tx.rows(_notable_members(), **actor.scope, ids=closed) if closed else ():
        _add_member(actor, described[member.channel_id], member)
    return list(described.values())


def channel_result(tx: Transaction, actor: Actor, channel_id: int) -> ChannelResult:
    return {"channel": describe_channels(tx, actor, [channel_id], is_list=False)[0]}


def label_channels(tx: Transaction, actor: Actor, channel_ids: Collection[int]) -> dict[int, ChannelLabel]:
    """No more than it takes to say where a message is. The caller has checked that the actor may see them."""
    rows = tx.rows(_by_ids(), **actor.scope, ids=channel_ids)
    labels: dict[int, ChannelLabel] = {row.id: {"channel_id": row.public_id} for row in rows}
    for row in rows:
        if row.workspace_public_id:
            labels[row.id].update({"name": row.name, "workspace_id": row.workspace_public_id})
    private = {row.id: row.kind for row in rows if not row.workspace_id}
    for member in tx.rows(_notable_members(), **actor.scope, ids=private) if private else ():
        if member.user_id != actor.user.id:
            _add_other(labels[member.channel_id], private[member.channel_id], member)
    return labels


def unread_among(*conditions: Condition) -> list[ColumnElement[Any]]:
    """The columns for `unread_fields`. They count others' messages without ever reading a long history."""
    newest = select(messages.c.user_id, messages.c.deleted_at).where(*conditions).order_by(messages.c.id.desc())
    scanned = newest.limit(UNREAD_SCANNED).correlate_except(messages).subquery()
    unread = select(scanned.c.user_id).where(scanned.c.user_id != VIEWER, scanned.c.deleted_at.is_(None))
    count = select(func.count()).select_from(unread.limit(UNREAD_CAP + 1).subquery())
    unscanned = newest.with_only_columns(messages.c.id).offset(UNREAD_SCANNED).limit(1).correlate_except(messages)
    return [
        count.scalar_subquery().label("unread_count"),
        unscanned.scalar_subquery().is_not(None).label("has_unscanned"),
    ]


def unread_fields(row: UnreadCountRow) -> Any:
    if row.unread_count > UNREAD_CAP or row.has_unscanned:
        return {"unread_count": min(row.unread_count, UNREAD_CAP), "counts_capped": True}
    return {"unread_count": row.unread_count}


def is_listed() -> Condition:
    """For a row of `channels`. An archived DM or group stays for whoever has yet to read it."""
    own, post = channel_members.alias(), messages.alias()
    unread = select(post.c.id).where(
        own.c.channel_id == channels.c.id,
        own.c.user_id == VIEWER,
        is_after(post, channels.c.id, own.c.read_up_to),
        post.c.user_id != VIEWER,
        post.c.deleted_at.is_(None),
    )
    # The offset keeps PostgreSQL from working this out for all channels at once.
    has_unread = unread.correlate(channels).offset(0).exists()
    return ~channels.c.archived | (channels.c.workspace_id.is_(None) & has_unread)


def _add_member(actor: Actor, channel: Channel, member: NotableMemberRow) -> None:
    if member.owner_handle:
        agent: AgentOwner = {"agent": member.handle}
        if not actor.is_guest:  # A guest may share nothing with the owner.
            agent["owner"] = member.owner_handle
        channel.setdefault("read_by_owners", []).append(agent)
    if member.user_id == actor.user.id:
        return
    _add_other(channel, channel["channel_type"], member)
    if channel["channel_type"] == "direct" and (member.guest or not member.can_act):
        channel["read_only"] = True


def _add_other(channel: Channel | ChannelLabel, kind: Kind, member: NotableMemberRow) -> None:
    if kind == "direct":
        channel["partner"] = user_ref(member)
    elif kind == "group":
        channel.setdefault("members", []).append(user_ref(member))


@query(rows=ViewedChannelRow)
def _by_ids() -> ClauseElement:
    return channel_rows().where(among(channels.c.id, "ids"))


@query(rows=CountedChannelRow)
def _with_counts() -> ClauseElement:
    viewed = channel_rows().where(among(channels.c.id, "ids"))
    shown = (column for column in viewed.selected_columns if column.key != "read_up_to")
    unread = unread_among(is_after(messages, channels.c.id, channel_members.c.read_up_to))
    return viewed.with_only_columns(*shown, *unread)


@query
def _with_guests() -> ClauseElement:
    """From the account's guests, who are few and in few channels."""
    member = channel_members.c
    return (
        select(member.channel_id)
        .where(member.user_id.in_(active_guests()), among(unindexed(member.channel_id), "ids"))
        .distinct()
    )


@query
def _open_items() -> ClauseElement:
    """How many are in each of the `places`, and a row without a place if counting has stopped.

    A conversation starts with its channel's id, so no message has to be read.
    """
    item = inbox_items.c
    own = select(part_before(item.conversation, "/").label("place")).order_by(item.id.desc())
    own = own.where(item.user_id == VIEWER, item.account_id == ACCOUNT, item.acked_at.is_(None))
    own = own.where(unindexed(item.source) == "message")
    place, beyond = own.limit(ITEMS_SCANNED + 1).subquery().c.place, own.offset(ITEMS_SCANNED).limit(1).subquery()
    counts = select(place, func.count()).where(among(place, "places")).group_by(place)
    return union_all(counts, select(null(), null()).select_from(beyond))


@query(rows=NotableMemberRow)
def _notable_members() -> ClauseElement:
    """Everyone in a DM or group, and the agents in a private channel."""
    owner = users.alias("owner")
    return (
        select(channel_members.c.channel_id, *ref_columns(), owner.c.handle.label("owner_handle"))
        .add_columns(memberships.c.guest, can_act().label("can_act"))
        .join_from(channel_members, channels)
        .join(users, users.c.id == channel_members.c.user_id)
        .join(memberships, (memberships.c.user_id == users.c.id) & (memberships.c.account_id == ACCOUNT))
        .outerjoin(owner, owner.c.id == users.c.owner_id)
        .where(among(channel_members.c.channel_id, "ids"))
        .where(or_(channels.c.workspace_id.is_(None), users.c.owner_id.is_not(None)))
        .order_by(users.c.handle)
    )
