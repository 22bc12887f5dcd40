"""Who sees which page. Reads, lists, links, search, the inbox, events and downloads all ask here.

A guest who loses a workspace loses its shares in the same transaction, so a share needs no second look at it.
"""

from functools import partial

from sqlalchemy import ColumnElement, FromClause, Select, and_, exists, or_, select, true

from kollege.core.actor import ACCOUNT
from kollege.db.sql import Condition, unindexed
from kollege.identity.accounts.common_places import is_internal_in_workspace
from kollege.identity.accounts.guests import Guests, guests_who, shows
from kollege.identity.accounts.visibility import UserId, for_actor, module_is_on
from kollege.modules.pages.tables import page_shares, pages


def page_open_to(user: UserId, is_guest: Condition, page: FromClause = pages) -> Condition:
    """For an active member of the page's account. A share is for that page alone, and rests while it is archived."""
    share = page_shares.alias()
    is_shared = exists().where(share.c.page_id == page.c.id, share.c.user_id == user).correlate_except(share)
    return or_(
        is_internal_in_workspace(page.c.workspace_id, user, is_guest),
        and_(is_guest, page.c.archived_at.is_(None), is_shared),
    )


def page_visible(page: FromClause = pages) -> Condition:
    is_open = for_actor(partial(page_open_to, page=page), page.c.workspace_id)
    return and_(unindexed(page.c.account_id) == ACCOUNT, ~page.c.deleted, is_open)


def page_visible_by_id(page_id: ColumnElement[int], *, or_archived: bool = True) -> Condition:
    page = pages.alias()
    found = exists().where(page.c.id == page_id, page_visible(page)).correlate_except(page)
    return found if or_archived else found.where(page.c.archived_at.is_(None))


def on_shared_pages(guest: UserId, only: UserId | None) -> list[Select[int]]:
    """Whoever made one, wrote last or shared it. Its other guests stay unknown."""
    share, page = page_shares.alias(), pages.alias()
    shared = (share.c.user_id == guest, page.c.id == share.c.page_id, page.c.account_id == ACCOUNT)
    return [
        select(user).where(*shared, page.c.archived_at.is_(None), module_is_on("pages")).correlate_except(share, page)
        for user in (share.c.shared_by, page.c.creator_id, page.c.editor_id)
    ]


def _guests() -> Guests:
    share = page_shares.alias().c
    return guests_who(
        lambda guest: and_(share.page_id == pages.c.id, share.user_id == guest, page_open_to(guest, true()))
    )


def guests_of_page(page_id: ColumnElement[int]) -> Guests:
    return _guests().where(pages.c.id == page_id)


SHOWINGS = (
    shows(pages, _guests, but="workspace_id parent_id"),
    shows(page_shares, lambda: guests_who(lambda guest: guest == page_shares.c.user_id)),
)
