"""What a feature tells the outbox, and how it queues something."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import to_json
from sqlalchemy import ClauseElement, select

from kollege.core.site import Site, Transaction
from kollege.db.query import query
from kollege.db.sql import string
from kollege.features.outbox.tables import outbox

Way = Literal["mail", "push"]


class TryAgain(Exception):
    """It was not accepted, but may be later. The text goes to the log."""

    def __init__(self, reason: str, *, not_before: int = 0) -> None:
        super().__init__(reason)
        self.not_before = not_before


class Undeliverable(Exception):
    """Another attempt would end the same way. `clean_up` commits together with its removal from the queue."""

    def __init__(self, reason: str, clean_up: Callable[[Transaction], object] | None = None) -> None:
        super().__init__(reason)
        self.clean_up = clean_up


@dataclass(frozen=True)
class Later:
    """Look again at this instant. That counts as no attempt."""

    at: int


Send = Callable[[Site], Awaitable[None]]
# The details of a batch's rows, oldest first -> how to send them, or None if there is nothing to send any more.
Prepare = Callable[[Transaction, list[Any]], Send | Later | None]


@dataclass(frozen=True)
class Errand:
    name: str
    way: Way
    # After this long it is given up.
    lifetime: int
    prepare: Prepare
    writes: bool

    def queue(self, tx: Transaction, batch: object, details: Any, *, delay: int = 0) -> None:
        tx.insert(
            outbox,
            kind=self.name,
            batch=str(batch),
            details=to_json(details).decode(),
            created_at=tx.now,
            due_at=tx.now + delay,
            leased_until=0,
        )

    def is_delayed(self, tx: Transaction, batch: object) -> bool:
        """Whether an attempt has failed, and it waits for the next."""
        return tx.value(_failed(), kind=self.name, batch=str(batch)) is not None


ERRANDS: dict[str, Errand] = {}


def errand(way: Way, *, lifetime: int, writes: bool = False) -> Callable[[Prepare], Errand]:
    """Declare a kind of mail or push. The function runs before each attempt, and its name is stored in the queue."""

    def declare(prepare: Prepare) -> Errand:
        if (name := prepare.__name__) in ERRANDS:
            raise TypeError(f"{name} is declared twice")
        ERRANDS[name] = Errand(name, way, lifetime, prepare, writes)
        return ERRANDS[name]

    return declare


@query
def _failed() -> ClauseElement:
    rows = select(outbox.c.id).where(outbox.c.kind == string("kind"), outbox.c.batch == string("batch"))
    return rows.where(outbox.c.attempts > 0, outbox.c.leased_until == 0).limit(1)
