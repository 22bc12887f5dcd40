"""Standups in the inbox: prompts and reminders with all that an answer needs, mentions, and withheld digests."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NotRequired

from pydantic_core import from_json
from sqlalchemy import ClauseElement, select
from typing_extensions import TypedDict

from kollege.core.actor import Actor
from kollege.core.schemas import Extends
from kollege.core.site import Transaction
from kollege.db.query import Row, query
from kollege.db.sql import among
from kollege.features.inbox.items import Item
from kollege.features.inbox.notices import NoticeFields
from kollege.features.inbox.sources import ReplyCall, Source, register
from kollege.features.standups.drafts import Draft, draft_for
from kollege.features.standups.standups import Brief
from kollege.features.standups.tables import standup_answers, standup_rounds, standups
from kollege.features.standups.visibility import part_visible


class OnDate(Brief):
    date: str
    draft: NotRequired[Draft]
    """In a prompt or reminder. Answer it with standup_submit."""
    answers: NotRequired[list[str]]
    """In a mention: what the item's `user` has answered."""


@Extends(Item)
class StandupFields(TypedDict):
    standup: OnDate


class WithheldFields(StandupFields, NoticeFields):
    pass


def conversation_of(held: Row) -> str:
    return f"standup:{held.standup_id}/{held.id}"


def _standups_of(tx: Transaction, items: Sequence[Row]) -> list[Row]:
    """For each item about a round, its standup with the round's `date`."""
    found = {row.round_id: row for row in tx.rows(_by_rounds(), ids={item.source_id for item in items})}
    return [found[item.source_id] for item in items]


def _on_date(row: Row) -> OnDate:
    return {"id": row.public_id, "name": row.name, "questions": from_json(row.questions), "date": row.date}


def _describe_prompts(tx: Transaction, actor: Actor, items: Sequence[Row]) -> list[StandupFields]:
    return [
        {"standup": _on_date(row) | {"draft": draft_for(tx, actor, row, date.fromisoformat(row.date))}}
        for row in _standups_of(tx, items)
    ]


def _reply(tx: Transaction, item: Row) -> ReplyCall:
    (standup,) = _standups_of(tx, [item])
    arguments = {"standup_id": standup.public_id, "date": standup.date}
    return {"tool": "standup_submit", "arguments": arguments, "text_argument": "answers"}


def _describe_mentions(tx: Transaction, actor: Actor, items: Sequence[Row]) -> list[StandupFields]:
    found = {row.id: row for row in tx.rows(_by_answers(), ids={item.source_id for item in items})}
    rows = [found[item.source_id] for item in items]
    return [{"standup": _on_date(row) | {"answers": from_json(row.answers)}} for row in rows]


def _describe_withheld(tx: Transaction, actor: Actor, items: Sequence[Row]) -> list[WithheldFields]:
    return [
        {"standup": _on_date(row), "notice": from_json(item.details)[actor.user.language or "en"]}
        for item, row in zip(items, _standups_of(tx, items), strict=True)
    ]


_round_visible = partial(part_visible, standup_rounds)

# Two sources, since the inbox holds one item for each source, row and user.
PROMPTS = register(Source("standup", "standups", _round_visible, _describe_prompts, _reply))
REMINDERS = register(Source("standup_reminder", "standups", _round_visible, _describe_prompts, _reply))
MENTIONS = register(Source("standup_answer", "standups", partial(part_visible, standup_answers), _describe_mentions))
WITHHELD = register(Source("digest_withheld", "standups", _round_visible, _describe_withheld))


@query
def _by_rounds() -> ClauseElement:
    found = select(standups, standup_rounds.c.id.label("round_id"), standup_rounds.c.date).join(standup_rounds)
    return found.where(among(standup_rounds.c.id, "ids"))


@query
def _by_answers() -> ClauseElement:
    found = select(*standups.c["public_id", "name"], *standup_answers.c["id", "date", "questions", "answers"])
    return found.join_from(standups, standup_answers).where(among(standup_answers.c.id, "ids"))
