"""Approvals and audit."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "audit_entries",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("token_id", Id, nullable=False),
        sa.Column("tool", Key, nullable=False),
        sa.Column("error", Key, nullable=False),
        sa.Column("hour", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("last_at", sa.BigInteger(), nullable=False),
        sa.Column("calls", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("audit_entries_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("audit_entries_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("audit_entries_pk")),
    )
    with op.batch_alter_table("audit_entries", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("audit_entries_account_id_id_ix"), ["account_id", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("audit_entries_hour_user_id_token_id_tool_ix"),
            ["hour", "user_id", "token_id", "tool"],
            unique=False,
        )

    op.create_table(
        "approval_requests",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("agent_id", Id, autoincrement=False, nullable=False),
        sa.Column("token_id", Id, autoincrement=False, nullable=False),
        sa.Column("waker_id", Id, autoincrement=False, nullable=True),
        sa.Column("tool", Key, nullable=False),
        sa.Column("fingerprint", Key, nullable=False),
        sa.Column("arguments", sa.Text(), nullable=True),
        sa.Column("time_zone", Key, nullable=False),
        sa.Column("reason", Key, nullable=False),
        sa.Column("names", sa.Text(), nullable=False),
        sa.Column("guests", sa.Text(), nullable=False),
        sa.Column("channel_id", Id, nullable=True),
        sa.Column("status", Key, nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("approval_requests_account_id_fk")),
        sa.ForeignKeyConstraint(["agent_id"], ["users.id"], name=op.f("approval_requests_agent_id_fk")),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name=op.f("approval_requests_token_id_fk")),
        sa.ForeignKeyConstraint(["waker_id"], ["users.id"], name=op.f("approval_requests_waker_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("approval_requests_pk")),
        sa.UniqueConstraint("public_id", name=op.f("approval_requests_public_id_uq")),
    )
    with op.batch_alter_table("approval_requests", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("approval_requests_agent_id_account_id_fingerprint_ix"),
            ["agent_id", "account_id", "fingerprint"],
            unique=True,
            sqlite_where=sa.text("status = 'pending'"),
            postgresql_where=sa.text("status = 'pending'"),
        )
        batch_op.create_index(batch_op.f("approval_requests_expires_at_ix"), ["expires_at"], unique=False)

    with op.batch_alter_table("events", schema=None) as batch_op:
        batch_op.add_column(sa.Column("opens_call", sa.Boolean(), server_default=sa.false(), nullable=False))

    with op.batch_alter_table("idempotency_keys", schema=None) as batch_op:
        batch_op.add_column(sa.Column("held_as", Key, nullable=True))

    with op.batch_alter_table("memberships", schema=None) as batch_op:
        batch_op.add_column(sa.Column("paused_by", Key, nullable=True))
        batch_op.add_column(sa.Column("approval_rules", sa.Text(), nullable=True))
