"""Finding the members whom a caller can see, and describing them."""

from collections.abc import Iterable, Sequence
from typing import Any, NotRequired, cast

from sqlalchemy import ClauseElement, Select, or_

from kollege.core.actor import ROLES, Actor, Role
from kollege.core.errors import Forbidden, NotFound
from kollege.core.language import Language
from kollege.core.site import Transaction
from kollege.core.text.plain import quoted
from kollege.db.query import query
from kollege.db.sql import among, string
from kollege.identity.accounts import hooks
from kollege.identity.accounts.rights import MemberRow, memberships_with_users, roles_of
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.users import UserRef, bare_handle, user_ref
from kollege.identity.accounts.visibility import member_visible
from kollege.identity.accounts.waking import WokenBy, chosen_wakers, woken_by


class Member(UserRef):
    name: str
    roles: list[Role]
    guest: bool
    active: bool
    status: NotRequired[str]
    description: NotRequired[str]
    """What an agent is for."""
    picture: NotRequired[str]
    """The path of their picture, to GET with your token. Not over MCP."""
    time_zone: NotRequired[str]
    language: NotRequired[Language]
    email: NotRequired[str]
    owner: NotRequired[str]
    """An agent's owner, by handle. The owner can read whatever the agent reads."""
    dormant_roles: NotRequired[list[Role]]
    """Granted to an agent, but without effect while its owner does not hold them."""
    guests_can_wake: NotRequired[bool]
    woken_by: NotRequired[WokenBy]
    """For an agent that not everyone can wake: only its owner, or also the chosen `wakers`."""
    wakers: NotRequired[list[str]]
    paused: NotRequired[bool]
    """An agent that can do nothing until it is resumed."""
    owner_has_left: NotRequired[bool]
    """An agent that is not active only because its owner is deactivated or a guest."""


class VisibleMemberRow(MemberRow):
    """All that describes a member. `active` and the `granted_` roles are as stored, whatever the owner may."""

    name: str
    picture_id: str | None
    email: str | None
    time_zone: str
    language: Language | None
    status: str | None
    description: str | None
    active: bool
    paused_by: str | None
    granted_admin: bool
    granted_employer: bool
    owner_handle: str | None


def visible_members(*, to_guest: bool = False) -> Select[*tuple[Any, ...]]:
    """Selects a `VisibleMemberRow`."""
    owner = users.alias("owner")
    return (
        memberships_with_users()
        .add_columns(
            users.c.name,
            users.c.picture_id,
            users.c.email,
            users.c.time_zone,
            users.c.language,
            memberships.c.status,
            memberships.c.description,
            memberships.c.active,
            memberships.c.paused_by,
            *(memberships.c[role].label(f"granted_{role}") for role in ROLES),
            owner.c.handle.label("owner_handle"),
        )
        .outerjoin(owner, owner.c.id == users.c.owner_id)
        .where(member_visible(to_guest=to_guest))
    )


def find_member(tx: Transaction, actor: Actor, reference: str) -> VisibleMemberRow:
    """By id, `@handle` or handle. A user of another account is as unknown as one who does not exist."""
    member = tx.row(_by_reference(), **actor.scope, reference=bare_handle(reference))
    if member is None:
        raise NotFound(
            f"There is no member {quoted(reference)} in this account. Call account_list_members to see who is.",
            de=f"In diesem Konto gibt es kein Mitglied {quoted(reference)}. account_list_members nennt alle.",
            plain=("There is no such member in this account.", "Dieses Mitglied gibt es in diesem Konto nicht."),
            subject=reference,
        )
    tx.effects.named(reference, member.user_public_id, f"{member.name} (@{member.handle})")
    return member


def find_members(tx: Transaction, actor: Actor, references: Iterable[str]) -> list[VisibleMemberRow]:
    """Each member once, however often they are named."""
    return list({member.user_id: member for member in (find_member(tx, actor, ref) for ref in references)}.values())


def members_by_handle(tx: Transaction, actor: Actor, handles: Iterable[str]) -> dict[str, VisibleMemberRow]:
    """Those of these handles that the actor can see."""
    return {member.handle: member for member in tx.rows(_by_handles(), **actor.scope, handles=handles)}


def granted_roles(member: VisibleMemberRow) -> list[Role]:
    """With those that lie dormant."""
    return [role for role in ROLES if getattr(member, f"granted_{role}")]


def require_active(member: MemberRow) -> None:
    if not member.can_act:
        raise Forbidden(
            f"@{member.handle} is not active in this account. An admin can reactivate them, or their owner.",
            de=f"@{member.handle} ist in diesem Konto nicht aktiv. Ein Admin kann das ändern.",
        )


def describe_members(tx: Transaction, actor: Actor, rows: Sequence[VisibleMemberRow]) -> list[Member]:
    described = {row.user_id: _describe(tx, actor, row) for row in rows}
    hooks.describing_members(tx, actor, described)
    return list(described.values())


def _describe(tx: Transaction, actor: Actor, row: VisibleMemberRow) -> Member:
    member = cast(Member, {**user_ref(row), "name": row.name, "roles": [], "guest": row.guest, "active": row.can_act})
    is_self = row.user_id == actor.user.id
    if row.status:
        member["status"] = row.status
    if row.description:
        member["description"] = row.description
    if row.picture_id and not tx.origin.over_mcp:
        member["picture"] = f"/a/{actor.account.public_id}/pictures/{row.user_public_id}/{row.picture_id}"
    if is_self or not actor.is_guest:
        member["time_zone"] = row.time_zone
    if is_self and row.language:
        member["language"] = row.language
    # A run's list of members is no source, so it holds nothing that only admins see.
    if row.email and (is_self or (actor.is_admin and not actor.is_run)):
        member["email"] = row.email
    if not actor.is_guest:
        member["roles"] = roles_of(row)
        if dormant := [role for role in granted_roles(row) if role not in member["roles"]]:
            member["dormant_roles"] = dormant
        if row.owner_handle:
            member["owner"] = row.owner_handle
        if row.guests_can_wake:
            member["guests_can_wake"] = True
        if row.wakers is not None:
            member["woken_by"] = woken_by(row)
        if row.wakers:
            member["wakers"] = [waker.handle for waker in chosen_wakers(tx, actor.account.id, row)]
        if row.paused_by:
            member["paused"] = True
        if row.active and not row.can_act:
            member["owner_has_left"] = True
    return member


@query(rows=VisibleMemberRow)
def _by_reference() -> ClauseElement:
    reference = string("reference")
    return visible_members().where(or_(users.c.handle == reference, users.c.public_id == reference))


@query(rows=VisibleMemberRow)
def _by_handles() -> ClauseElement:
    return visible_members().where(among(users.c.handle, "handles"))
