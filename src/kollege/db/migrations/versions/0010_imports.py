"""Imports."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "slack_users",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("slack_id", Key, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("claimable", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("slack_users_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("slack_users_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "slack_id", name=op.f("slack_users_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "slack_channels",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("slack_id", Key, nullable=False),
        sa.Column("channel_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_ids", Key, nullable=False),
        sa.Column("filling", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("slack_channels_account_id_fk")),
        sa.ForeignKeyConstraint(["channel_id"], ["channels.id"], name=op.f("slack_channels_channel_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "slack_id", "channel_id", name=op.f("slack_channels_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "slack_messages",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("slack_id", Key, nullable=False),
        sa.Column("message_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("slack_messages_account_id_fk")),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name=op.f("slack_messages_message_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "slack_id", name=op.f("slack_messages_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("invitations", schema=None) as batch_op:
        batch_op.add_column(sa.Column("offered_name", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("offered_handle", Key, nullable=True))
