"""Whether an answer's author is blocked. Earlier answers keep what their digests said, which was guessed like this."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_NO = r"no|none|nope|nothing|not really|n a|na|all good|nein|nee?|nichts|nix|kein(e[rs]?|s)?|alles gut"
_BLOCKERS = r"blockers?|blocking( me)?|impediments?|blockaden?|hindernisse"
_FOR_NOW = (
    r"at the moment|right now|for now|so far|today|currently"
    r"|aktuell|derzeit|momentan|im moment|zur ?zeit|gerade|heute|bisher|bislang"
)
_NOTHING = re.compile(rf"((({_NO})( ({_BLOCKERS}))?|{_FOR_NOW}) )*")


def upgrade() -> None:
    op.add_column("standup_answers", sa.Column("blocked", sa.Boolean(), server_default=sa.false(), nullable=False))
    connection = op.get_bind()
    rows = connection.execute(sa.text("SELECT id, blocker, answers FROM standup_answers WHERE blocker IS NOT NULL"))
    if blocked := [{"id": row.id} for row in rows if _was_listed(json.loads(row.answers), row.blocker)]:
        connection.execute(sa.text("UPDATE standup_answers SET blocked = TRUE WHERE id = :id"), blocked)


def _was_listed(answers: list[str], place: int) -> bool:
    if place >= len(answers) or not (text := answers[place]).strip():
        return False
    return len(text) > 40 or not _NOTHING.fullmatch("".join(f"{word} " for word in re.findall(r"\w+", text.casefold())))
