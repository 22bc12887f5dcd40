"""The time clock's events. Colleagues get none about each other, since their timing would give the hours away."""

from collections.abc import Iterator, Sequence

from kollege.core.actor import Actor
from kollege.core.site import Transaction
from kollege.db.query import Row
from kollege.features.live.feeds import Event, feed, is_own
from kollege.features.time_clock.access import is_employer


@feed("time.", module="time_clock")
def _time(tx: Transaction, actor: Actor, rows: Sequence[Row]) -> Iterator[Event]:
    if not actor.is_guest and any(row.user_id is None or is_own(actor, row) for row in rows):
        yield {"kind": "time.own_changed"}
    elif is_employer(actor):
        yield {"kind": "time.team_changed"}
