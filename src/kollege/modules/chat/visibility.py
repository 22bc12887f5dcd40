"""Who sees which channel. Reads, lists, search, the inbox, events and downloads all ask here.

Whoever loses a workspace loses their membership of its channels in the same transaction, so a membership
needs no second look at the workspace.
"""

from sqlalchemy import ColumnElement, Select, and_, exists, or_, select, union

from kollege.core.actor import ACCOUNT, VIEWER
from kollege.db.sql import Condition
from kollege.identity.accounts.tables import workspaces
from kollege.identity.accounts.visibility import UserId, for_actor, module_is_on, workspace_open_to
from kollege.modules.chat.tables import channel_members, channels, messages


def channel_open_to(user: UserId, is_guest: Condition) -> Condition:
    """For a row of `channels`, and a user who is an active member of its account."""
    member, workspace = channel_members.alias(), workspaces.alias()
    is_member = exists().where(member.c.channel_id == channels.c.id, member.c.user_id == user)
    in_workspace = exists().where(
        workspace.c.id == channels.c.workspace_id, workspace_open_to(user, is_guest, workspace)
    )
    return or_(
        and_(is_member.correlate_except(member), or_(~is_guest, channels.c.workspace_id.is_not(None))),
        and_(channels.c.kind == "public", ~is_guest, in_workspace.correlate_except(workspace)),
    )


def channel_visible() -> Condition:
    return and_(channels.c.account_id == ACCOUNT, for_actor(channel_open_to, channels.c.workspace_id))


def channel_visible_by_id(channel_id: ColumnElement[int]) -> Condition:
    return exists().where(channels.c.id == channel_id, channel_visible()).correlate_except(channels)


def may_be_visible(channel_id: ColumnElement[int]) -> Condition:
    """It holds for each visible channel, and spares the real predicate a walk through everyone else's DMs."""
    channel, member = channels.alias(), channel_members.alias()
    public = select(channel.c.id).where(channel.c.account_id == ACCOUNT, channel.c.kind == "public")
    return channel_id.in_(union(public, select(member.c.channel_id).where(member.c.user_id == VIEWER)))


def message_visible(message_id: ColumnElement[int]) -> Condition:
    message = messages.alias()
    found = exists().where(message.c.id == message_id, message.c.deleted_at.is_(None))
    return found.where(channels.c.id == message.c.channel_id, channel_visible()).correlate_except(message, channels)


def in_shared_channels(guest: UserId, only: UserId | None) -> list[Select[int]]:
    own, theirs, channel = channel_members.alias(), channel_members.alias(), channels.alias()
    found = select(theirs.c.user_id).where(
        own.c.user_id == guest,
        theirs.c.channel_id == own.c.channel_id,
        channel.c.id == own.c.channel_id,
        channel.c.workspace_id.is_not(None),
        channel.c.account_id == ACCOUNT,
        module_is_on("chat"),
    )
    if only is not None:
        found = found.where(theirs.c.user_id == only)
    return [found.correlate_except(own, theirs, channel)]
