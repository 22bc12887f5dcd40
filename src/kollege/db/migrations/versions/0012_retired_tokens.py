"""Retired tokens."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "retired_tokens",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("parent_id", Id, nullable=True),
        sa.Column("waker_id", Id, autoincrement=False, nullable=True),
        sa.Column("conversation", Key, nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("retired_tokens_user_id_fk")),
        sa.ForeignKeyConstraint(["waker_id"], ["users.id"], name=op.f("retired_tokens_waker_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("retired_tokens_pk")),
        sa.UniqueConstraint("public_id", name=op.f("retired_tokens_public_id_uq")),
    )
