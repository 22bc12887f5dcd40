"""Time clock."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "time_changes",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=True),
        sa.Column("action", Key, nullable=False),
        sa.Column("subject", Key, nullable=True),
        sa.Column("before", sa.Text(), nullable=True),
        sa.Column("after", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("changed_by", Id, autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_changes_account_id_fk")),
        sa.ForeignKeyConstraint(["changed_by"], ["users.id"], name=op.f("time_changes_changed_by_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_changes_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_changes_pk")),
    )
    with op.batch_alter_table("time_changes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("time_changes_account_id_id_ix"), ["account_id", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("time_changes_user_id_account_id_id_ix"), ["user_id", "account_id", "id"], unique=False
        )

    op.create_table(
        "time_gaps",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("first_day", sa.Integer(), nullable=False),
        sa.Column("last_day", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_gaps_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_gaps_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_gaps_pk")),
    )
    with op.batch_alter_table("time_gaps", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("time_gaps_account_id_user_id_ix"), ["account_id", "user_id"], unique=False)

    op.create_table(
        "time_half_days",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_half_days_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "day", name=op.f("time_half_days_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "time_locks",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("month", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_locks_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "month", name=op.f("time_locks_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "time_requests",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("type", Key, nullable=False),
        sa.Column("status", Key, nullable=False),
        sa.Column("first_day", sa.Integer(), nullable=False),
        sa.Column("last_day", sa.Integer(), nullable=False),
        sa.Column("half_day", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("entry", Key, nullable=True),
        sa.Column("before", sa.Text(), nullable=True),
        sa.Column("after", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("decided_by", Id, autoincrement=False, nullable=True),
        sa.Column("decided_at", sa.BigInteger(), nullable=True),
        sa.Column("decision_note", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_requests_account_id_fk")),
        sa.ForeignKeyConstraint(["decided_by"], ["users.id"], name=op.f("time_requests_decided_by_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_requests_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_requests_pk")),
        sa.UniqueConstraint("public_id", name=op.f("time_requests_public_id_uq")),
    )
    with op.batch_alter_table("time_requests", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("time_requests_account_id_id_ix"), ["account_id", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("time_requests_account_id_user_id_ix"),
            ["account_id", "user_id"],
            unique=False,
            sqlite_where=sa.text("status = 'pending'"),
            postgresql_where=sa.text("status = 'pending'"),
        )
        batch_op.create_index(
            batch_op.f("time_requests_user_id_account_id_last_day_ix"),
            ["user_id", "account_id", "last_day"],
            unique=False,
        )

    op.create_table(
        "time_schedules",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=True),
        sa.Column("valid_from", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Text(), nullable=False),
        sa.Column("region", Key, nullable=False),
        sa.Column("zone", Key, nullable=False),
        sa.Column("vacation_days", sa.Float(), nullable=True),
        sa.Column("opening_balance", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_schedules_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_schedules_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_schedules_pk")),
    )
    with op.batch_alter_table("time_schedules", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("time_schedules_account_id_user_id_valid_from_ix"),
            ["account_id", "user_id", "valid_from"],
            unique=True,
        )

    op.create_table(
        "time_entries",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("clock_in", sa.BigInteger(), nullable=False),
        sa.Column("clock_out", sa.BigInteger(), nullable=True),
        sa.Column("breaks", sa.Text(), nullable=False),
        sa.Column("running", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("zone", Key, nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("continues", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("workspace_id", Id, autoincrement=False, nullable=True),
        sa.Column("task_id", Id, nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_entries_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_entries_user_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("time_entries_workspace_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_entries_pk")),
        sa.UniqueConstraint("public_id", name=op.f("time_entries_public_id_uq")),
    )
    with op.batch_alter_table("time_entries", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("time_entries_account_id_day_ix"),
            ["account_id", "day"],
            unique=False,
            sqlite_where=sa.text("clock_out IS NULL"),
            postgresql_where=sa.text("clock_out IS NULL"),
        )
        batch_op.create_index(
            batch_op.f("time_entries_account_id_user_id_ix"),
            ["account_id", "user_id"],
            unique=True,
            sqlite_where=sa.text("running"),
            postgresql_where=sa.text("running"),
        )
        batch_op.create_index(
            batch_op.f("time_entries_user_id_account_id_day_minutes_ix"),
            ["user_id", "account_id", "day", "minutes"],
            unique=False,
        )
