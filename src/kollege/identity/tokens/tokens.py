"""Making, checking and revoking tokens. Only a digest is stored, so a secret is shown once."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ClauseElement, FromClause, Select, and_, func, or_, select

from kollege.core import events
from kollege.core.actor import Caller, Profile, Proof, Token, TokenKind, User
from kollege.core.errors import Invalid, Unauthorized
from kollege.core.ids import new_id
from kollege.core.language import Language
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import Condition, among, integer, string
from kollege.identity.accounts.memberships import account_ids_of
from kollege.identity.accounts.requirements import as_stored, proofs_in
from kollege.identity.accounts.rights import membership_of
from kollege.identity.accounts.tables import users
from kollege.identity.tokens.tables import TokenRow, tokens

# Starts an OAuth access token, which is valid at the MCP endpoint alone.
MCP_ONLY = "kol_mcp_"


class _CallerRow(Row):
    """A live token, and from `public_id` on its user."""

    id: int
    user_id: int
    digest: str
    kind: TokenKind
    profile: Profile
    modules: str | None
    account_id: int | None
    read_only: bool
    waker_id: int | None
    last_used_at: int | None
    kept_to: int | None
    proofs: str | None
    spared_in: str | None
    parent_digest: str | None
    public_id: str
    handle: str
    name: str
    owner_id: int | None
    time_zone: str
    language: Language | None


@dataclass(frozen=True)
class Issued:
    id: int
    public_id: str
    secret: str


def issue_token(
    tx: Transaction,
    user_id: int,
    *,
    kind: TokenKind = "token",
    name: str | None = None,
    profile: Profile = "basic",
    modules: Collection[str] | None = None,
    account_id: int | None = None,
    read_only: bool = False,
    expires_at: int | None = None,
    parent_id: int | None = None,
    waker_id: int | None = None,
    kept_to: int | None = None,
    proofs: Collection[Proof] = (),
) -> Issued:
    if account_id is not None and not membership_of(tx, account_id, user_id):
        raise Invalid(
            "account_id", "the user is not a member of this account.", de="Der Benutzer ist nicht in diesem Konto."
        )
    public_id, secret = new_id("tok"), f"kol_{secrets.token_hex(24)}"
    token_id = tx.add(
        tokens,
        public_id=public_id,
        user_id=user_id,
        kind=kind,
        digest=digest(secret),
        name=name,
        profile=profile,
        modules=None if modules is None else " ".join(sorted(set(modules))),
        account_id=account_id,
        read_only=read_only,
        parent_id=parent_id,
        waker_id=waker_id,
        kept_to=kept_to,
        proofs=as_stored(proofs),
        proved_at=tx.now if kind == "session" else None,
        created_at=tx.now,
        expires_at=expires_at,
    )
    _record(tx, "token.created", public_id, user_id, account_id)
    return Issued(token_id, public_id, secret)


def issue_access_token(tx: Transaction, grant: TokenRow, *, until: int, in_place_of: int | None) -> tuple[int, str]:
    """Gives its id and its secret. It stands for the grant, and may take over the row of an earlier one."""
    secret = MCP_ONLY + secrets.token_hex(24)
    fresh = {"digest": digest(secret), "created_at": tx.now, "expires_at": until}
    if in_place_of is not None:
        tx.update(tokens, {"id": in_place_of}, **fresh)
        return in_place_of, secret
    inherited = {"user_id": grant.user_id, "name": grant.name, "profile": grant.profile, "parent_id": grant.id}
    return tx.add(tokens, public_id=new_id("tok"), kind="access", **inherited, **fresh), secret


def extend_token(tx: Transaction, token_id: int, until: int) -> None:
    tx.update(tokens, {"id": token_id}, expires_at=until)


def mark_used(tx: Transaction, token_id: int) -> None:
    tx.update(tokens, {"id": token_id}, last_used_at=tx.now)


def revoke_token(tx: Transaction, token: TokenRow) -> None:
    if token.revoked_at is None:
        # The event locks the account, and every write takes an account's lock before any other.
        _record(tx, "token.revoked", token.public_id, token.user_id, token.account_id)
        tx.update(tokens, {"id": token.id}, revoked_at=tx.now)


def revoke_all_tokens(tx: Transaction, user_id: int) -> None:
    for token in live_tokens(tx, user_id):
        revoke_token(tx, token)


def revoke_the_old_owners_tokens(tx: Transaction, agent_id: int) -> None:
    """Whoever made an agent's tokens has seen them."""
    revoke_all_tokens(tx, agent_id)


def live_tokens(tx: Transaction, user_id: int) -> list[TokenRow]:
    return tx.rows(_live_tokens_of(), user=user_id, now=tx.now)


def digest(secret: str) -> str:
    """A secret is 192 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def caller_with(tx: Transaction, token_digest: str) -> Caller:
    return caller_from(tx, tx.row(by_digest(), digest=token_digest, now=tx.now), token_digest)


def live_among(tx: Transaction, digests: Collection[str]) -> dict[str, _CallerRow]:
    """By digest, for `caller_from`."""
    return {row.digest: row for row in tx.rows(_by_digests(), digests=digests, now=tx.now)}


def caller_from(tx: Transaction, row: _CallerRow | None, token_digest: str) -> Caller:
    if row is None:
        raise Unauthorized(
            "The token is missing, unknown, expired or revoked. Send a valid one as 'Authorization: Bearer …'.",
            de="Das Token fehlt, ist unbekannt, abgelaufen oder widerrufen. Sende 'Authorization: Bearer …'.",
            plain=("You are signed out. Sign in again.", "Du bist abgemeldet. Melde dich neu an."),
        )
    if row.kind == "access":
        # So the rate limit, the logs and open waits all know one token, however often the client refreshes.
        return caller_with(tx, row.parent_digest or "")
    modules = None if row.modules is None else frozenset(row.modules.split())
    is_agent = row.owner_id is not None
    return Caller(
        User(row.user_id, row.public_id, row.handle, row.name, is_agent, row.owner_id, row.time_zone, row.language),
        Token(
            row.id,
            row.kind,
            token_digest,
            row.profile,
            modules,
            row.account_id,
            row.read_only,
            row.waker_id,
            row.last_used_at,
            row.kept_to,
            proofs_in(row.proofs),
            spared_in(row.spared_in),
        ),
    )


def spared_in(stored: str | None) -> frozenset[int]:
    return frozenset(map(int, (stored or "").split()))


def set_proofs(tx: Transaction, token_id: int, proofs: Collection[Proof]) -> None:
    tx.update(tokens, {"id": token_id}, proofs=as_stored(proofs))


def mark_proved(tx: Transaction, token_id: int) -> None:
    tx.update(tokens, {"id": token_id}, proved_at=tx.now)


def spare_token(tx: Transaction, token: TokenRow, account_id: int) -> None:
    accounts = sorted(spared_in(token.spared_in) | {account_id})
    tx.update(tokens, {"id": token.id}, spared_in=" ".join(map(str, accounts)))


def is_live(token: FromClause = tokens) -> Condition:
    """Needs the parameter `now`."""
    return and_(token.c.revoked_at.is_(None), or_(token.c.expires_at.is_(None), token.c.expires_at > integer("now")))


def _record(tx: Transaction, kind: str, public_id: str, user_id: int, account_id: int | None) -> None:
    for reached in [account_id] if account_id else sorted(account_ids_of(tx, user_id)):
        events.record(tx, reached, kind, public_id, user_id=user_id)


def _callers() -> Select[*tuple[Any, ...]]:
    parent = tokens.alias("parent")
    return (
        select(
            *tokens.c["id", "user_id", "kind", "profile", "modules", "account_id", "read_only", "waker_id"],
            *tokens.c["last_used_at", "kept_to", "digest"],
            # A run gets in wherever the token that started it does.
            *(func.coalesce(parent.c[name], tokens.c[name]).label(name) for name in ("proofs", "spared_in")),
            parent.c.digest.label("parent_digest"),
            *users.c["public_id", "handle", "name", "owner_id", "time_zone", "language"],
        )
        .join_from(tokens, users, users.c.id == tokens.c.user_id)
        .outerjoin(parent, parent.c.id == tokens.c.parent_id)
        .where(is_live(), is_live(parent))
    )


@query(rows=_CallerRow)
def by_digest() -> ClauseElement:
    return _callers().where(tokens.c.digest == string("digest"))


@query(rows=_CallerRow)
def _by_digests() -> ClauseElement:
    return _callers().where(among(tokens.c.digest, "digests"))


@query(rows=TokenRow)
def _live_tokens_of() -> ClauseElement:
    return select(tokens).where(tokens.c.user_id == integer("user"), tokens.c.kind != "access", is_live())
