from typing import Any

from sqlalchemy import Index, or_, text

from kollege.core.actor import TokenKind
from kollege.core.events import events
from kollege.db import column
from kollege.db.rows import Row
from kollege.db.table import table


class AuditEntryRow(Row):
    """Calls that left no event. Like ones within an hour share a row."""

    id = column.row_id()
    account_id = column.reference("accounts")
    user_id = column.reference("users")
    # 0 for a failed sign-in.
    token_id = column.loose_reference()
    tool = column.key()
    # The code of the refusal, or empty.
    error = column.key()
    hour = column.instant()
    at = column.instant()
    last_at = column.instant()
    calls = column.counter()


audit_entries = table(
    "audit_entries", AuditEntryRow, Index(None, "account_id", "id"), Index(None, "hour", "user_id", "token_id", "tool")
)


class RetiredTokenRow(Row):
    """What the log still tells of a session or a run's token that has been cleaned up. It keeps the token's ids."""

    id = column.row_id()
    public_id = column.public_id()
    user_id = column.reference("users")
    kind = column.one_of(TokenKind)
    name = column.text().optional()
    # These three are a run's.
    parent_id = column.loose_reference().optional()
    waker_id = column.reference("users").optional()
    conversation = column.key().optional()


retired_tokens = table("retired_tokens", RetiredTokenRow)


# The kinds that the features' `AuditRules` disclose, as the last migration wrote them into the index. SQLite uses a
# partial index only for a query that repeats its condition exactly, so the order matters too.
INDEXED_KINDS = (
    *(f"standing.{role}_{change}" for role in ("admin", "employer") for change in ("granted", "revoked")),
    *(f"standing.{change}" for change in ("deactivated", "reactivated", "made_guest", "made_internal", "handed_over")),
    "standing.erased",
    *(f"member.{change}" for change in ("added", "paused", "resumed", "rule_changed")),
    *(f"workspace.{change}" for change in ("created", "changed", "member_added", "member_removed")),
    *(f"approval.{change}" for change in ("approved", "declined", "failed")),
    "token.created",
    "token.revoked",
    "invitation.created",
    "invitation.ended",
)
# Without IN, for whose list SQLite would build a table anew with each event that it stores.
IS_INDEXED = or_(*(events.c.kind == kind for kind in INDEXED_KINDS), events.c.changes.is_not(None))
# It holds for calls and for changes. Another list of kinds would double the time that PostgreSQL takes to plan.
IS_INDEXED_BY_TOOL = "opens_call OR kind != 'inbox.added'"

_is_disclosed = " OR ".join([*(f"kind = '{kind}'" for kind in INDEXED_KINDS), "changes IS NOT NULL"])


def _only(sqlite: str, postgres: str | None = None) -> dict[str, Any]:
    return {"sqlite_where": text(sqlite), "postgresql_where": text(postgres or sqlite)}


Index("events_by_tool_ix", *events.c["account_id", "tool", "number"], **_only(IS_INDEXED_BY_TOOL))
Index("events_by_actor_ix", *events.c["account_id", "actor_id", "number"], **_only("opens_call = 1", "opens_call"))
Index("events_disclosed_ix", *events.c["account_id", "number"], **_only(_is_disclosed))
