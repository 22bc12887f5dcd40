"""The index of disclosed events compares the kinds one by one, and that of tools holds those events too."""

import sqlalchemy as sa
from alembic import op

revision = "0052"
down_revision = "0051"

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
    is_disclosed = " OR ".join([*(f"kind = '{kind}'" for kind in DISCLOSED), "changes IS NOT NULL"])
    _make_anew("events_disclosed_ix", ["account_id", "number"], is_disclosed)
    _make_anew("events_by_tool_ix", ["account_id", "tool", "number"], "opens_call OR kind != 'inbox.added'")


def _make_anew(name: str, columns: list[str], where: str) -> None:
    op.drop_index(name, "events")
    op.create_index(name, "events", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
