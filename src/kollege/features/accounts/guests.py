"""Which guests get to see a change, for `Effects.shown_to`."""

from sqlalchemy import ClauseElement, Select, exists, false, or_, select, true

from kollege.core.actor import ACCOUNT, VIEWER, Actor
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer
from kollege.features.accounts import hooks
from kollege.features.accounts.tables import memberships, workspace_members


def active_guests() -> Select[int]:
    member = memberships.c
    return select(member.user_id).where(member.account_id == ACCOUNT, member.guest == true(), member.active)


def other_guests() -> Select[int]:
    """The account's active guests, apart from the viewer."""
    return active_guests().where(memberships.c.user_id != VIEWER)


def all_guests(tx: Transaction, actor: Actor) -> list[int]:
    return tx.values(_all(), **actor.scope)


def guests_who_know(tx: Transaction, actor: Actor) -> list[int]:
    """Those who see the actor's name and status."""
    return tx.values(_knowing(), **actor.scope)


def guests_in_workspace(tx: Transaction, actor: Actor, workspace_id: int) -> list[int]:
    return tx.values(_listed(), **actor.scope, workspace=workspace_id)


@query
def _all() -> ClauseElement:
    return other_guests()


@query
def _knowing() -> ClauseElement:
    return other_guests().where(or_(false(), *hooks.guest_shares_with(memberships.c.user_id, VIEWER)))


@query
def _listed() -> ClauseElement:
    listed = workspace_members.c
    return other_guests().where(
        exists().where(listed.workspace_id == integer("workspace"), listed.user_id == memberships.c.user_id)
    )
