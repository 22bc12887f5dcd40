"""Indexes for the audit log's filters."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

DISCLOSED = (
    *(f"standing.{role}_{change}" for role in ("admin", "employer") for change in ("granted", "revoked")),
    *(f"standing.{change}" for change in ("deactivated", "reactivated", "made_guest", "made_internal", "handed_over")),
    "standing.erased",
    *(f"member.{change}" for change in ("added", "paused", "resumed", "rule_changed")),
    *(f"workspace.{change}" for change in ("created", "changed", "member_added", "member_removed")),
    *(f"approval.{change}" for change in ("approved", "declined", "failed")),
    "token.created",
    "token.revoked",
    "invitation.created",
    "invitation.ended",
)


def upgrade() -> None:
    for name, column in (("events_by_tool_ix", "tool"), ("events_by_actor_ix", "actor_id")):
        op.create_index(
            name,
            "events",
            ["account_id", column, "number"],
            sqlite_where=sa.text("opens_call = 1"),
            postgresql_where=sa.text("opens_call"),
        )
    where = sa.text(f"kind IN {DISCLOSED}")
    op.create_index(
        "events_disclosed_ix", "events", ["account_id", "number"], sqlite_where=where, postgresql_where=where
    )
