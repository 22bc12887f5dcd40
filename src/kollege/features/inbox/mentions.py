"""Turn the handles in a text into recipients, and tell the author of those that reached nobody."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kollege.core.actor import Actor
from kollege.core.markdown import mentions_in
from kollege.core.site import Transaction
from kollege.db.query import Row
from kollege.features.accounts.members import members_by_handle
from kollege.features.accounts.users import RESERVED_HANDLES
from kollege.features.inbox.delivery import Delivery


def newly_mentioned(tx: Transaction, body: str, *, before: str) -> list[str]:
    """The handles that an edit adds. Ask early, since the write may start over."""
    handles = mentions_in(body) if body != before else ()
    known = set(tx.aside(mentions_in, before) if handles and "@" in before else ())
    return [handle for handle in handles if handle not in known]


@dataclass
class Mentions:
    handles: Sequence[str] = ()
    members: dict[str, Row] = field(default_factory=dict)
    # `@channel`, `@here` or `@all`, from someone who may use them.
    everyone: bool = False

    @classmethod
    def resolve(cls, tx: Transaction, author: Actor, handles: Sequence[str]) -> "Mentions":
        if not handles:
            return cls()
        everyone = not author.is_guest and any(handle in RESERVED_HANDLES for handle in handles)
        named = [handle for handle in handles if not (everyone and handle in RESERVED_HANDLES)]
        return cls(named, members_by_handle(tx, author, named), everyone)

    @cached_property
    def user_ids(self) -> list[int]:
        return [self.members[handle].user_id for handle in self.handles if handle in self.members]

    def report(self, author: Actor, delivery: Delivery, can_see: Collection[int]) -> None:
        for handle in self.handles:
            member = self.members.get(handle)
            if member and member.user_id in can_see:
                continue
            delivery["unresolved_mentions"].append(handle)
            if member and not author.is_guest:  # A guest must not learn that the handle exists.
                unreached = delivery.setdefault("not_notified", [])
                unreached.append({"handle": handle, "reason": "cannot_see" if member.can_act else "inactive"})
