"""First schema."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("personal", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("modules", Key, nullable=False),
        sa.Column("agent_wakes_per_conversation", sa.BigInteger(), server_default="20", nullable=False),
        sa.Column("agent_wakes_per_hour", sa.BigInteger(), server_default="100", nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("accounts_pk")),
        sa.UniqueConstraint("public_id", name=op.f("accounts_public_id_uq")),
    )
    op.create_table(
        "due_runs",
        sa.Column("job", Key, nullable=False),
        sa.Column("due_at", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("job", "due_at", name=op.f("due_runs_pk")),
    )
    op.create_table(
        "site_secrets",
        sa.Column("name", Key, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("site_secrets_pk")),
    )
    op.create_table(
        "users",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("handle", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", Key, nullable=False),
        sa.Column("email", Key, nullable=True),
        sa.Column("owner_id", Id, autoincrement=False, nullable=True),
        sa.Column("time_zone", Key, server_default="UTC", nullable=False),
        sa.Column("language", Key, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name=op.f("users_owner_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("users_pk")),
        sa.UniqueConstraint("email", name=op.f("users_email_uq")),
        sa.UniqueConstraint("handle", name=op.f("users_handle_uq")),
        sa.UniqueConstraint("public_id", name=op.f("users_public_id_uq")),
    )
    with op.batch_alter_table("users", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("users_owner_id_ix"), ["owner_id"], unique=False)

    op.create_table(
        "agent_wakes",
        sa.Column("id", Id, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("conversation", Key, nullable=False),
        sa.Column("low_id", Id, autoincrement=False, nullable=False),
        sa.Column("high_id", Id, autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("agent_wakes_account_id_fk")),
        sa.ForeignKeyConstraint(["high_id"], ["users.id"], name=op.f("agent_wakes_high_id_fk")),
        sa.ForeignKeyConstraint(["low_id"], ["users.id"], name=op.f("agent_wakes_low_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("agent_wakes_pk")),
    )
    with op.batch_alter_table("agent_wakes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("agent_wakes_conversation_ix"), ["conversation"], unique=False)
        batch_op.create_index(batch_op.f("agent_wakes_low_id_high_id_at_ix"), ["low_id", "high_id", "at"], unique=False)

    op.create_table(
        "event_counters",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("account_public_id", Key, nullable=False),
        sa.Column("last_number", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("event_counters_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", name=op.f("event_counters_pk")),
        sa.UniqueConstraint("account_public_id", name=op.f("event_counters_account_public_id_uq")),
    )
    op.create_table(
        "events",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("subject", Key, nullable=True),
        sa.Column("container_id", Id, nullable=True),
        sa.Column("user_id", Id, nullable=True),
        sa.Column("tool", Key, nullable=False),
        sa.Column("actor_id", Id, nullable=True),
        sa.Column("token_id", Id, nullable=True),
        sa.Column("waker_id", Id, nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("events_account_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "number", name=op.f("events_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "files",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("uploader_id", Id, autoincrement=False, nullable=False),
        sa.Column("uploaded_for", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content_type", Key, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("storage_key", Key, nullable=True),
        sa.Column("target", Key, nullable=True),
        sa.Column("target_id", Id, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("discard_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("files_account_id_fk")),
        sa.ForeignKeyConstraint(["uploaded_for"], ["users.id"], name=op.f("files_uploaded_for_fk")),
        sa.ForeignKeyConstraint(["uploader_id"], ["users.id"], name=op.f("files_uploader_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("files_pk")),
        sa.UniqueConstraint("public_id", name=op.f("files_public_id_uq")),
    )
    with op.batch_alter_table("files", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("files_discard_at_ix"), ["discard_at"], unique=False)
        batch_op.create_index(batch_op.f("files_target_target_id_ix"), ["target", "target_id"], unique=False)

    op.create_table(
        "idempotency_keys",
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("fingerprint", Key, nullable=False),
        sa.Column("kept", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("idempotency_keys_user_id_fk")),
        sa.PrimaryKeyConstraint("user_id", "key", name=op.f("idempotency_keys_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("idempotency_keys", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("idempotency_keys_created_at_ix"), ["created_at"], unique=False)

    op.create_table(
        "inbox_items",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("source", Key, nullable=False),
        sa.Column("source_id", Id, nullable=True),
        sa.Column("details", sa.Text(), nullable=True),
        sa.Column("conversation", Key, nullable=False),
        sa.Column("sender_id", Id, autoincrement=False, nullable=False),
        sa.Column("waker_id", Id, autoincrement=False, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("acked_at", sa.BigInteger(), nullable=True),
        sa.Column("attempts", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("retry_at", sa.BigInteger(), nullable=True),
        sa.Column("given_up", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("inbox_items_account_id_fk")),
        sa.ForeignKeyConstraint(["sender_id"], ["users.id"], name=op.f("inbox_items_sender_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("inbox_items_user_id_fk")),
        sa.ForeignKeyConstraint(["waker_id"], ["users.id"], name=op.f("inbox_items_waker_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("inbox_items_pk")),
        sa.UniqueConstraint("public_id", name=op.f("inbox_items_public_id_uq")),
        sa.UniqueConstraint("source", "source_id", "user_id", name=op.f("inbox_items_source_source_id_user_id_uq")),
    )
    with op.batch_alter_table("inbox_items", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("inbox_items_user_id_account_id_id_ix"),
            ["user_id", "account_id", "id"],
            unique=False,
            sqlite_where=sa.text("acked_at IS NULL"),
            postgresql_where=sa.text("acked_at IS NULL"),
        )

    op.create_table(
        "loop_stops",
        sa.Column("conversation", Key, nullable=False),
        sa.Column("low_id", Id, autoincrement=False, nullable=False),
        sa.Column("high_id", Id, autoincrement=False, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("everywhere", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("loop_stops_account_id_fk")),
        sa.ForeignKeyConstraint(["high_id"], ["users.id"], name=op.f("loop_stops_high_id_fk")),
        sa.ForeignKeyConstraint(["low_id"], ["users.id"], name=op.f("loop_stops_low_id_fk")),
        sa.PrimaryKeyConstraint("conversation", "low_id", "high_id", name=op.f("loop_stops_pk")),
    )
    with op.batch_alter_table("loop_stops", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("loop_stops_low_id_high_id_ix"), ["low_id", "high_id"], unique=False)

    op.create_table(
        "memberships",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("guest", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("active", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("admin", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("employer", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("guests_can_wake", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("status", sa.Text(), nullable=True),
        sa.Column("joined_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("memberships_account_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("memberships_user_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "user_id", name=op.f("memberships_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("memberships", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("memberships_account_id_guest_ix"), ["account_id", "guest"], unique=False)
        batch_op.create_index(batch_op.f("memberships_user_id_ix"), ["user_id"], unique=False)

    op.create_table(
        "tokens",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("kind", Key, nullable=False),
        sa.Column("digest", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("profile", Key, nullable=False),
        sa.Column("modules", Key, nullable=True),
        sa.Column("account_id", Id, autoincrement=False, nullable=True),
        sa.Column("read_only", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("parent_id", Id, autoincrement=False, nullable=True),
        sa.Column("waker_id", Id, autoincrement=False, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=True),
        sa.Column("revoked_at", sa.BigInteger(), nullable=True),
        sa.Column("last_used_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("tokens_account_id_fk")),
        sa.ForeignKeyConstraint(["parent_id"], ["tokens.id"], name=op.f("tokens_parent_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("tokens_user_id_fk")),
        sa.ForeignKeyConstraint(["waker_id"], ["users.id"], name=op.f("tokens_waker_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pk")),
        sa.UniqueConstraint("digest", name=op.f("tokens_digest_uq")),
        sa.UniqueConstraint("public_id", name=op.f("tokens_public_id_uq")),
    )
    with op.batch_alter_table("tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("tokens_user_id_kind_ix"), ["user_id", "kind"], unique=False)

    op.create_table(
        "workspaces",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", Key, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("restricted", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("workspaces_account_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("workspaces_pk")),
        sa.UniqueConstraint("account_id", "key", name=op.f("workspaces_account_id_key_uq")),
        sa.UniqueConstraint("account_id", "name_key", name=op.f("workspaces_account_id_name_key_uq")),
        sa.UniqueConstraint("public_id", name=op.f("workspaces_public_id_uq")),
    )
    op.create_table(
        "channels",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("workspace_id", Id, autoincrement=False, nullable=True),
        sa.Column("kind", Key, nullable=False),
        sa.Column("name", Key, nullable=False),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("member_key", Key, nullable=True),
        sa.Column("archived", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("welcomes", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("last_message_at", sa.BigInteger(), nullable=True),
        sa.Column("last_post_id", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("channels_account_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("channels_workspace_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("channels_pk")),
        sa.UniqueConstraint("account_id", "member_key", name=op.f("channels_account_id_member_key_uq")),
        sa.UniqueConstraint("public_id", name=op.f("channels_public_id_uq")),
    )
    with op.batch_alter_table("channels", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("channels_account_id_kind_id_ix"), ["account_id", "kind", "id"], unique=False)
        batch_op.create_index(batch_op.f("channels_account_id_name_ix"), ["account_id", "name"], unique=False)
        batch_op.create_index(
            batch_op.f("channels_workspace_id_name_ix"),
            ["workspace_id", "name"],
            unique=True,
            sqlite_where=sa.text("kind = 'public'"),
            postgresql_where=sa.text("kind = 'public'"),
        )

    op.create_table(
        "runs",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("agent_id", Id, autoincrement=False, nullable=False),
        sa.Column("item_id", Id, autoincrement=False, nullable=False),
        sa.Column("token_id", Id, autoincrement=False, nullable=False),
        sa.Column("conversation", Key, nullable=False),
        sa.Column("max_attempts", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("leased_until", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("runs_account_id_fk")),
        sa.ForeignKeyConstraint(["agent_id"], ["users.id"], name=op.f("runs_agent_id_fk")),
        sa.ForeignKeyConstraint(["item_id"], ["inbox_items.id"], name=op.f("runs_item_id_fk")),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name=op.f("runs_token_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_pk")),
        sa.UniqueConstraint("public_id", name=op.f("runs_public_id_uq")),
        sa.UniqueConstraint("token_id", name=op.f("runs_token_id_uq")),
    )
    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("runs_agent_id_account_id_conversation_ix"),
            ["agent_id", "account_id", "conversation"],
            unique=True,
            sqlite_where=sa.text("ended_at IS NULL"),
            postgresql_where=sa.text("ended_at IS NULL"),
        )

    op.create_table(
        "workspace_members",
        sa.Column("workspace_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("workspace_members_user_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("workspace_members_workspace_id_fk")),
        sa.PrimaryKeyConstraint("workspace_id", "user_id", name=op.f("workspace_members_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("workspace_members", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("workspace_members_user_id_ix"), ["user_id"], unique=False)

    op.create_table(
        "channel_members",
        sa.Column("channel_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("added", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("notify", Key, nullable=False),
        sa.Column("read_up_to", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["channel_id"], ["channels.id"], name=op.f("channel_members_channel_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("channel_members_user_id_fk")),
        sa.PrimaryKeyConstraint("channel_id", "user_id", name=op.f("channel_members_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("channel_members", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("channel_members_channel_id_notify_ix"), ["channel_id", "notify"], unique=False
        )
        batch_op.create_index(batch_op.f("channel_members_user_id_ix"), ["user_id"], unique=False)

    op.create_table(
        "messages",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("channel_id", Id, autoincrement=False, nullable=False),
        sa.Column("thread_id", Id, autoincrement=False, nullable=True),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("written_for", Id, nullable=True),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("edited_at", sa.BigInteger(), nullable=True),
        sa.Column("deleted_at", sa.BigInteger(), nullable=True),
        sa.Column("reply_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("last_reply_id", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("last_reply_at", sa.BigInteger(), nullable=True),
        sa.Column("has_reactions", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("has_files", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["channel_id"], ["channels.id"], name=op.f("messages_channel_id_fk")),
        sa.ForeignKeyConstraint(["thread_id"], ["messages.id"], name=op.f("messages_thread_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("messages_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("messages_pk")),
        sa.UniqueConstraint("public_id", name=op.f("messages_public_id_uq")),
    )
    with op.batch_alter_table("messages", schema=None) as batch_op:
        batch_op.create_index(
            "messages_replies_ix",
            ["channel_id", "id"],
            unique=False,
            sqlite_where=sa.text("thread_id IS NOT NULL"),
            postgresql_where=sa.text("thread_id IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("messages_thread_id_id_ix"),
            ["thread_id", "id"],
            unique=False,
            sqlite_where=sa.text("thread_id IS NOT NULL"),
            postgresql_where=sa.text("thread_id IS NOT NULL"),
        )
        batch_op.create_index(
            "messages_top_level_ix",
            ["channel_id", "id"],
            unique=False,
            sqlite_where=sa.text("thread_id IS NULL"),
            postgresql_where=sa.text("thread_id IS NULL"),
        )

    op.create_table(
        "reactions",
        sa.Column("id", Id, nullable=False),
        sa.Column("message_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("emoji", Key, nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name=op.f("reactions_message_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("reactions_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("reactions_pk")),
        sa.UniqueConstraint("message_id", "user_id", "emoji", name=op.f("reactions_message_id_user_id_emoji_uq")),
    )
    op.create_table(
        "thread_followers",
        sa.Column("thread_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("following", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("read_up_to", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["thread_id"], ["messages.id"], name=op.f("thread_followers_thread_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("thread_followers_user_id_fk")),
        sa.PrimaryKeyConstraint("thread_id", "user_id", name=op.f("thread_followers_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("thread_followers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("thread_followers_user_id_ix"), ["user_id"], unique=False)
