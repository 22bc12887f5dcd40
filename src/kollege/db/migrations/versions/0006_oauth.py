"""OAuth clients and grants."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "oauth_clients",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("redirect_uris", sa.Text(), nullable=False),
        sa.Column("secret_digest", Key, nullable=True),
        sa.Column("expires_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("oauth_clients_pk")),
        sa.UniqueConstraint("public_id", name=op.f("oauth_clients_public_id_uq")),
    )
    with op.batch_alter_table("oauth_clients", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("oauth_clients_expires_at_ix"), ["expires_at"], unique=False)

    op.create_table(
        "oauth_grants",
        sa.Column("token_id", Id, autoincrement=False, nullable=False),
        sa.Column("client_id", Key, nullable=False),
        sa.Column("redirect_uri", sa.Text(), nullable=False),
        sa.Column("code_challenge", Key, nullable=False),
        sa.Column("ticket_digest", Key, nullable=False),
        sa.Column("newer_id", Id, nullable=True),
        sa.Column("older_id", Id, nullable=True),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name=op.f("oauth_grants_token_id_fk")),
        sa.PrimaryKeyConstraint("token_id", name=op.f("oauth_grants_pk")),
    )
