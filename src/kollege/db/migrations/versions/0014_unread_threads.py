"""An index of each user's unread threads."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("thread_followers", sa.Column("last_reply_id", sa.BigInteger(), server_default="0", nullable=False))
    op.execute(
        "UPDATE thread_followers SET last_reply_id = "
        "(SELECT last_reply_id FROM messages WHERE messages.id = thread_followers.thread_id)"
    )
    behind = sa.text("last_reply_id > read_up_to")
    op.create_index(
        "thread_followers_behind_ix",
        "thread_followers",
        ["user_id", "last_reply_id"],
        sqlite_where=behind,
        postgresql_where=behind,
    )
