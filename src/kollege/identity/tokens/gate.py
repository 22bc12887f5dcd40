"""The pipeline's questions about tokens and memberships, answered from the database on every call."""

from collections.abc import Callable, Sequence

from kollege.core.actor import Actor, Caller
from kollege.core.site import Transaction
from kollege.identity.accounts import memberships, rights
from kollege.identity.tokens import tokens


class TokenGate:
    def authenticate(self, tx: Transaction, secret: str | None) -> Caller:
        return tokens.caller_with(tx, tokens.digest(secret or ""))

    def confirm(self, tx: Transaction, caller: Caller) -> Caller:
        return _in_browser_of(caller, tokens.caller_with(tx, caller.token.digest))

    def note_use(self, tx: Transaction, caller: Caller) -> None:
        if caller.token.awaits_first_use:
            memberships.nudge_user(tx, caller.user.id, "token.used")
        tokens.mark_used(tx, caller.token.id)

    def note_wait(self, tx: Transaction, agent: Actor) -> None:
        memberships.note_wait(tx, agent.account.id, agent.user.id)

    def enter(self, tx: Transaction, caller: Caller, account_id: str) -> Actor:
        return rights.enter(tx, caller, account_id)

    def enter_again(self, tx: Transaction, caller: Caller, account_id: str) -> Actor:
        whose = {"digest": caller.token.digest, "user": caller.user.id, "account": account_id, "now": tx.now}
        token, membership = tx.row_of_each(tokens.by_digest(), rights.in_account(), **whose)
        confirmed = _in_browser_of(caller, tokens.caller_from(tx, token, caller.token.digest))
        return rights.enter_with(tx, confirmed, account_id, membership)

    def entrance_for(self, tx: Transaction, callers: Sequence[Caller], account_id: str) -> Callable[[Caller], Actor]:
        live = tokens.live_among(tx, [caller.token.digest for caller in callers])
        own = rights.memberships_in(tx, account_id, [caller.user.id for caller in callers])

        def enter(caller: Caller) -> Actor:
            rows = token, membership = live.get(caller.token.digest), own.get(caller.user.id)
            if isinstance(caller, Actor) and caller.made_from == rows:
                return caller
            confirmed = _in_browser_of(caller, tokens.caller_from(tx, token, caller.token.digest))
            actor = rights.enter_with(tx, confirmed, account_id, membership)
            actor.made_from = None if actor.is_run else rows  # A run also rests on its waker's membership.
            return actor

        return enter

    def lock_user(self, tx: Transaction, user_id: int) -> None:
        memberships.lock_user(tx, user_id)

    def modules_reached(self, tx: Transaction, caller: Caller) -> frozenset[str]:
        reached = rights.accounts_reached(tx, caller)
        return frozenset(module for account, _ in reached for module in account.modules.split())


def _in_browser_of(caller: Caller, confirmed: Caller) -> Caller:
    confirmed.user.browser_language = caller.user.browser_language
    return confirmed
