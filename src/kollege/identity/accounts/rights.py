"""What a membership is worth right now. An agent's depends on its owner's, so it is derived and never stored."""

from typing import Any

from sqlalchemy import ClauseElement, FromClause, Select, and_, exists, or_, select

from kollege.core.actor import ACCOUNT, ROLES, Account, Actor, Caller, Proof, Role, Token, User
from kollege.core.errors import Forbidden, NotFound
from kollege.core.modules import MODULES, Module
from kollege.core.site import Transaction
from kollege.core.text.plain import quoted
from kollege.db.query import query
from kollege.db.sql import Condition, among, integer, string
from kollege.identity.accounts.requirements import BY_OPERATOR, meets, unmet
from kollege.identity.accounts.tables import MembershipRow, Requirement, UserRow, accounts, memberships, users
from kollege.identity.accounts.users import UserRefRow, ref_columns


class MemberRow(UserRefRow):
    """A membership with its user. `can_act`, `admin` and `employer` are what holds now, not what was granted."""

    guest: bool
    guests_can_wake: bool
    wakers: str | None
    can_act: bool
    admin: bool
    employer: bool


class AccountMemberRow(MemberRow):
    account_id: int
    account_public_id: str
    account_name: str
    personal: bool
    modules: str
    sign_in_requirement: Requirement | None
    paused_by: str | None
    approval_rules: str | None


def can_act(membership: FromClause = memberships, user: FromClause = users) -> Condition:
    return and_(membership.c.active, _owner_allows(membership, user, None))


def holds(role: Role, membership: FromClause = memberships, user: FromClause = users) -> Condition:
    return and_(membership.c[role], _owner_allows(membership, user, role))


def _owner_allows(membership: FromClause, user: FromClause, role: Role | None) -> Condition:
    owner = memberships.alias()
    owner_may = exists().where(
        owner.c.account_id == membership.c.account_id,
        owner.c.user_id == user.c.owner_id,
        owner.c.active,
        ~owner.c.guest,
        *([owner.c[role]] if role else []),
    )
    return or_(user.c.owner_id.is_(None), owner_may.correlate_except(owner))


def memberships_with_users() -> Select[*tuple[Any, ...]]:
    """Selects a `MemberRow`."""
    return select(
        *ref_columns(),
        memberships.c.guest,
        memberships.c.guests_can_wake,
        memberships.c.wakers,
        can_act().label("can_act"),
        *(holds(role).label(role) for role in ROLES),
    ).join_from(memberships, users)


def roles_of(membership: MemberRow | MembershipRow) -> list[Role]:
    return [role for role in ROLES if getattr(membership, role)]


def roles_in(stored: str) -> list[Role]:
    """From a column that separates them by spaces."""
    return [role for name in stored.split() for role in ROLES if role == name]


def modules_in(stored: str) -> list[Module]:
    """From a column that separates them by spaces."""
    return [module for name in stored.split() for module in MODULES if module == name]


def membership_of(tx: Transaction, account_id: int, user_id: int) -> MemberRow | None:
    return tx.row(_membership(), account=account_id, user=user_id)


def get_membership(tx: Transaction, account_id: int, user_id: int) -> MemberRow:
    """Of someone who is known to have one. A membership is never deleted, only deactivated."""
    return tx.one(_membership(), account=account_id, user=user_id)


def memberships_of(tx: Transaction, account_id: int, user_ids: list[int]) -> list[MemberRow]:
    return tx.rows(_memberships(), account=account_id, ids=user_ids)


def own_caller(user: UserRow, proofs: frozenset[Proof] = BY_OPERATOR) -> Caller:
    """With all their rights, for what the server does on their behalf. No such token exists."""
    names, is_agent = (user.id, user.public_id, user.handle, user.name), user.owner_id is not None
    token = Token(0, "session", "", "full", None, None, read_only=True, waker_id=None, last_used_at=None, proofs=proofs)
    return Caller(User(*names, is_agent, user.owner_id, user.time_zone, user.language), token)


def enter(tx: Transaction, caller: Caller, account_id: str) -> Actor:
    """The caller as an actor in this account, if they may act there."""
    return enter_with(tx, caller, account_id, tx.row(in_account(), account=account_id, user=caller.user.id))


def memberships_in(tx: Transaction, account_id: str, user_ids: list[int]) -> dict[int, AccountMemberRow]:
    """By user, for `enter_with`."""
    return {row.user_id: row for row in tx.rows(_many_in_account(), account=account_id, ids=user_ids)}


def enter_with(tx: Transaction, caller: Caller, account_id: str, own: AccountMemberRow | None) -> Actor:
    if own is None:
        raise NotFound(
            f"You belong to no account {quoted(account_id)}. Call whoami for your accounts.",
            de=f"Du gehörst zu keinem Konto {quoted(account_id)}. whoami nennt deine Konten.",
            plain=("You are not in this account.", "Du gehörst nicht zu diesem Konto."),
        )
    if caller.token.account_id not in (None, own.account_id):
        raise Forbidden(
            "This token is limited to another account.",
            de="Dieses Token gilt nur für ein anderes Konto.",
            hint=("Call whoami to see which.", "whoami nennt es."),
        )
    waker = membership_of(tx, own.account_id, caller.token.waker_id) if caller.token.waker_id else own
    if not (own.can_act and waker and waker.can_act):
        raise Forbidden(
            "Your membership of this account is not active, or that of the person you act for. Ask an admin.",
            de="Deine Mitgliedschaft in diesem Konto ist nicht aktiv, oder die der Person, für die du handelst.",
        )
    if requirement := _unmet_in(own, caller):
        raise unmet(requirement, caller)
    if own.paused_by:
        raise Forbidden(
            "You are paused in this account. Stop, until your owner or an admin resumes you.",
            de="Du bist in diesem Konto pausiert. Warte, bis dein Besitzer oder ein Admin dich fortsetzt.",
        )
    kept_to = caller.token.kept_to
    return Actor(
        user=caller.user,
        token=caller.token,
        account=Account(own.account_id, account_id, own.account_name, own.personal, frozenset(own.modules.split())),
        roles=frozenset(_shared_roles(caller, own, waker)),
        is_guest=own.guest or waker.guest,
        scope=scope_of(own.account_id, own, waker) | ({"kept_to": kept_to} if kept_to else {}),
        approval_rules=own.approval_rules,
    )


def scope_of(account_id: int, viewer: MemberRow, waker: MemberRow) -> dict[str, Any]:
    """The parameters of the visibility predicates, from two memberships."""
    return {
        "account": account_id,
        "viewer": viewer.user_id,
        "viewer_is_guest": viewer.guest,
        "waker": waker.user_id,
        "waker_is_guest": waker.guest,
    }


def accounts_reached(tx: Transaction, caller: Caller) -> list[tuple[AccountMemberRow, list[Role]]]:
    """Where the caller can act with this token, and in which roles."""
    reached = []
    for own in tx.rows(_in_all_accounts(), user=caller.user.id):
        if caller.token.account_id in (None, own.account_id) and not _unmet_in(own, caller):
            waker = membership_of(tx, own.account_id, caller.token.waker_id) if caller.token.waker_id else own
            if own.can_act and waker and waker.can_act and not own.paused_by:
                reached.append((own, _shared_roles(caller, own, waker)))
    return reached


def _shared_roles(caller: Caller, own: MemberRow, waker: MemberRow) -> list[Role]:
    return [] if caller.token.kept_to else [role for role in ROLES if getattr(own, role) and getattr(waker, role)]


def locked_accounts(tx: Transaction, caller: Caller) -> dict[str, Requirement]:
    """By public id: where the caller could act after another kind of sign-in."""
    own = [row for row in tx.rows(_in_all_accounts(), user=caller.user.id) if row.can_act]
    return {row.account_public_id: requirement for row in own if (requirement := _unmet_in(row, caller))}


def require_open_accounts(tx: Transaction, caller: Caller, *, left_too: bool = False) -> None:
    """Before something that reaches into all of a person's accounts at once."""
    for own in tx.rows(_in_all_accounts(), user=caller.user.id):
        if (own.can_act or left_too) and (requirement := _unmet_in(own, caller)):
            raise unmet(requirement, caller)


def _unmet_in(own: AccountMemberRow, caller: Caller) -> Requirement | None:
    """An agent answers for its owner's sign-in even as a guest, since its owner is internal."""
    token = caller.token
    if meets(own.sign_in_requirement, token.proofs) or own.account_id in token.spared_in:
        return None
    return None if own.guest and not caller.user.is_agent else own.sign_in_requirement


def deactivated_in(tx: Transaction, person_id: int) -> list[str]:
    """The accounts' names."""
    return [own.account_name for own in tx.rows(_in_all_accounts(), user=person_id) if not own.can_act]


def _with_account() -> Select[*tuple[Any, ...]]:
    return (
        memberships_with_users()
        .add_columns(
            accounts.c.id.label("account_id"),
            accounts.c.public_id.label("account_public_id"),
            accounts.c.name.label("account_name"),
            accounts.c.personal,
            accounts.c.modules,
            accounts.c.sign_in_requirement,
            memberships.c.paused_by,
            memberships.c.approval_rules,
        )
        .join(accounts, accounts.c.id == memberships.c.account_id)
    )


@query(rows=AccountMemberRow)
def in_account() -> ClauseElement:
    return _with_account().where(memberships.c.user_id == integer("user"), accounts.c.public_id == string("account"))


@query(rows=AccountMemberRow)
def _many_in_account() -> ClauseElement:
    return _with_account().where(among(memberships.c.user_id, "ids"), accounts.c.public_id == string("account"))


@query(rows=AccountMemberRow)
def _in_all_accounts() -> ClauseElement:
    return _with_account().where(memberships.c.user_id == integer("user")).order_by(accounts.c.id)


@query(rows=MemberRow)
def _membership() -> ClauseElement:
    return memberships_with_users().where(memberships.c.account_id == ACCOUNT, memberships.c.user_id == integer("user"))


@query(rows=MemberRow)
def _memberships() -> ClauseElement:
    return memberships_with_users().where(memberships.c.account_id == ACCOUNT, among(memberships.c.user_id, "ids"))
