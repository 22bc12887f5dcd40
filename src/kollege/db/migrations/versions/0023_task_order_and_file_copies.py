"""Room between the ranks of tasks, for placing them by hand. Files that share their bytes."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Key

revision = "0023"
down_revision = "0022"

# Below the status's 2**48 stood: priority * 3652060 + the due date's ordinal, or 2**48 - 1 - the instant of closing.
NEW_RANK = f"""
    rank / {2**48} * {2**60} + CASE WHEN status IN ('done', 'cancelled') THEN {2**60 - 1} - status_since ELSE
        (rank % {2**48} - 1) / 3652060 * {2**58}
        + CASE WHEN due_on IS NULL THEN 100000 ELSE rank % {2**48} % 3652060 - 719162 END * {2**41}
        + created_at / 1000 * {2**9}
    END
"""


def upgrade() -> None:
    op.add_column("tasks", sa.Column("shown_rank", sa.BigInteger(), server_default="0", nullable=False))
    op.execute(f"UPDATE tasks SET rank = {NEW_RANK}, shown_rank = {NEW_RANK}")
    op.execute("UPDATE task_labels SET rank = (SELECT rank FROM tasks WHERE id = task_labels.task_id)")

    op.add_column("files", sa.Column("copy_of", Key, nullable=True))
    is_copy = sa.text("copy_of IS NOT NULL")
    op.create_index("files_copies_ix", "files", ["copy_of"], sqlite_where=is_copy, postgresql_where=is_copy)
