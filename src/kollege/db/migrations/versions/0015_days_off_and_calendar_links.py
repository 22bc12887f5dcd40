"""Days off and calendar links."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "time_calendar_links",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("digest", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_calendar_links_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_calendar_links_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "user_id", name=op.f("time_calendar_links_pk")),
        sa.UniqueConstraint("digest", name=op.f("time_calendar_links_digest_uq")),
    )
    op.create_table(
        "time_days_off",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_days_off_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "day", name=op.f("time_days_off_pk")),
        sqlite_with_rowid=False,
    )
