"""Who sees which members and workspaces. Every lookup and list uses these predicates, before any LIMIT."""

from collections.abc import Callable, Collection
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    and_,
    case,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    true,
    union_all,
)

from kollege.core.actor import ACCOUNT, KEPT_TO, VIEWER, VIEWER_IS_GUEST, WAKER, WAKER_IS_GUEST
from kollege.db.sql import Condition, among_rows, contains, integer, integer_rows, when_given
from kollege.identity.accounts import hooks
from kollege.identity.accounts.tables import accounts, memberships, workspace_members, workspaces

UserId = ColumnElement[int]
# A rule about a user, and whether they are a guest.
OpenTo = Callable[[UserId, Condition], Condition]

# In place of an internal member who is listed nowhere. What is open to them is open to the whole team.
ANY_INTERNAL = 0


def for_actor(
    open_to: OpenTo, workspace_id: ColumnElement[int] | None = None, *, named: Condition | None = None
) -> Condition:
    """Apply a rule to the caller. In a run it must hold for the waker too, and in a narrowed read for all readers.

    Give `workspace_id` for what lies in a workspace: a read for one client's eyes keeps to that client's, and so
    does all of a run that is kept to a workspace. Where `named` holds, the readers are not asked.
    """
    return and_(
        open_to(VIEWER, VIEWER_IS_GUEST),
        or_(WAKER == VIEWER, open_to(WAKER, WAKER_IS_GUEST)),
        for_readers(open_to, workspace_id, named=named),
    )


def for_readers(
    open_to: OpenTo, workspace_id: ColumnElement[int] | None, *, named: Condition | None = None
) -> Condition:
    """The part of `for_actor` that only some runs have."""
    narrowed = when_given("internal_readers", lambda: _for_readers(open_to, workspace_id, named))
    if workspace_id is None:
        return narrowed
    return and_(when_given("kept_to", lambda: func.coalesce(workspace_id, 0) == KEPT_TO), narrowed)


def narrowing(internal_ids: Collection[int], guest_ids: Collection[int], workspace_id: int | None) -> dict[str, Any]:
    """What a scope gains in a narrowed read. The lists are JSON already, which spares each statement that work."""
    return {
        "internal_readers": to_json([[user_id] for user_id in internal_ids]).decode(),
        "first_internal_reader": min(internal_ids, default=0),
        "guest_readers": to_json([[user_id] for user_id in guest_ids]).decode(),
        "first_guest_reader": min(guest_ids, default=0),
        "only_workspace": workspace_id or 0,
        "named_workspaces": [],
    }


def _for_readers(open_to: OpenTo, workspace_id: ColumnElement[int] | None, named: Condition | None) -> Condition:
    """The first test that holds decides, so the cheap ones come first. It is flat, as SQLite parses only so deep."""

    def shuts_out(kind: str, is_guest: Condition) -> list[tuple[Condition, Condition]]:
        """The first reader alone rules out most of what is hidden, without a look at the list."""
        first, readers = integer(f"first_{kind}_reader"), integer_rows(f"{kind}_readers", "user_id")
        any_other = exists().select_from(readers).where(~open_to(readers.c.user_id, is_guest))
        return [
            (and_(first != 0, each), false())
            for each in (~open_to(first, is_guest), any_other.correlate_except(readers))
        ]

    only, tests = integer("only_workspace"), list[tuple[Condition, Condition]]()
    if named is not None:
        tests.append((named, true()))
    if workspace_id is not None:
        tests.append((and_(only != 0, func.coalesce(workspace_id, 0) != only), false()))
    open_to_team = (open_to(literal(ANY_INTERNAL), false()), true())
    return case(*tests, *shuts_out("guest", true()), open_to_team, *shuts_out("internal", false()), else_=true())


def member_visible(*, to_guest: bool = False) -> Condition:
    """For a row of `memberships`. A guest sees only those they share something with.

    `to_guest` is only for a viewer who is one. A list then starts from those few, and walks no account.
    """
    other = memberships.c.user_id

    def known_to(user: UserId, is_guest: Condition) -> Condition:
        if to_guest and user is VIEWER:
            return among_rows(other, union_all(select(VIEWER), *_known_by(VIEWER)))
        return or_(~is_guest, other == VIEWER, other == user, other.in_(union_all(*_known_by(user))))

    def is_in_the_workspace() -> Condition:
        workspace = workspaces.alias()
        found = exists().where(workspace.c.id == KEPT_TO, workspace_open_to(other, memberships.c.guest, workspace))
        return found.correlate_except(workspace)

    is_kept_to = when_given("kept_to", lambda: or_(other == VIEWER, is_in_the_workspace()))
    return and_(memberships.c.account_id == ACCOUNT, for_actor(known_to), is_kept_to)


def known_to_guest(guest: UserId, other: UserId) -> Condition:
    """For one pair at a time."""
    return other.in_(union_all(*_known_by(guest, other)))


def _known_by(guest: UserId, only: UserId | None = None) -> list[Select[int]]:
    return [each for of_feature in hooks.guest_shares_with(guest, only) for each in of_feature]


def module_is_on(module: str) -> Condition:
    account = accounts.alias()
    return exists().where(account.c.id == ACCOUNT, contains(account.c.modules, module))


def workspace_open_to(user: UserId, is_guest: Condition, workspace: FromClause = workspaces) -> Condition:
    listed = workspace_members.alias()
    is_listed = exists().where(listed.c.workspace_id == workspace.c.id, listed.c.user_id == user)
    return or_(and_(~workspace.c.restricted, ~is_guest), is_listed.correlate_except(listed))


def workspace_visible() -> Condition:
    return and_(workspaces.c.account_id == ACCOUNT, for_actor(workspace_open_to, workspaces.c.id))
