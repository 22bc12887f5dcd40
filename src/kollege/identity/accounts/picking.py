"""The members that a picker or a completion offers."""

from sqlalchemy import ClauseElement, and_, case, literal, or_

from kollege.core.actor import Actor
from kollege.core.calls.operation import operation
from kollege.core.calls.paging import Page
from kollege.core.site import Transaction
from kollege.core.text.plain import fold
from kollege.db.query import query
from kollege.db.sql import boolean, contains, integer, string
from kollege.identity.accounts.members import VisibleMemberRow, describe_members
from kollege.identity.accounts.rights import can_act
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.tools.members import ListMembers, Members, members_named
from kollege.identity.accounts.users import bare_handle
from kollege.identity.accounts.workspaces import find_workspace


class FindMembers(ListMembers):
    guest: bool | None = None
    """True finds only guests, and false none. By default both."""
    or_inactive: bool = False
    """Also those who were deactivated."""


class _RankedMemberRow(VisibleMemberRow):
    rank: int


@operation("Find Members", reach="api", guests=True, notes_sources=True)
def account_find_members(tx: Transaction, actor: Actor, args: FindMembers) -> Members:
    """Find active members. The exact handle comes first, then handles and names that begin with the query."""
    workspace = find_workspace(tx, actor, args.workspace_id, to_manage=True) if args.workspace_id else None
    actor = tx.sources.narrowed_actor(actor)
    page = Page(tx, args, "found members", start=[0, ""])
    rank, handle = page.position
    rows = tx.rows(
        _best_first(in_workspace=workspace is not None, to_guest=actor.scope["viewer_is_guest"]),
        **actor.scope,
        part=fold(bare_handle(args.query or "")),
        workspace=workspace and workspace.id,
        either=args.guest is None,
        only_guests=bool(args.guest),
        or_inactive=args.or_inactive,
        after_rank=rank,
        after=handle,
        limit=page.fetch,
    )
    members, cursor = page.close(
        rows, lambda rows: describe_members(tx, actor, rows), lambda row: [row.rank, row.handle]
    )
    return {"members": members, "next_cursor": cursor}


@query(rows=_RankedMemberRow)
def _best_first(*, in_workspace: bool, to_guest: bool) -> ClauseElement:
    handle, word_start = users.c.handle, literal(" ") + string("part")
    rank = case(
        (handle == string("part"), 0),
        (contains(literal(" ") + handle, word_start), 1),
        (contains(literal(" ") + users.c.folded_name, word_start), 2),
        else_=3,
    ).label("rank")
    return (
        members_named(in_workspace=in_workspace, to_guest=to_guest)
        .add_columns(rank)
        .where(
            or_(boolean("either"), memberships.c.guest == boolean("only_guests")),
            or_(boolean("or_inactive"), can_act()),
            or_(rank > integer("after_rank"), and_(rank == integer("after_rank"), handle > string("after"))),
        )
        .order_by(rank, handle)
        .limit(integer("limit"))
    )
