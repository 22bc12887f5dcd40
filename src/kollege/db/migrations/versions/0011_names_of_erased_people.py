"""Names of erased people."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "time_names",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("time_names_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("time_names_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "user_id", name=op.f("time_names_pk")),
    )
