"""Agents that keep waking each other are stopped until a person writes or an owner resumes them.

A stop does not lapse by itself: two agents that reach the hourly limit would reach it again every hour.
"""

from sqlalchemy import ClauseElement, and_, func, or_, select

from kollege.core import events
from kollege.core.actor import ACCOUNT, Actor
from kollege.core.clock import HOUR
from kollege.core.due import every
from kollege.core.site import Transaction
from kollege.db.query import Values, query
from kollege.db.rows import Row
from kollege.db.sql import Condition, integer, string
from kollege.db.table import Table
from kollege.identity.accounts.rights import MemberRow, get_membership
from kollege.identity.accounts.tables import accounts
from kollege.services.inbox.notices import tell_owner
from kollege.services.inbox.tables import AgentWakeRow, LoopStopRow, agent_wakes, loop_stops

# In place of a wake's conversation once a person has written there. It still counts towards its pair's hour.
SETTLED = ""


def may_wake(tx: Transaction, sender: Actor, recipient: MemberRow, conversation: str) -> bool:
    """Count one wake of an agent by an agent, unless it is one too many."""
    low, high = sorted((sender.user.id, recipient.user_id))
    pair = {"account_id": sender.account.id, "low_id": low, "high_id": high}
    state = tx.one(
        _state(), account=sender.account.id, low=low, high=high, conversation=conversation, since=tx.now - HOUR
    )
    everywhere = state.pair_stops > 0 or state.in_the_hour >= state.agent_wakes_per_hour
    if not everywhere and state.in_conversation < state.agent_wakes_per_conversation:
        tx.insert(agent_wakes, **pair, conversation=conversation, at=tx.now)
        return True
    if not state.pair_stops:
        _tell_owners(tx, sender, recipient, conversation)
    tx.upsert(loop_stops, **pair, conversation=conversation, everywhere=everywhere)
    return False


def person_wrote(tx: Transaction, conversation: str) -> None:
    """Start counting afresh here, and lift the stops that this conversation has met."""

    def settle_if_any(found: list[Values]) -> None:
        if found[0][0]:
            _settle(tx, conversation)

    tx.when_answered(_has_history(), settle_if_any, conversation=conversation)


def _settle(tx: Transaction, conversation: str) -> None:
    for stop in tx.rows(_stops_in(), conversation=conversation):
        if stop.everywhere:
            for table in (agent_wakes, loop_stops):
                tx.delete(table, account_id=stop.account_id, low_id=stop.low_id, high_id=stop.high_id)
    tx.delete(loop_stops, conversation=conversation)
    tx.update(agent_wakes, {"conversation": conversation}, conversation=SETTLED)


def resume(tx: Transaction, account_id: int, agent: MemberRow) -> None:
    """Lift every stop that this agent is part of."""
    for conversation in tx.values(_stopped_conversations(), account=account_id, agent=agent.user_id):
        _settle(tx, conversation)
    events.record(tx, account_id, "inbox.resumed", agent.user_public_id, user_id=agent.user_id)


@every(HOUR)
def forget_settled_wakes(tx: Transaction) -> None:
    tx.run(_wakes_before(), conversation=SETTLED, before=tx.now - HOUR)


def _tell_owners(tx: Transaction, sender: Actor, recipient: MemberRow, conversation: str) -> None:
    agents = (get_membership(tx, sender.account.id, sender.user.id), recipient)
    stopped = {
        agent for stop in tx.rows(_stops_in(), conversation=conversation) for agent in (stop.low_id, stop.high_id)
    }
    told = {get_membership(tx, sender.account.id, agent).owner_id for agent in stopped}
    first, second = (agent.handle for agent in agents)
    for agent in agents:
        if agent.owner_id not in told:
            told.add(agent.owner_id)
            tell_owner(
                tx,
                sender.account.id,
                agent,
                "loop_stopped",
                f"@{first} and @{second} kept waking each other, so their messages now wake no agent. "
                "A person's message in their conversation resumes it, and so does “Resume” in the agent's settings.",
                de=f"@{first} und @{second} haben einander immer wieder geweckt; ihre Nachrichten wecken jetzt keinen "
                "Agenten mehr. Schreibt ein Mensch in ihr Gespräch, geht es weiter, ebenso mit „Fortsetzen“ in den "
                "Einstellungen des Agenten.",
            )


def _of_pair(table: Table[AgentWakeRow | LoopStopRow]) -> Condition:
    return and_(table.c.account_id == ACCOUNT, table.c.low_id == integer("low"), table.c.high_id == integer("high"))


def _here(table: Table[AgentWakeRow | LoopStopRow]) -> Condition:
    return table.c.conversation == string("conversation")


class _WakeCounts(Row):
    agent_wakes_per_conversation: int
    agent_wakes_per_hour: int
    in_conversation: int
    in_the_hour: int
    pair_stops: int


@query(rows=_WakeCounts)
def _state() -> ClauseElement:
    count = select(func.count())
    return select(
        accounts.c.agent_wakes_per_conversation,
        accounts.c.agent_wakes_per_hour,
        count.where(_here(agent_wakes)).label("in_conversation"),
        count.where(_of_pair(agent_wakes), agent_wakes.c.at > integer("since")).label("in_the_hour"),
        count.where(_of_pair(loop_stops), loop_stops.c.everywhere).label("pair_stops"),
    ).where(accounts.c.id == ACCOUNT)


@query
def _has_history() -> ClauseElement:
    return select(or_(*(select(table).where(_here(table)).exists() for table in (agent_wakes, loop_stops))))


@query
def _wakes_before() -> ClauseElement:
    return agent_wakes.delete().where(_here(agent_wakes), agent_wakes.c.at <= integer("before"))


@query(rows=LoopStopRow)
def _stops_in() -> ClauseElement:
    return select(loop_stops).where(_here(loop_stops))


@query
def _stopped_conversations() -> ClauseElement:
    agent = integer("agent")
    involved = or_(loop_stops.c.low_id == agent, loop_stops.c.high_id == agent)
    return select(loop_stops.c.conversation).where(loop_stops.c.account_id == ACCOUNT, involved).distinct()
