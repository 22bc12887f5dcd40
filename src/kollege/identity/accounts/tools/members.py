"""Listing members, managing them, and a user's own profile."""

from typing import Annotated, Any

from sqlalchemy import ClauseElement, Select, exists, or_
from typing_extensions import TypedDict

from kollege.core import events
from kollege.core.actor import Actor, Role
from kollege.core.calls.fields import MAY_BE_EMPTY, AccountInput, Name, TimeZone, at_most
from kollege.core.calls.list_changes import changed_list
from kollege.core.calls.operation import operation
from kollege.core.calls.paging import Page, PagedInput
from kollege.core.errors import Forbidden, Invalid
from kollege.core.language import Language
from kollege.core.site import Transaction
from kollege.core.sources import Narrowed
from kollege.core.text.plain import fold
from kollege.db.query import query
from kollege.db.sql import contains, integer, string
from kollege.identity.accounts import hooks
from kollege.identity.accounts.members import (
    Member,
    VisibleMemberRow,
    describe_members,
    find_member,
    granted_roles,
    visible_members,
)
from kollege.identity.accounts.memberships import update_membership
from kollege.identity.accounts.rights import MemberRow
from kollege.identity.accounts.tables import memberships, users, workspaces
from kollege.identity.accounts.users import bare_handle, rename_user
from kollege.identity.accounts.visibility import workspace_open_to
from kollege.identity.accounts.workspaces import find_workspace


class ListMembers(PagedInput):
    query: Annotated[str, at_most(200)] | None = None
    """Part of a name or handle."""
    workspace_id: str | None = None
    """Id or name."""


class Members(Narrowed):
    members: list[Member]
    next_cursor: str | None


@operation("List Members", guests=True, notes_sources=True)
def account_list_members(tx: Transaction, actor: Actor, args: ListMembers) -> Members:
    """List people and agents by handle."""
    workspace = find_workspace(tx, actor, args.workspace_id, to_manage=True) if args.workspace_id else None
    actor = tx.sources.narrowed_actor(actor)
    page = Page(tx, args, "members", start="")
    rows = tx.rows(
        _members_page(in_workspace=workspace is not None, to_guest=actor.scope["viewer_is_guest"]),
        **actor.scope,
        after=page.position,
        limit=page.fetch,
        part=fold(bare_handle(args.query or "")),
        workspace=workspace and workspace.id,
    )
    members, cursor = page.close(rows, lambda rows: describe_members(tx, actor, rows), lambda row: row.handle)
    return {"members": members, "next_cursor": cursor}


def members_named(*, in_workspace: bool, to_guest: bool) -> Select[*tuple[Any, ...]]:
    """Needs the folded `part` of a name or handle, and perhaps `workspace`."""
    part = string("part")
    is_named = or_(contains(users.c.handle, part), contains(users.c.folded_name, part))
    listing = visible_members(to_guest=to_guest).where(is_named)
    if in_workspace:
        is_open = workspace_open_to(memberships.c.user_id, memberships.c.guest)
        listing = listing.where(exists().where(workspaces.c.id == integer("workspace"), is_open))
    return listing


@query(rows=VisibleMemberRow)
def _members_page(*, in_workspace: bool, to_guest: bool) -> ClauseElement:
    listing = members_named(in_workspace=in_workspace, to_guest=to_guest).where(users.c.handle > string("after"))
    return listing.order_by(users.c.handle).limit(integer("limit"))


class UpdateMember(AccountInput):
    user_id: str
    """Id or handle."""
    roles: list[Role] | None = None
    """All the roles that they are to hold. An empty list makes a regular member."""
    add_roles: list[Role] | None = None
    """Grant these, and leave the others as they are."""
    remove_roles: list[Role] | None = None
    """Take these away."""
    guest: bool | None = None
    """A guest loses their roles, DMs and groups, and keeps only the channels that they were added to."""
    active: bool | None = None
    """False shuts them and their agents out at once. Nothing is deleted."""
    reassign_to: str | None = None
    """With active false or guest true: who gets their and their agents' open tasks. Without it, and where that
    user is not in the workspace, the tasks are unassigned."""


class UserResult(TypedDict):
    user: Member


@operation("Update Member", profile="full", role="admin", writes=True, destructive=True, slow=True)
def account_update_member(tx: Transaction, actor: Actor, args: UpdateMember) -> UserResult:
    """Change a member's roles, make them a guest or internal, or deactivate them. What you leave out stays.
    The last active human admin cannot be removed or demoted. For admins."""
    member = find_member(tx, actor, args.user_id)
    if args.reassign_to is not None:
        hooks.handing_work_over(tx, actor, member.user_id, _successor(tx, actor, member, args, args.reassign_to))
    kept = [] if args.guest else granted_roles(member)
    roles = changed_list("roles", kept, args.roles, args.add_roles, args.remove_roles)
    update_membership(tx, actor.account.id, member.user_id, roles=roles, guest=args.guest, active=args.active)
    return user_result(tx, actor, member.user_public_id)


def _successor(tx: Transaction, actor: Actor, leaver: MemberRow, args: UpdateMember, reference: str) -> MemberRow:
    successor = find_member(tx, actor, reference)
    if args.active is not False and not args.guest:
        raise Invalid(
            "reassign_to",
            "goes only with active false or guest true.",
            de="gilt nur zusammen mit active false oder guest true.",
            plain=("is only for someone who leaves or becomes a guest.", "gilt nur, wenn jemand geht oder Gast wird."),
        )
    if successor.guest or not successor.can_act or leaver.user_id in (successor.user_id, successor.owner_id):
        raise Invalid(
            "reassign_to",
            "must be an active internal member, and neither the one who leaves nor one of their agents.",
            de="muss ein aktives internes Mitglied sein, und weder die gehende Person noch einer ihrer Agenten.",
        )
    return successor


class UpdateUser(AccountInput):
    name: Name | None = None
    """Display name."""
    time_zone: TimeZone | None = None
    """Such as Europe/Berlin."""
    language: Language | None = None
    """For errors and notices."""
    status: Annotated[Annotated[str, at_most(140)] | None, MAY_BE_EMPTY] = None
    """Empty clears it."""
    picture_file_id: str | None = None
    """`none` removes it."""


@operation("Update My Profile", guests=True, writes=True)
def user_update(tx: Transaction, actor: Actor, args: UpdateUser) -> UserResult:
    """Change your own profile."""
    actor.require_whole_account()
    if actor.acts_for != actor.user.id:
        raise Forbidden(
            "A run cannot change its agent's profile. Use the agent's own token.",
            de="Ein Lauf kann das Profil seines Agenten nicht ändern. Nimm dafür das Token des Agenten.",
        )
    if args.name and args.name != actor.user.name:
        rename_user(tx, actor.user.id, args.name)
    if args.picture_file_id is not None:
        hooks.picture_chosen(tx, actor, actor.user.id, args.picture_file_id)
    if settings := args.model_dump(include={"time_zone", "language"}, exclude_none=True):
        tx.update(users, {"id": actor.user.id}, **settings)
    if args.status is not None:
        own = {"account_id": actor.account.id, "user_id": actor.user.id}
        tx.revise(memberships, own, status=" ".join(args.status.split()) or None)
    events.record(tx, actor.account.id, "member.changed", actor.user.public_id, user_id=actor.user.id)
    return user_result(tx, actor, actor.user.public_id)


def user_result(tx: Transaction, actor: Actor, user_id: str) -> UserResult:
    return {"user": describe_members(tx, actor, [find_member(tx, actor, user_id)])[0]}
