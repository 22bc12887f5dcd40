"""Changed settings in the log, failed mail, and erasures that are still to be finished."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0016"
down_revision = "0015"

DISCLOSED = (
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


def upgrade() -> None:
    op.create_table(
        "outbox_failures",
        sa.Column("kind", Key, nullable=False),
        sa.Column("batch", Key, nullable=False),
        sa.Column("cause", Key, nullable=False),
        sa.Column("reply", sa.Text(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "batch", name=op.f("outbox_failures_pk")),
    )
    op.create_table(
        "unfinished_erasures",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("is_mentioned", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("unfinished_erasures_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("unfinished_erasures_pk")),
    )
    op.execute("INSERT INTO unfinished_erasures SELECT id, true FROM users WHERE substr(handle, 1, 7) = '_erased'")
    op.add_column("events", sa.Column("changes", sa.Text(), nullable=True))
    op.drop_index("events_disclosed_ix", "events")
    where = sa.text(f"kind IN {DISCLOSED} OR changes IS NOT NULL")
    op.create_index(
        "events_disclosed_ix", "events", ["account_id", "number"], sqlite_where=where, postgresql_where=where
    )
