"""How a feature turns rows of the log into events for one reader."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from kollege.core.actor import Actor, Module
from kollege.core.site import Transaction
from kollege.db.query import Row


class Event(TypedDict):
    kind: str
    """Such as message.posted. The event carries the thing as it is now, not as it was then."""


Translate = Callable[[Transaction, Actor, Sequence[Row]], Iterable[Any]]


@dataclass(frozen=True)
class Feed:
    prefixes: tuple[str, ...]
    module: Module | None
    translate: Translate


FEEDS: list[Feed] = []


def feed(*prefixes: str, module: Module | None = None) -> Callable[[Translate], Translate]:
    """The function gets the rows whose kinds start so, and gives events for those that the actor may see.

    A kind that no feed takes reaches nobody.
    """

    def declare(translate: Translate) -> Translate:
        FEEDS.append(Feed(prefixes, module, translate))
        return translate

    return declare


def is_own(actor: Actor, row: Row) -> bool:
    """For events of a user's private state, which their agent's runs do not share."""
    return row.user_id == actor.user.id and not actor.is_run
