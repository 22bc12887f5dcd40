"""As much of the tree of pages as a person has unfolded."""

from collections.abc import Sequence
from typing import Annotated

from sqlalchemy import ClauseElement, or_, select, tuple_
from typing_extensions import TypedDict

from kollege.core.actor import ACCOUNT, Actor
from kollege.core.calls.fields import few
from kollege.core.calls.operation import operation
from kollege.core.calls.paging import Page, PagedInput
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import among, integer, string
from kollege.modules.pages.reading.views import ListedPage, ListedRow, describe_listed, listed_rows
from kollege.modules.pages.tables import pages
from kollege.modules.pages.visibility import page_visible, page_visible_by_id

MAX_UNFOLDED = 1_000


class ListBranches(PagedInput):
    unfolded: Annotated[list[str], few(MAX_UNFOLDED)] | None = None
    """Ids of pages. Any that you cannot see is passed over."""


class Branch(ListedPage):
    has_subpages: bool


class Branches(TypedDict):
    pages: list[Branch]
    next_cursor: str | None


@operation("List Branches of Pages", module="pages", reach="browser", guests=True)
def page_list_branches(tx: Transaction, actor: Actor, args: ListBranches) -> Branches:
    """List the pages at the top, and those directly under the unfolded ones, by title."""
    part = Page(tx, args, "branches of pages", start=["", 0])
    (key, after), unfolded = part.position, args.unfolded or []
    statement = _in_order(is_guest=actor.is_guest)
    rows = tx.rows(statement, **actor.scope, unfolded=unfolded, key=key, after=after, limit=part.fetch)
    listed, cursor = part.close(rows, lambda rows: _describe(tx, actor, rows), lambda row: [row.title_key, row.id])
    return {"pages": listed, "next_cursor": cursor}


def _describe(tx: Transaction, actor: Actor, rows: Sequence[ListedRow]) -> list[Branch]:
    parents = set(tx.values(_with_subpages(), **actor.scope, ids=[row.id for row in rows]))
    described = zip(rows, describe_listed(tx, actor, rows), strict=True)
    return [{**page, "has_subpages": row.id in parents} for row, page in described]


@query(rows=ListedRow)
def _in_order(*, is_guest: bool) -> ClauseElement:
    page, parent = pages.c, pages.alias()
    # Only a guest can see a page without the one above it.
    is_at_top = ~page_visible_by_id(page.parent_id) if is_guest else page.parent_id.is_(None)
    unfolded = select(parent.c.id).where(among(parent.c.public_id, "unfolded"))
    return (
        listed_rows()
        .where(page.account_id == ACCOUNT, or_(is_at_top, page.parent_id.in_(unfolded)), page.archived_at.is_(None))
        .where(tuple_(page.title_key, page.id) > tuple_(string("key"), integer("after")))
        .order_by(page.title_key, page.id)
        .limit(integer("limit"))
    )


@query
def _with_subpages() -> ClauseElement:
    page = pages.c
    return select(page.parent_id).where(among(page.parent_id, "ids"), page.archived_at.is_(None), page_visible())
