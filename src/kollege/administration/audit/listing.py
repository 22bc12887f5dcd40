"""Which rows of the event log and the journal someone may see. What is not allowed here stays private."""

import heapq
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    BigInteger,
    ClauseElement,
    ColumnElement,
    Select,
    Text,
    and_,
    case,
    cast,
    exists,
    literal,
    null,
    or_,
    select,
    text,
)

from kollege.administration.audit.rules import is_disclosed, is_everyday, is_hidden, is_listed
from kollege.administration.audit.tables import IS_INDEXED, IS_INDEXED_BY_TOOL, audit_entries, retired_tokens
from kollege.core.actor import ACCOUNT, VIEWER, Actor
from kollege.core.calls.operation import all_operations
from kollege.core.calls.paging import NEWEST
from kollege.core.clock import DAY
from kollege.core.events import events, number_at
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import Condition, among, boolean, integer, string
from kollege.identity.accounts.tables import users
from kollege.identity.tokens.tables import tokens

# The index by which events are found. Without a filter, the newest ones soon fill a page.
Way = Literal["newest", "by_tool", "by_actor", "changes"]


@dataclass(frozen=True)
class Filter:
    user_id: int | None
    tool: str | None
    after: int
    before: int
    refused: bool


class LogRow(Row):
    """An event or a row of the journal. Each leaves null what only the other has."""

    origin: int
    position: int
    at: int
    tool: str
    actor_id: int | None
    token_id: int | None
    kind: str | None
    subject: str | None
    container_id: int | None
    # These three are null unless the event is disclosed.
    changed_user_id: int | None
    change: str | None
    changes: str | None
    error: str | None
    last_at: int | None
    calls: int


def rows_for(tx: Transaction, actor: Actor, chosen: Filter, position: list[int], limit: int) -> list[LogRow]:
    """Newest first, from both tables. `position` holds where each goes on, and a row's `origin` is its index there."""
    operations = all_operations().values()
    hidden = [op.name for op in operations if is_hidden(actor, op)]
    everyday = [op.name for op in operations if is_everyday(op)]
    parameters = {
        **actor.scope,
        "is_admin": actor.is_admin,
        "hidden": hidden,
        "everyday": everyday,
        "user": chosen.user_id or 0,
        "tool": chosen.tool or "",
        "after": chosen.after,
        "before": chosen.before,
        "refused": chosen.refused,
        "limit": limit,
    }
    changes = [] if chosen.refused else _events_for(tx, actor, chosen, position[0], parameters)
    calls = tx.rows(_entries(), **parameters, position=position[1])
    return list(heapq.merge(changes, calls, key=lambda row: -row.at))[:limit]


def _events_for(
    tx: Transaction, actor: Actor, chosen: Filter, position: int, parameters: dict[str, Any]
) -> list[LogRow]:
    # With a day to spare, since clocks can be set back.
    lowest = number_at(tx, actor.account.id, chosen.after - DAY) if chosen.after else 0
    if chosen.before < NEWEST:
        position = min(position, number_at(tx, actor.account.id, chosen.before + DAY))
    ways: list[tuple[Way, int | None]] = [("newest", None)]
    if chosen.user_id or not actor.is_admin:
        actor_ids = [chosen.user_id] if chosen.user_id else tx.values(_own_agents(), **actor.scope)
        ways = [*(("by_actor", actor_id) for actor_id in actor_ids), ("changes", None)]
    elif chosen.tool:
        ways = [("by_tool", None)]
    found: dict[int, LogRow] = {}
    for way, actor_id in ways:
        rows = tx.rows(_events(way), **parameters, lowest=lowest, position=position, actor=actor_id)
        found |= {row.position: row for row in rows}
        if len(found) >= parameters["limit"]:  # The page is full, so the other ways need not go further back.
            lowest = sorted(found)[-parameters["limit"]]
    return [found[number] for number in sorted(found, reverse=True)]


def _own_agent_ids() -> Select[int]:
    return select(users.c.id).where(users.c.owner_id == VIEWER)


@query
def _own_agents() -> ClauseElement:
    return _own_agent_ids()


def _is_own_agent(user_id: ColumnElement[int]) -> Condition:
    return user_id.in_(_own_agent_ids())


def _allowed(about: list[ColumnElement[int]], tool: ColumnElement[str], at: ColumnElement[int]) -> Condition:
    return and_(
        or_(boolean("is_admin"), *map(_is_own_agent, about)),
        ~among(tool, "hidden"),
        or_(integer("user") == 0, *(user_id == integer("user") for user_id in about)),
        or_(string("tool") == "", tool == string("tool")),
        at >= integer("after"),
        at < integer("before"),
    )


def _nothing(kind: Any, name: str) -> ColumnElement[Any]:
    return cast(null(), kind).label(name)


@query(rows=LogRow)
def _events(way: Way) -> ClauseElement:
    event = events.c
    everyday = among(event.tool, "everyday")
    # An everyday tool's side effects could tell of a private channel, as a guest's joining its workspace does.
    known = (tokens.c, retired_tokens.c)
    is_lasting = or_(*(exists().where(token.public_id == event.subject, token.kind != "run") for token in known))
    of_a_run = and_(event.kind.in_(("token.created", "token.revoked")), ~is_lasting)
    disclosed = and_(~everyday, is_disclosed(), ~of_a_run)
    in_browser = or_(*(exists().where(token.id == event.token_id, token.kind == "session") for token in known))
    # When a person writes and reads in the web app is their working day.
    is_call = and_(event.opens_call, event.actor_id.is_not(None), is_listed(), ~and_(everyday, in_browser))
    changed_user = case((disclosed, event.user_id))
    indexed: dict[Way, Condition] = {
        "newest": or_(event.opens_call, ~everyday),
        "by_tool": and_(text(f"({IS_INDEXED_BY_TOOL})"), event.tool == string("tool")),
        "by_actor": and_(event.opens_call, event.actor_id == integer("actor")),
        "changes": IS_INDEXED,
    }
    return (
        select(
            literal(0).label("origin"),
            event.number.label("position"),
            *event["at", "tool", "actor_id", "token_id", "kind", "subject", "container_id"],
            changed_user.label("changed_user_id"),
            case((disclosed, event.kind)).label("change"),
            case((disclosed, event.changes)).label("changes"),
            _nothing(Text, "error"),
            _nothing(BigInteger, "last_at"),
            literal(1).label("calls"),
        )
        .where(event.account_id == ACCOUNT, event.number >= integer("lowest"), event.number < integer("position"))
        # The first test is cheap, and rules out most before it is asked whether they are disclosed.
        .where(indexed[way], _allowed([event.actor_id, event.user_id], event.tool, event.at))
        .where(or_(is_call, disclosed), _allowed([event.actor_id, changed_user], event.tool, event.at))
        .order_by(event.number.desc())
        .limit(integer("limit"))
    )


@query(rows=LogRow)
def _entries() -> ClauseElement:
    entry = audit_entries.c
    return (
        select(
            literal(1).label("origin"),
            entry.id.label("position"),
            entry.user_id.label("actor_id"),
            *entry["at", "tool", "token_id", "error", "last_at", "calls"],
            *(_nothing(Text, name) for name in ("kind", "subject", "change", "changes")),
            *(_nothing(BigInteger, name) for name in ("container_id", "changed_user_id")),
        )
        .where(entry.account_id == ACCOUNT, entry.id < integer("position"), or_(~boolean("refused"), entry.error != ""))
        .where(_allowed([entry.user_id], entry.tool, entry.at))
        .order_by(entry.id.desc())
        .limit(integer("limit"))
    )
