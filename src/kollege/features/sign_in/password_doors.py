"""Signing in and out, and changing a password."""

from typing import Annotated

from typing_extensions import TypedDict

from kollege.core.errors import Invalid, Unauthorized
from kollege.core.fields import Done, Input, at_most
from kollege.core.site import Origin, Transaction
from kollege.features.accounts.memberships import lock_user
from kollege.features.accounts.tables import users
from kollege.features.accounts.users import bare_handle
from kollege.features.auth.tables import tokens
from kollege.features.auth.tokens import revoke_token
from kollege.features.sign_in import throttle
from kollege.features.sign_in.doors import Visit, door
from kollege.features.sign_in.links import find_link, use_link
from kollege.features.sign_in.passwords import NewPassword, Password, hash_password, matches
from kollege.features.sign_in.sessions import set_password, start_session
from kollege.features.sign_in.tables import passwords


class SignIn(Input):
    login: Annotated[str, at_most(254)]
    password: Password


@door
async def sign_in(visit: Visit, args: SignIn) -> Done:
    login = bare_handle(args.login)

    def begin(tx: Transaction) -> tuple[list[int], int | None, str | None]:
        # By the login as typed: counting by user would tell which handle and address belong together.
        counted = throttle.count_attempt(tx, _limits(visit, login))
        user = tx.get(users, email=login) if "@" in login else tx.get(users, handle=login)
        return counted, user and user.id, user and _stored_hash(tx, user.id)

    def finish(tx: Transaction) -> str:
        assert user_id
        lock_user(tx, user_id)
        if _stored_hash(tx, user_id) != stored:  # It was changed while this one was being checked.
            raise _wrong()
        throttle.forgive(tx, counted)
        return start_session(tx, visit, user_id)

    counted, user_id, stored = await visit.pipeline.write(Origin("sign_in"), begin, lane="attempts")
    if not await matches(stored, args.password):
        await visit.pipeline.journal.note_failed_sign_in(user_id or 0)
        raise _wrong()
    visit.new_cookie = await visit.write(finish)
    return {"ok": True}


@door
async def sign_out(visit: Visit, args: Input) -> Done:
    if caller := visit.caller:
        await visit.write(lambda tx: revoke_token(tx, tx.get(tokens, id=caller.token.id)))
    visit.new_cookie = ""
    return {"ok": True}


class ChangePassword(Input):
    current_password: Password = ""
    password: NewPassword


@door
async def change_password(visit: Visit, args: ChangePassword) -> Done:
    caller = visit.signed_in()

    def finish(tx: Transaction) -> None:
        lock_user(tx, caller.user.id)
        visit.pipeline.gate.confirm(tx, caller)
        set_password(tx, caller.user.id, new_hash, keep_session=caller.token.id)

    await require_password(visit, args.current_password)
    new_hash = await hash_password(args.password)
    await visit.write(finish)
    return {"ok": True}


async def require_password(visit: Visit, password: str) -> None:
    """Before a change by which a borrowed session could keep the login."""
    user = visit.signed_in().user

    def begin(tx: Transaction) -> tuple[list[int], str | None]:
        return throttle.count_attempt(tx, _limits(visit, user.handle)), _stored_hash(tx, user.id)

    counted, stored = await visit.pipeline.write(Origin(visit.door), begin, lane="attempts")
    # Someone who came in by a link may have none yet.
    if stored and not await matches(stored, password):
        raise Invalid("current_password", "is not your password.", de="ist nicht dein Passwort.")
    await visit.pipeline.write(Origin(visit.door), lambda tx: throttle.forgive(tx, counted), lane="attempts")


class OfLink(Input):
    secret: Annotated[str, at_most(200)]


class Whose(TypedDict):
    handle: str


@door
async def read_reset_link(visit: Visit, args: OfLink) -> Whose:
    return {"handle": await visit.read(lambda tx: tx.get(users, id=find_link(tx, "reset", args.secret).user_id).handle)}


class ResetPassword(OfLink):
    password: NewPassword


@door
async def reset_password(visit: Visit, args: ResetPassword) -> Done:
    def finish(tx: Transaction) -> str:
        user_id = use_link(tx, "reset", args.secret).user_id
        set_password(tx, user_id, new_hash)
        return start_session(tx, visit, user_id)

    await visit.read(lambda tx: find_link(tx, "reset", args.secret))
    new_hash = await hash_password(args.password)
    visit.new_cookie = await visit.write(finish)
    return {"ok": True}


@door
async def enter_by_link(visit: Visit, args: OfLink) -> Done:
    visit.new_cookie = await visit.write(
        lambda tx: start_session(tx, visit, use_link(tx, "enter", args.secret).user_id)
    )
    return {"ok": True}


def _limits(visit: Visit, login: str) -> dict[str, int]:
    """The tight limit is per address, so that a stranger cannot lock someone out with a few guesses."""
    return {f"login {login} from {visit.address}": 5, f"login {login}": 30, f"address {visit.address}": 50}


def _stored_hash(tx: Transaction, user_id: int) -> str | None:
    stored = tx.get(passwords, user_id=user_id)
    return stored.hash if stored else None


def _wrong() -> Unauthorized:
    return Unauthorized("The name or the password is wrong.", de="Der Name oder das Passwort stimmt nicht.")
