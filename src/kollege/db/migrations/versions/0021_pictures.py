"""Profile pictures, and previews of images. A file that is stored already gets its preview when it is first wanted."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.create_table(
        "profile_pictures",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("webp", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("profile_pictures_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("profile_pictures_pk")),
    )
    with op.batch_alter_table("files", schema=None) as batch_op:
        batch_op.add_column(sa.Column("preview_size", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("preview_key", Key, nullable=True))
        batch_op.add_column(sa.Column("preview_width", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("preview_height", sa.BigInteger(), nullable=True))

    with op.batch_alter_table("users", schema=None) as batch_op:
        batch_op.add_column(sa.Column("picture_id", Key, nullable=True))
        batch_op.add_column(sa.Column("self_pictured", sa.Boolean(), server_default=sa.false(), nullable=False))
