"""Who belongs to an account's team. It checks nobody's permission."""

from sqlalchemy import ClauseElement, select

from kollege.core.actor import ACCOUNT
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer, unindexed
from kollege.identity.accounts.tables import memberships, users

# Going through a larger team takes long enough to hold up writes.
SMALL_TEAM = 50


def is_big_team(tx: Transaction, account_id: int) -> bool:
    return tx.value(_member_after(), account=account_id, count=SMALL_TEAM) is not None


def people_of(tx: Transaction, account_id: int) -> dict[int, str]:
    """The handles of the active, internal people, by user."""
    return dict(tx.rows(_people(False), account=account_id))


def employers_of(tx: Transaction, account_id: int) -> dict[int, str]:
    """The handles of the active people with that role, by user."""
    return dict(tx.rows(_people(True), account=account_id))


def member_ids(tx: Transaction, account_id: int) -> list[int]:
    """Former members too."""
    return tx.values(_members(), account=account_id)


@query
def _members() -> ClauseElement:
    return select(memberships.c.user_id).where(memberships.c.account_id == ACCOUNT)


@query
def _member_after() -> ClauseElement:
    member = memberships.c
    return select(member.user_id).where(member.account_id == ACCOUNT, ~member.guest).offset(integer("count")).limit(1)


@query
def _people(employers: bool) -> ClauseElement:
    member = memberships.c
    return (
        select(users.c.id, users.c.handle)
        .join_from(memberships, users)
        .where(member.account_id == ACCOUNT, member.active, unindexed(users.c.owner_id).is_(None))
        .where(member.employer if employers else ~member.guest)
        .order_by(users.c.handle)
    )
