"""Mail and push."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "outbox",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("batch", Key, nullable=False),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("leased_until", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("outbox_pk")),
    )
    with op.batch_alter_table("outbox", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("outbox_kind_batch_ix"), ["kind", "batch"], unique=False)
        batch_op.create_index(batch_op.f("outbox_kind_due_at_ix"), ["kind", "due_at"], unique=False)

    op.create_table(
        "addresses",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("confirmed", Key, nullable=True),
        sa.Column("pending", Key, nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("addresses_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("addresses_pk")),
    )
    op.create_table(
        "notification_settings",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("by_mail", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("quiet_from", Key, nullable=True),
        sa.Column("quiet_until", Key, nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("notification_settings_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("notification_settings_pk")),
    )
    op.create_table(
        "push_subscriptions",
        sa.Column("token_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("endpoint", Key, nullable=False),
        sa.Column("p256dh", Key, nullable=False),
        sa.Column("auth", Key, nullable=False),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name=op.f("push_subscriptions_token_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("push_subscriptions_user_id_fk")),
        sa.PrimaryKeyConstraint("token_id", name=op.f("push_subscriptions_pk")),
        sa.UniqueConstraint("endpoint", name=op.f("push_subscriptions_endpoint_uq")),
    )
    with op.batch_alter_table("push_subscriptions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("push_subscriptions_user_id_ix"), ["user_id"], unique=False)

    with op.batch_alter_table("invitations", schema=None) as batch_op:
        batch_op.add_column(sa.Column("mailed", sa.Boolean(), server_default=sa.false(), nullable=False))
