"""Leaving."""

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
    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("runs_item_id_ix"), ["item_id"], unique=False)

    with op.batch_alter_table("tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("tokens_parent_id_ix"), ["parent_id"], unique=False)
