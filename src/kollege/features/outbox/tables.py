from sqlalchemy import Column, Index, Table, Text

from kollege.db.schema import Instant, Key, counter, metadata, row_id

outbox = Table(
    "outbox",
    metadata,
    row_id(),
    Column("kind", Key, nullable=False),
    # Rows of one kind and batch leave as one mail or push.
    Column("batch", Key, nullable=False),
    # JSON that says whom and what it concerns. Never a message's text or a link: those are made at sending.
    Column("details", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("due_at", Instant, nullable=False),
    # Until then one process is sending it.
    Column("leased_until", Instant, nullable=False),
    counter("attempts"),
    Index(None, "kind", "due_at"),
    Index(None, "kind", "batch"),
)
