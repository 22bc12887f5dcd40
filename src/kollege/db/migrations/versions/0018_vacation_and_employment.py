"""Vacation and employment."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "time_adjustments",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("days", sa.Float(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("made_by", Id, autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_adjustments_account_id_fk")),
        sa.ForeignKeyConstraint(["made_by"], ["users.id"], name=op.f("time_adjustments_made_by_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_adjustments_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("time_adjustments_pk")),
    )
    with op.batch_alter_table("time_adjustments", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("time_adjustments_account_id_user_id_ix"), ["account_id", "user_id"], unique=False
        )

    op.create_table(
        "time_employments",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("employed_from", sa.Integer(), nullable=True),
        sa.Column("employed_until", sa.Integer(), nullable=True),
        sa.Column("personnel_number", Key, nullable=True),
        sa.Column("student", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("student_from", sa.Integer(), nullable=True),
        sa.Column("student_until", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_employments_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_employments_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "user_id", name=op.f("time_employments_pk")),
    )
    op.create_table(
        "time_notices",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("first_day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("days", sa.Float(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_notices_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_notices_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "user_id", "kind", "first_day", name=op.f("time_notices_pk")),
    )
    op.create_table(
        "time_settings",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("vacation_by_twelfths", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_settings_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", name=op.f("time_settings_pk")),
    )
