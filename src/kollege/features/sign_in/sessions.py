"""A signed-in browser holds a token of the kind `session` in its cookie."""

from kollege.core.clock import DAY
from kollege.core.site import Transaction
from kollege.features.accounts.memberships import lock_user
from kollege.features.auth.tables import tokens
from kollege.features.auth.tokens import issue_token, live_tokens, revoke_token
from kollege.features.sign_in.doors import Visit
from kollege.features.sign_in.tables import one_time_links, passwords

LIFETIME = 90 * DAY

# In this order, because each browser also names those that it descends from.
_BROWSERS = {"Edg/": "Edge", "OPR/": "Opera", "Firefox/": "Firefox", "Chrome/": "Chrome", "Safari/": "Safari"}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Mac": "macOS",
    "Linux": "Linux",
}


def start_session(tx: Transaction, visit: Visit, user_id: int) -> str:
    """Gives the cookie's value. The session that the browser had before ends."""
    if visit.caller:
        revoke_token(tx, tx.get(tokens, id=visit.caller.token.id))
    tx.origin.user_id = user_id
    name = _device_name(visit.user_agent)
    return issue_token(tx, user_id, kind="session", name=name, profile="full", expires_at=tx.now + LIFETIME).secret


def set_password(tx: Transaction, user_id: int, password_hash: str, *, keep_session: int | None = None) -> None:
    """Whoever knew the old password, or holds a link for a new one, is shut out."""
    lock_user(tx, user_id)
    tx.upsert(passwords, user_id=user_id, hash=password_hash)
    tx.delete(one_time_links, user_id=user_id)
    for token in live_tokens(tx, user_id):
        if token.kind == "session" and token.id != keep_session:
            revoke_token(tx, token)


def _device_name(user_agent: str) -> str:
    found = (next((name for mark, name in marks.items() if mark in user_agent), "") for marks in (_BROWSERS, _SYSTEMS))
    return ", ".join(filter(None, found)) or "Browser"
