"""Erase a person: shut them out, take their traces away in short transactions, and their name last.

So an erasure that was interrupted goes on when it is repeated with the same handle.
"""

import asyncio
import time
from collections import Counter
from typing import Any

from sqlalchemy import ClauseElement, select

from kollege.core.errors import Invalid
from kollege.core.site import Site, Transaction
from kollege.db.copying import Walk, batched
from kollege.db.query import Row, query
from kollege.features.accounts.memberships import account_ids_of, lock_user
from kollege.features.accounts.tables import accounts, users
from kollege.features.files.tables import files
from kollege.features.files.transfer import remove_discarded_files
from kollege.features.leaving.identity import forget_name, name_stays_in, require_no_last_admin, shut_out
from kollege.features.leaving.sheets import PERSON
from kollege.features.leaving.traces import TRACES, Trace

COMMAND = "member_erase"
BATCH = 200
# SQLite's lock is unfair between processes, so the server needs a gap to get its turn.
PAUSE_SECONDS = 0.01


def plan_erasure(tx: Transaction, person: Row) -> dict[str, Any]:
    """What `erase` would do. It refuses what `erase` would refuse."""
    if person.owner_id is not None:
        raise Invalid(
            "handle",
            f"@{person.handle} is an agent. Only people are erased; `kollege member update` deactivates an agent.",
            de=f"@{person.handle} ist ein Agent. Gelöscht werden nur Menschen; Agenten lassen sich deaktivieren.",
        )
    require_no_last_admin(tx, person)
    private, shared = _agents_of(tx, person)
    counts: Counter[str] = Counter()
    for trace in TRACES:
        if trace.counted_as:
            counts[trace.counted_as] += sum(len(_keys(tx, trace, user)) for user in (person, *private))
    return {
        "id": person.public_id,
        "handle": person.handle,
        "name": person.name,
        "accounts": [tx.get(accounts, id=account_id).name for account_id in account_ids_of(tx, person.id)],
        "counts": dict(counts),
        "agents_erased": [agent.handle for agent in private],
        "agents_stopped": [agent.handle for agent in shared],
        "time_records_in": [tx.get(accounts, id=account_id).name for account_id in name_stays_in(tx, person)],
    }


def erase(site: Site, person: Row) -> None:
    """For someone whom `plan_erasure` has accepted."""
    with site.operate(COMMAND) as tx:
        lock_user(tx, person.id)
        private, shared = _agents_of(tx, person)
        shut_out(tx, tx.get(users, id=person.id), [*private, *shared])
    erased = [*private, person]
    for user in erased:
        for trace in TRACES:
            _remove(site, trace, user)
        asyncio.run(_remove_bytes(site, user))
    with site.operate(COMMAND) as tx:
        lock_user(tx, person.id)
        shut_out(tx, tx.get(users, id=person.id), [])  # An admin may have let them in again meanwhile.
        for user in erased:
            forget_name(tx, user)


def _agents_of(tx: Transaction, person: Row) -> tuple[list[Row], list[Row]]:
    """Those that work only in the personal account, and so hold only this person's affairs; and the others."""
    private: list[Row] = []
    shared: list[Row] = []
    for agent in tx.rows(_agents(), person=person.id):
        in_a_team = any(not tx.get(accounts, id=account_id).personal for account_id in account_ids_of(tx, agent.id))
        (shared if in_a_team else private).append(agent)
    return private, shared


def _keys(tx: Transaction, trace: Trace, user: Row) -> list[dict[str, Any]]:
    key = trace.table.primary_key.columns
    found = Walk(trace.table, select(*key).where(trace.rows)).rows(tx, person=user.id, handle=user.handle)
    return [dict(zip(key.keys(), row, strict=False)) for row in found]


def _remove(site: Site, trace: Trace, user: Row) -> None:
    """The search may read a whole table, so it holds no lock."""
    with site.operate(COMMAND, write=False) as tx:
        keys = _keys(tx, trace, user)
    for batch in batched(keys, BATCH):
        with site.operate(COMMAND) as tx:
            lock_user(tx, user.id)
            for key in batch:
                if trace.remove is None:
                    tx.delete(trace.table, **key)
                elif row := tx.get(trace.table, **key):
                    trace.remove(tx, row, user)
        time.sleep(PAUSE_SECONDS)


async def _remove_bytes(site: Site, user: Row) -> None:
    def any_left() -> bool:
        with site.operate(COMMAND, write=False) as tx:
            return tx.get(files, uploader_id=user.id, discard_at=0) is not None

    while any_left():
        await remove_discarded_files(site)
    await site.database.finish_writes()


@query
def _agents() -> ClauseElement:
    return select(users).where(users.c.owner_id == PERSON).order_by(users.c.id)
