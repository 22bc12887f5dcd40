"""Which comments a task's guest reads, and which labels and names are an agent's own words."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("task_shares", sa.Column("comments_after", sa.BigInteger(), server_default="0", nullable=False))
    op.add_column("task_labels", sa.Column("by_agent", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("users", sa.Column("self_named", sa.Boolean(), server_default=sa.false(), nullable=False))
    # A task's first labels have no history, so its creator counts as their author.
    op.execute(
        "UPDATE task_labels SET by_agent = TRUE WHERE COALESCE("
        "(SELECT user_id FROM task_history WHERE task_id = task_labels.task_id AND field = 'label' "
        'AND "new" = task_labels.name ORDER BY id DESC LIMIT 1), '
        "(SELECT creator_id FROM tasks WHERE id = task_labels.task_id)"
        ") IN (SELECT id FROM users WHERE owner_id IS NOT NULL)"
    )
    op.execute(
        "UPDATE users SET self_named = TRUE WHERE id IN (SELECT actor_id FROM events WHERE tool = 'user_update')"
    )
