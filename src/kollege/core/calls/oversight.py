"""What the pipeline asks of the features that own tokens, runs, approvals and the audit log."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from kollege.core.actor import Actor, Caller
from kollege.core.calls.fields import Input
from kollege.core.calls.operation import Operation, Result
from kollege.core.errors import ApprovalPending, Refusal
from kollege.core.site import Transaction


class Gate(Protocol):
    """Tokens and memberships."""

    def authenticate(self, tx: Transaction, secret: str | None) -> Caller: ...

    def confirm(self, tx: Transaction, caller: Caller) -> Caller:
        """The same caller as they stand now. Raises if the token has ended meanwhile."""

    def note_use(self, tx: Transaction, caller: Caller) -> None: ...

    def note_wait(self, tx: Transaction, agent: Actor) -> None: ...

    def enter(self, tx: Transaction, caller: Caller, account_id: str) -> Actor: ...

    def enter_again(self, tx: Transaction, caller: Caller, account_id: str) -> Actor:
        """Does `confirm` and `enter`."""

    def entrance_for(self, tx: Transaction, callers: Sequence[Caller], account_id: str) -> Callable[[Caller], Actor]:
        """Reads for all of them at once. What it gives does `enter_again` for one."""

    def lock_user(self, tx: Transaction, user_id: int) -> None: ...

    def modules_reached(self, tx: Transaction, caller: Caller) -> frozenset[str]: ...


class Supervise(Protocol):
    def __call__(
        self, tx: Transaction, actor: Actor, operation: Operation, args: Input, arguments: dict[str, Any]
    ) -> Result | ApprovalPending:
        """Run an agent's write, or hold it. That refusal is given and not raised, so that the request is committed."""


class Journal(Protocol):
    """The audit log, for calls that the event log does not know of."""

    def note_call(self, actor: Actor, operation: Operation) -> None: ...

    async def note_refusal(self, caller: Caller, tool: str, account_id: object, refusal: Refusal) -> None: ...

    async def note_failed_sign_in(self, user_id: int) -> None: ...

    async def before(self, operation: Operation) -> None:
        """Stores what it has counted so far, if this operation is about to list it."""

    async def flush(self) -> None: ...


class WatchedCall(Protocol):
    """One call of a run."""

    async def end(self) -> None:
        """Before the run gets its result, or its refusal. Stores what it has been given."""

    def mark_if_narrowed(self, result: Result) -> None: ...


class RunWatch(Protocol):
    async def before(self, operation: Operation) -> None:
        """Stores the steps that it has gathered, if this operation must find them."""

    def begin(self, tx: Transaction, run: Actor, operation: Operation) -> WatchedCall:
        """Sets `tx.sources`."""

    async def finish(self) -> None: ...
