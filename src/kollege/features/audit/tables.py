from sqlalchemy import Column, Index, Table, Text

from kollege.db.schema import Id, Instant, Key, counter, metadata, public_id, reference, row_id

# Calls that left no event. Like ones within an hour share a row.
audit_entries = Table(
    "audit_entries",
    metadata,
    row_id(),
    reference("account_id", "accounts"),
    reference("user_id", "users"),
    # 0 for a failed sign-in.
    Column("token_id", Id, nullable=False),
    Column("tool", Key, nullable=False),
    # The code of the refusal, or empty.
    Column("error", Key, nullable=False),
    Column("hour", Instant, nullable=False),
    Column("at", Instant, nullable=False),
    Column("last_at", Instant, nullable=False),
    counter("calls"),
    Index(None, "account_id", "id"),
    Index(None, "hour", "user_id", "token_id", "tool"),
)

# What the log still tells of a session or a run's token that has been cleaned up. It keeps the token's ids.
retired_tokens = Table(
    "retired_tokens",
    metadata,
    row_id(),
    public_id(),
    reference("user_id", "users"),
    Column("kind", Key, nullable=False),
    Column("name", Text),
    # These three are a run's.
    Column("parent_id", Id),
    reference("waker_id", "users", nullable=True),
    Column("conversation", Key),
)
