"""Pending requests in the inboxes of those who decide them."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ClauseElement, ColumnElement, exists, select
from typing_extensions import TypedDict

from kollege.core import events
from kollege.core.actor import ACCOUNT, VIEWER, Actor, Role
from kollege.core.language import pick
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import Condition, among
from kollege.identity.accounts.tables import memberships
from kollege.modules.time_clock.records.requests import (
    TimeRequest,
    UserRequestRow,
    deciders,
    describe_requests,
    is_pending,
    request_rows,
)
from kollege.modules.time_clock.tables import time_requests
from kollege.modules.time_clock.team import employers_of
from kollege.services.inbox.items import add_item
from kollege.services.inbox.sources import InboxSource, ItemContext, Summary
from kollege.services.inbox.tables import InboxItemRow, inbox_items


class RequestFields(TypedDict):
    time_request: TimeRequest
    """Decide it with time_decide_request."""


def hand_out(tx: Transaction, account_id: int, requesters: Mapping[int, int]) -> None:
    """Put requests into the inbox of each decider who has not had them yet. `requesters` are by request."""
    employers = employers_of(tx, account_id)
    handed = set(tx.rows(_handed_out(), ids=list(requesters)))
    with events.in_bulk(tx, account_id):
        for request_id, requester_id in requesters.items():
            for user_id in deciders(employers, requester_id):
                if (request_id, user_id) not in handed:
                    add_item(
                        tx,
                        account_id,
                        user_id,
                        "time_request",
                        source=REQUESTS,
                        source_id=request_id,
                        conversation=f"time:{requester_id}/0",
                        sender_id=requester_id,
                        waker_id=requester_id,
                        to_person=True,
                    )


def hand_out_pending(tx: Transaction, account_id: int) -> None:
    if pending := tx.rows(_pending(), account=account_id):
        hand_out(tx, account_id, dict(pending))


def hand_out_to_new_employer(tx: Transaction, account_id: int, user_id: int, role: Role) -> None:
    if role == "employer":
        hand_out_pending(tx, account_id)


def viewer_is_employer(request_id: ColumnElement[int]) -> Condition:
    """Only people get these items, and a person's role does not depend on anyone else's."""
    own = memberships.alias()
    return exists().where(own.c.account_id == ACCOUNT, own.c.user_id == VIEWER, own.c.employer).correlate_except(own)


def _describe_items(tx: Transaction, actor: Actor, items: Sequence[InboxItemRow]) -> list[RequestFields]:
    found = tx.rows(_by_ids(), **actor.scope, ids=[item.source_id for item in items])
    rows: dict[int | None, UserRequestRow] = {row.id: row for row in found}
    return [{"time_request": each} for each in describe_requests(tx, actor, [rows[item.source_id] for item in items])]


def _summarize(item: RequestFields, context: ItemContext) -> Summary:
    """It names no reason for an absence. The only employer decides their own requests."""
    if context.is_own:
        en, de = "Your request waits for your decision", "Dein Antrag wartet auf deine Entscheidung"
    elif item["time_request"]["type"] == "correction":
        en, de = "requests a correction", "beantragt eine Korrektur"
    else:
        en, de = "requests an absence", "beantragt eine Abwesenheit"
    return Summary(pick(context.language, en, de=de), page="time/requests", stands_alone=context.is_own)


REQUESTS = InboxSource("time_request", "time_clock", viewer_is_employer, _describe_items, _summarize)


@query(rows=UserRequestRow)
def _by_ids() -> ClauseElement:
    return request_rows().where(among(time_requests.c.id, "ids"))


@query
def _pending() -> ClauseElement:
    return select(time_requests.c.id, time_requests.c.user_id).where(is_pending())


@query
def _handed_out() -> ClauseElement:
    items = inbox_items.c
    return select(items.source_id, items.user_id).where(items.source == REQUESTS.name, among(items.source_id, "ids"))
