"""An index from which the quotas add up what is stored."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    with op.batch_alter_table("files", schema=None) as batch_op:
        batch_op.create_index("files_stored_ix", ["account_id", "uploaded_for", "discard_at", "size"], unique=False)
