"""Sign in and invitations."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("id", Id, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("attempts_pk")),
    )
    with op.batch_alter_table("attempts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("attempts_key_at_ix"), ["key", "at"], unique=False)

    op.create_table(
        "invitations",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("maker_id", Id, autoincrement=False, nullable=False),
        sa.Column("made_for", Id, autoincrement=False, nullable=False),
        sa.Column("email", Key, nullable=True),
        sa.Column("guest", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("roles", Key, nullable=False),
        sa.Column("workspace_ids", Key, nullable=False),
        sa.Column("channel_ids", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("invitations_account_id_fk")),
        sa.ForeignKeyConstraint(["made_for"], ["users.id"], name=op.f("invitations_made_for_fk")),
        sa.ForeignKeyConstraint(["maker_id"], ["users.id"], name=op.f("invitations_maker_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("invitations_pk")),
        sa.UniqueConstraint("public_id", name=op.f("invitations_public_id_uq")),
    )
    with op.batch_alter_table("invitations", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("invitations_account_id_ended_at_ix"), ["account_id", "ended_at"], unique=False
        )

    op.create_table(
        "one_time_links",
        sa.Column("digest", Key, nullable=False),
        sa.Column("purpose", Key, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=True),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("one_time_links_user_id_fk")),
        sa.PrimaryKeyConstraint("digest", name=op.f("one_time_links_pk")),
    )
    op.create_table(
        "passwords",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("passwords_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("passwords_pk")),
    )
