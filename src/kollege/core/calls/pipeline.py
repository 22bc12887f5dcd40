"""The one way by which a call from any interface reaches its handler. Its steps stand in their order."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from kollege.core import events
from kollege.core.actor import Actor, Caller
from kollege.core.calls import idempotency
from kollege.core.calls.failures import as_refusal, half_done
from kollege.core.calls.fields import AccountInput, Input
from kollege.core.calls.operation import Operation, Result
from kollege.core.calls.oversight import Gate, Journal, RunWatch, Supervise, WatchedCall
from kollege.core.calls.rate_limit import RateLimit
from kollege.core.calls.shared.reads import Question, SharedReads
from kollege.core.calls.token_use import TokenUse
from kollege.core.calls.transactions import Transactions
from kollege.core.calls.validation import validate
from kollege.core.errors import ApprovalPending, Fault, Refusal, Unavailable
from kollege.core.follower import Audience, Follower
from kollege.core.site import Origin, Site, Transaction

# Validating parses Markdown, which can take half a second on a long, odd text.
LONG_TEXT = 1_000


@dataclass(slots=True)
class _Call:
    origin: Origin
    caller: Caller
    operation: Operation
    # As the caller sent them.
    arguments: dict[str, Any]
    of_run: WatchedCall | None = None


class Pipeline(Transactions):
    def __init__(
        self,
        site: Site,
        operations: Mapping[str, Operation],
        gate: Gate,
        supervise: Supervise,
        journal: Callable[[Transactions], Journal],
        run_watch: Callable[[Transactions], RunWatch],
        audience: Audience,
    ) -> None:
        super().__init__(site, Follower(site, audience))
        self.operations = operations
        self.gate = gate
        self.journal = journal(self)
        self.run_watch = run_watch(self)
        self._supervise = supervise
        self._rate_limit = RateLimit(site.settings.rate_limit, site.clock)
        self._shared_reads = SharedReads(site, gate)
        self._token_use = TokenUse(self, gate)

    async def authenticate(self, secret: str | None) -> Caller:
        caller = await self.look_up(Origin("authenticate"), lambda tx: self.gate.authenticate(tx, secret))
        self._token_use.note(caller)
        return caller

    async def call(
        self, caller: Caller, operation: Operation, arguments: dict[str, Any], *, over_mcp: bool = False
    ) -> Result:
        """Raises nothing but a `Refusal`."""
        call = _Call(Origin.of(caller, operation.name, over_mcp=over_mcp), caller, operation, arguments)
        try:
            self._check_token(call)
            args = await self._read_arguments(call)
            await self.journal.before(operation)
            await self.run_watch.before(operation)
            actor, result = await self._transact(call, args, confirm=operation.writes)
            if operation.wait and isinstance(actor, Actor):
                result = await self._wait(call, args, actor, result, operation.wait)
            self._count_for_audit(call, actor)
            result = await self._complete(call, args, actor, result)
            if call.of_run:
                call.of_run.mark_if_narrowed(result)
            return result
        except (ApprovalPending, Unavailable):
            raise
        except Refusal as refusal:
            await self.journal.note_refusal(caller, operation.name, arguments.get("account_id"), refusal)
            raise

    def _check_token(self, call: _Call) -> None:
        if call.caller.token.kind != "hosted":
            self._rate_limit.count(call.caller.token.id)
        if refusal := call.operation.refusal_for(call.caller.token):
            raise refusal

    async def _read_arguments(self, call: _Call) -> Input:
        """Before the write queue, so that parsing a text holds up nobody else's commit."""
        operation, arguments = call.operation, call.arguments
        try:
            if max(map(len, map(str, arguments.values())), default=0) > LONG_TEXT:
                return await asyncio.to_thread(validate, operation.input, arguments)
            return validate(operation.input, arguments)
        except Refusal:
            # Whoever may not make the call at all hears that first.
            if operation.in_account:
                named = validate(AccountInput, {key: arguments[key] for key in arguments.keys() & {"account_id"}})
                await self.read(call.origin, lambda tx: self._admit(tx, call.caller, operation, named, confirm=False))
            raise
        except Exception as error:
            raise as_refusal(error, call.origin) from None

    async def _transact(self, call: _Call, args: Input, *, confirm: bool) -> tuple[Caller, Result]:
        """`confirm` checks the token again, where time has passed since it was authenticated."""
        operation, caller = call.operation, call.caller
        account_id = args.account_id if isinstance(args, AccountInput) else None

        def work(tx: Transaction) -> tuple[Caller, Result | ApprovalPending]:
            if operation.writes:
                self._lock(tx, caller, account_id)
            actor = self._admit(tx, caller, operation, args, confirm=confirm)
            if isinstance(actor, Actor) and actor.is_run:
                call.of_run = self.run_watch.begin(tx, actor, operation)
            return actor, self._run_handler(tx, call, actor, args)

        try:
            if operation.writes:
                lane = account_id or caller.user.public_id
                actor, result = await self.write(call.origin, work, lane=lane, slow=bool(operation.slow))
            else:
                actor, result = await self.read(call.origin, work, slow=operation.slow)
            if isinstance(result, ApprovalPending):
                raise result
            return actor, result
        finally:
            if call.of_run:
                await call.of_run.end()

    def _lock(self, tx: Transaction, caller: Caller, account_id: str | None) -> None:
        """The lock comes first: rights that were checked before it could be gone by the commit."""
        if account_id is None:
            self.gate.lock_user(tx, caller.user.id)
        else:
            events.lock_account(tx, account_id)
        tx.now = self.site.clock()  # Not from before the wait for the lock: times must rise with row ids.

    def _admit(self, tx: Transaction, caller: Caller, operation: Operation, args: Input, *, confirm: bool) -> Caller:
        if not isinstance(args, AccountInput):
            return self.gate.confirm(tx, caller) if confirm else caller
        actor = (self.gate.enter_again if confirm else self.gate.enter)(tx, caller, args.account_id)
        operation.admit(actor)
        return actor

    def _run_handler(self, tx: Transaction, call: _Call, actor: Caller, args: Input) -> Result | ApprovalPending:
        if call.operation.writes and isinstance(actor, Actor) and actor.user.is_agent:
            return self._supervise(tx, actor, call.operation, args, call.arguments)
        return idempotency.run_once(tx, actor, call.operation, args)

    async def _wait(
        self, call: _Call, args: Input, actor: Actor, result: Result, seconds_for: Callable[[Any, Any], float]
    ) -> Result:
        """Runs the whole transaction again whenever an event concerns the caller, so a revocation holds at once."""
        if actor.user.is_agent and not actor.is_run:
            await self._token_use.note_wait(actor)
        if seconds_for(args, result) <= 0:
            return result
        started = time.monotonic()
        async with self.follower.listen(actor.account.id, actor.user.id) as bell:
            while True:
                call.origin.recorded_events_in = ()
                _, result = await self._transact(call, args, confirm=True)
                remaining = seconds_for(args, result) - (time.monotonic() - started)
                if remaining <= 0 or self.follower.closing:
                    return result
                await bell.wait(remaining)

    def _count_for_audit(self, call: _Call, actor: Caller) -> None:
        """A call that has recorded an event is in the audit log already."""
        if isinstance(actor, Actor) and not call.origin.recorded_events_in:
            self.journal.note_call(actor, call.operation)

    async def _complete(self, call: _Call, args: Input, actor: Caller, result: Result) -> Result:
        """What an operation does after its commit, such as moving a file's bytes."""
        if call.operation.then is None:
            return result
        try:
            completed: Result = await call.operation.then(self, call.origin, actor, args, result)
        except Exception as error:
            failure = as_refusal(error, call.origin)
            raise (half_done() if call.operation.writes and isinstance(failure, Fault) else failure) from None
        return completed

    async def read_for_link(self, caller: Caller, operation: Operation, args: Input) -> tuple[Caller, Result]:
        """A link stands for its maker's token, which is checked again. Following it does not count as a call."""
        return await self._transact(_Call(Origin.of(caller, operation.name), caller, operation, {}), args, confirm=True)

    async def read_shared(self, caller: Caller, question: Question) -> tuple[Actor, Any]:
        """A short read that many streams make at once. Those with the same answer share it, so none may change it."""
        try:
            return await self._shared_reads.read(caller, question)
        except Exception as error:
            raise as_refusal(error, Origin.of(caller, question.operation.name)) from None

    async def tools_for(self, caller: Caller) -> list[Operation]:
        """What the token allows, in modules that are on in an account it reaches."""
        modules = await self.read(Origin("tools/list"), lambda tx: self.gate.modules_reached(tx, caller))
        return [
            op
            for op in self.operations.values()
            if op.is_tool and (op.module is None or op.module in modules) and not op.refusal_for(caller.token)
        ]

    async def finish(self) -> None:
        await self._token_use.finish()
        await self.journal.flush()
        await self.run_watch.finish()
        await self.site.database.finish_writes()
