"""Standups."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "standups",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("workspace_id", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("questions", sa.Text(), nullable=False),
        sa.Column("blocker", sa.BigInteger(), nullable=True),
        sa.Column("weekdays", Key, nullable=False),
        sa.Column("ask_at", Key, nullable=False),
        sa.Column("digest_at", Key, nullable=False),
        sa.Column("time_zone", Key, nullable=False),
        sa.Column("channel_id", Id, autoincrement=False, nullable=True),
        sa.Column("paused", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("creator_id", Id, autoincrement=False, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("standups_account_id_fk")),
        sa.ForeignKeyConstraint(["channel_id"], ["channels.id"], name=op.f("standups_channel_id_fk")),
        sa.ForeignKeyConstraint(["creator_id"], ["users.id"], name=op.f("standups_creator_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("standups_workspace_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("standups_pk")),
        sa.UniqueConstraint("public_id", name=op.f("standups_public_id_uq")),
    )
    with op.batch_alter_table("standups", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("standups_account_id_id_ix"), ["account_id", "id"], unique=False)
        batch_op.create_index(batch_op.f("standups_due_at_ix"), ["due_at"], unique=False)

    op.create_table(
        "standup_answers",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("standup_id", Id, autoincrement=False, nullable=False),
        sa.Column("date", Key, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("edited_at", sa.BigInteger(), nullable=True),
        sa.Column("blocker", sa.BigInteger(), nullable=True),
        sa.Column("questions", sa.Text(), nullable=False),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["standup_id"], ["standups.id"], name=op.f("standup_answers_standup_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("standup_answers_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("standup_answers_pk")),
        sa.UniqueConstraint("public_id", name=op.f("standup_answers_public_id_uq")),
        sa.UniqueConstraint("standup_id", "user_id", "date", name=op.f("standup_answers_standup_id_user_id_date_uq")),
    )
    with op.batch_alter_table("standup_answers", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("standup_answers_standup_id_date_id_ix"), ["standup_id", "date", "id"], unique=False
        )

    op.create_table(
        "standup_digests",
        sa.Column("message_id", Id, autoincrement=False, nullable=False),
        sa.Column("language", Key, nullable=False),
        sa.Column("standup_id", Id, autoincrement=False, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name=op.f("standup_digests_message_id_fk")),
        sa.ForeignKeyConstraint(["standup_id"], ["standups.id"], name=op.f("standup_digests_standup_id_fk")),
        sa.PrimaryKeyConstraint("message_id", "language", name=op.f("standup_digests_pk")),
    )
    op.create_table(
        "standup_participants",
        sa.Column("standup_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["standup_id"], ["standups.id"], name=op.f("standup_participants_standup_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("standup_participants_user_id_fk")),
        sa.PrimaryKeyConstraint("standup_id", "user_id", name=op.f("standup_participants_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "standup_rounds",
        sa.Column("id", Id, nullable=False),
        sa.Column("standup_id", Id, autoincrement=False, nullable=False),
        sa.Column("date", Key, nullable=False),
        sa.Column("roster", sa.Text(), nullable=False),
        sa.Column("stage", Key, nullable=False),
        sa.Column("asked_at", sa.BigInteger(), nullable=True),
        sa.Column("message_id", Id, autoincrement=False, nullable=True),
        sa.Column("withheld", Key, nullable=True),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name=op.f("standup_rounds_message_id_fk")),
        sa.ForeignKeyConstraint(["standup_id"], ["standups.id"], name=op.f("standup_rounds_standup_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("standup_rounds_pk")),
        sa.UniqueConstraint("standup_id", "date", name=op.f("standup_rounds_standup_id_date_uq")),
    )
    with op.batch_alter_table("standup_rounds", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("standup_rounds_standup_id_stage_ix"), ["standup_id", "stage"], unique=False)
