"""Running an agent's write, and finding from the rows that it wrote which guests get to see something."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import ClauseElement, TableClause, bindparam, union_all

from kollege.agents.approvals.tables import ApprovalRequestRow
from kollege.agents.runs.sources.judging import Judge, Spill
from kollege.agents.runs.sources.reading import RunSources
from kollege.core.actor import Actor
from kollege.core.calls.effects import UNWATCHED, Effects
from kollege.core.calls.fields import Input
from kollege.core.calls.operation import Operation, Result
from kollege.core.site import Transaction
from kollege.core.sources import Place
from kollege.db.query import query
from kollege.db.writes import Write, Writing
from kollege.identity.accounts.guests import INVITED_GUEST, Showing, every_guest, hidden_tables, showings_of
from kollege.identity.accounts.memberships import account_ids_of
from kollege.identity.accounts.tables import users


class Shown(NamedTuple):
    account_id: int
    guest_id: int
    channel_id: int | None


class Watched(NamedTuple):
    result: Result
    effects: Effects
    shown: frozenset[Shown]
    spill: Spill | None

    @property
    def guest_ids(self) -> list[int]:
        return sorted({shown.guest_id for shown in self.shown})


def watch(tx: Transaction, actor: Actor, operation: Operation, args: Input) -> Watched:
    judge = Judge(tx, actor, tx.sources) if isinstance(tx.sources, RunSources) else None
    effects = tx.effects = Effects(watched=True)
    with tx.noting_writes((lambda _: True) if judge else _may_show) as writes:
        result = operation.handler(tx, actor, args)
    tx.effects = UNWATCHED
    shown = [each for write in writes if _may_show(write.writing) for each in _shown_by(tx, actor, write)]
    to_others = frozenset(each for each in shown if each.guest_id != actor.user.id)
    spill = None
    if judge:
        spill = judge.spill(writes, for_invited_guests=any(each.guest_id == INVITED_GUEST for each in to_others))
    return Watched(result, effects, to_others, spill)


def spill_of(request: ApprovalRequestRow) -> Spill:
    """As it was when it was held. It is empty if only a rule holds it."""
    sources, reader_ids = from_json(request.spill) if request.spill else ([], [])
    return Spill([Place(*source) for source in sources], reader_ids)


def _may_show(writing: Writing) -> bool:
    return writing.table.name not in hidden_tables() and _may_cover(showings_of(writing.table.name), writing)


@cache
def _may_cover(declared: tuple[Showing, ...], writing: Writing) -> bool:
    """Many updates set only columns that no guest sees, whatever their values."""
    return not declared or any(showing.covers(writing) for showing in declared)


def _shown_by(tx: Transaction, actor: Actor, write: Write) -> Iterator[Shown]:
    declared = showings_of(write.table.name)
    showings = tuple([showing for showing in declared if showing.covers(write)])
    if declared and not showings:
        return
    key = write.key
    seeing = _seeing(showings, write.table, tuple(key)) if showings and key else _every_guest()
    given = {**actor.scope, "now": tx.now, **{f"key_{name}": value for name, value in key.items()}}
    # A user's row alone belongs to several accounts.
    for account_id in account_ids_of(tx, key["id"]) if write.table is users else [actor.account.id]:
        for guest_id, channel_id in tx.rows(seeing, **given | {"account": account_id}):
            yield Shown(account_id, guest_id, channel_id)


@query
def _seeing(showings: tuple[Showing, ...], table: TableClause, key: tuple[str, ...]) -> ClauseElement:
    is_the_row = [table.c[name] == bindparam(f"key_{name}") for name in key]
    return union_all(*(showing.guests().where(*is_the_row) for showing in showings))


@query
def _every_guest() -> ClauseElement:
    return every_guest()
