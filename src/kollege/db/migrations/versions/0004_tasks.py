"""Tasks."""

import sqlalchemy as sa
from alembic import op

from kollege.db.schema import Id, Key

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "task_prefixes",
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("workspace_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("task_prefixes_account_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("task_prefixes_workspace_id_fk")),
        sa.PrimaryKeyConstraint("account_id", "key", name=op.f("task_prefixes_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tasks",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("workspace_id", Id, autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("status", Key, nullable=False),
        sa.Column("priority", Key, nullable=False),
        sa.Column("rank", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("blocked", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("assignee_id", Id, autoincrement=False, nullable=True),
        sa.Column("assigned_by", Id, nullable=True),
        sa.Column("due_on", Key, nullable=True),
        sa.Column("remind_at", sa.BigInteger(), nullable=True),
        sa.Column("leased_until", sa.BigInteger(), nullable=True),
        sa.Column("lease_minutes", sa.BigInteger(), nullable=True),
        sa.Column("parent_id", Id, autoincrement=False, nullable=True),
        sa.Column("message_id", Id, nullable=True),
        sa.Column("note_id", Id, nullable=True),
        sa.Column("creator_id", Id, autoincrement=False, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("status_since", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="1", nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("shown_version", sa.BigInteger(), server_default="1", nullable=False),
        sa.Column("shown_updated_at", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("tasks_account_id_fk")),
        sa.ForeignKeyConstraint(["assignee_id"], ["users.id"], name=op.f("tasks_assignee_id_fk")),
        sa.ForeignKeyConstraint(["creator_id"], ["users.id"], name=op.f("tasks_creator_id_fk")),
        sa.ForeignKeyConstraint(["parent_id"], ["tasks.id"], name=op.f("tasks_parent_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("tasks_workspace_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("tasks_pk")),
        sa.UniqueConstraint("public_id", name=op.f("tasks_public_id_uq")),
    )
    with op.batch_alter_table("tasks", schema=None) as batch_op:
        batch_op.create_index(
            "tasks_due_ix",
            ["account_id", "rank", "id", "workspace_id", "due_on"],
            unique=False,
            sqlite_where=sa.text("due_on IS NOT NULL"),
            postgresql_where=sa.text("due_on IS NOT NULL"),
        )
        batch_op.create_index(
            "tasks_leases_ix",
            ["leased_until"],
            unique=False,
            sqlite_where=sa.text("leased_until IS NOT NULL"),
            postgresql_where=sa.text("leased_until IS NOT NULL"),
        )
        batch_op.create_index(
            "tasks_message_ix",
            ["message_id"],
            unique=False,
            sqlite_where=sa.text("message_id IS NOT NULL"),
            postgresql_where=sa.text("message_id IS NOT NULL"),
        )
        batch_op.create_index(
            "tasks_note_ix",
            ["note_id"],
            unique=False,
            sqlite_where=sa.text("note_id IS NOT NULL"),
            postgresql_where=sa.text("note_id IS NOT NULL"),
        )
        batch_op.create_index("tasks_of_account_ix", ["account_id", "rank", "id", "workspace_id"], unique=False)
        batch_op.create_index("tasks_of_assignee_ix", ["assignee_id", "rank", "id", "workspace_id"], unique=False)
        batch_op.create_index("tasks_of_workspace_ix", ["workspace_id", "rank", "id"], unique=False)
        batch_op.create_index(
            "tasks_reminders_ix",
            ["remind_at"],
            unique=False,
            sqlite_where=sa.text("remind_at IS NOT NULL"),
            postgresql_where=sa.text("remind_at IS NOT NULL"),
        )
        batch_op.create_index(
            "tasks_subtasks_ix",
            ["parent_id", "rank", "id"],
            unique=False,
            sqlite_where=sa.text("parent_id IS NOT NULL"),
            postgresql_where=sa.text("parent_id IS NOT NULL"),
        )
        batch_op.create_index(
            "tasks_unassigned_ix",
            ["account_id", "rank", "id", "workspace_id", "blocked"],
            unique=False,
            sqlite_where=sa.text("assignee_id IS NULL"),
            postgresql_where=sa.text("assignee_id IS NULL"),
        )
        batch_op.create_index(
            "tasks_updated_ix", ["account_id", "updated_at", "id", "workspace_id", "rank"], unique=False
        )

    op.create_table(
        "task_blockers",
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("blocker_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["blocker_id"], ["tasks.id"], name=op.f("task_blockers_blocker_id_fk")),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_blockers_task_id_fk")),
        sa.PrimaryKeyConstraint("task_id", "blocker_id", name=op.f("task_blockers_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("task_blockers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("task_blockers_blocker_id_ix"), ["blocker_id"], unique=False)

    op.create_table(
        "task_comments",
        sa.Column("id", Id, nullable=False),
        sa.Column("public_id", Key, nullable=False),
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("written_for", Id, nullable=True),
        sa.Column("to_guests", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("has_files", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("edited_at", sa.BigInteger(), nullable=True),
        sa.Column("deleted_at", sa.BigInteger(), nullable=True),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_comments_task_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("task_comments_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("task_comments_pk")),
        sa.UniqueConstraint("public_id", name=op.f("task_comments_public_id_uq")),
    )
    with op.batch_alter_table("task_comments", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("task_comments_task_id_id_ix"), ["task_id", "id"], unique=False)

    op.create_table(
        "task_followers",
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("following", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_followers_task_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("task_followers_user_id_fk")),
        sa.PrimaryKeyConstraint("task_id", "user_id", name=op.f("task_followers_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "task_history",
        sa.Column("id", Id, nullable=False),
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("field", Key, nullable=False),
        sa.Column("old", sa.Text(), nullable=True),
        sa.Column("new", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_history_task_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("task_history_user_id_fk")),
        sa.PrimaryKeyConstraint("id", name=op.f("task_history_pk")),
    )
    with op.batch_alter_table("task_history", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("task_history_task_id_id_ix"), ["task_id", "id"], unique=False)
        batch_op.create_index(batch_op.f("task_history_user_id_at_ix"), ["user_id", "at"], unique=False)

    op.create_table(
        "task_labels",
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("name_key", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("account_id", Id, autoincrement=False, nullable=False),
        sa.Column("workspace_id", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("rank", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("task_labels_account_id_fk")),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_labels_task_id_fk")),
        sa.PrimaryKeyConstraint("task_id", "name_key", name=op.f("task_labels_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("task_labels", schema=None) as batch_op:
        batch_op.create_index(
            "task_labels_in_order_ix",
            ["account_id", "name_key", "rank", "task_id", "workspace_id"],
            unique=False,
        )

    op.create_table(
        "task_numbers",
        sa.Column("workspace_id", Id, autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_numbers_task_id_fk")),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name=op.f("task_numbers_workspace_id_fk")),
        sa.PrimaryKeyConstraint("workspace_id", "number", name=op.f("task_numbers_pk")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "task_shares",
        sa.Column("task_id", Id, autoincrement=False, nullable=False),
        sa.Column("user_id", Id, autoincrement=False, nullable=False),
        sa.Column("shared_by", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["shared_by"], ["users.id"], name=op.f("task_shares_shared_by_fk")),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("task_shares_task_id_fk")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("task_shares_user_id_fk")),
        sa.PrimaryKeyConstraint("task_id", "user_id", name=op.f("task_shares_pk")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("task_shares", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("task_shares_user_id_ix"), ["user_id"], unique=False)

    op.add_column("messages", sa.Column("has_links", sa.Boolean(), server_default=sa.false(), nullable=False))

    op.add_column(
        "workspaces", sa.Column("guests_can_file_tasks", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
