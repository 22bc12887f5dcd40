"""A write repeated under the same key acts once."""

import hashlib
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import ClauseElement, Column, Table, Text

from kollege.core.actor import Caller
from kollege.core.clock import DAY, MINUTE
from kollege.core.due import every
from kollege.core.errors import Conflict
from kollege.core.fields import Input, KeyedInput
from kollege.core.operation import Operation
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.schema import Instant, Key, metadata, reference
from kollege.db.sql import integer

KEPT_FOR = DAY

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    reference("user_id", "users", primary_key=True),
    Column("key", Key, primary_key=True),
    Column("fingerprint", Key, nullable=False),
    Column("kept", Text, nullable=False),
    Column("created_at", Instant, nullable=False, index=True),
    sqlite_with_rowid=False,
)


def run_once(tx: Transaction, actor: Caller, operation: Operation, args: Input) -> Any:
    """Run the handler, or answer as before if this user has sent the same call with the same key."""
    if operation.replay is None or not isinstance(args, KeyedInput) or not args.idempotency_key:
        return operation.handler(tx, actor, args)
    key = {"user_id": actor.user.id, "key": args.idempotency_key}
    # Without defaults, so that a release that adds a parameter still recognises an earlier call.
    fingerprint = hashlib.sha256(to_json([operation.name, args.model_dump(exclude_defaults=True)])).hexdigest()[:32]
    if earlier := tx.get(idempotency_keys, **key):
        if earlier.created_at <= tx.now - KEPT_FOR:
            tx.delete(idempotency_keys, **key)
        elif earlier.fingerprint == fingerprint:
            return operation.replay.restore(tx, actor, args, from_json(earlier.kept))
        else:
            raise Conflict(
                "This idempotency_key was already used with other arguments. Use a new key for a new call.",
                de="Dieser idempotency_key wurde schon mit anderen Argumenten benutzt. Nimm einen neuen.",
            )
    result = operation.handler(tx, actor, args)
    kept = to_json(operation.replay.keep(result)).decode()
    tx.insert(idempotency_keys, **key, fingerprint=fingerprint, kept=kept, created_at=tx.now)
    return result


@every(10 * MINUTE)
def forget_old_keys(tx: Transaction) -> None:
    tx.run(_keys_before(), before=tx.now - KEPT_FOR)


@query
def _keys_before() -> ClauseElement:
    return idempotency_keys.delete().where(idempotency_keys.c.created_at <= integer("before"))
