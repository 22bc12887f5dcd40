"""The runner's side of the protocol. It passes on steps and requests, and offers neither files nor a terminal."""

import asyncio
import logging
from functools import partial
from itertools import count
from typing import Any

from acp.schema import AllowedOutcome, DeniedOutcome, PermissionOption, RequestPermissionResponse, ToolCallUpdate

from kollege.interfaces.cli.output import CommandError
from kollege.interfaces.runner.acp.progress import Progress
from kollege.interfaces.runner.acp.wording import as_line, detail_of, title_of
from kollege.interfaces.runner.server import Waits, countdown, persist
from kollege.interfaces.runner.supervision import Supervision

REPORT_SECONDS = 1
REPORT_PATIENCE_SECONDS = 10
WAIT_SECONDS = 20
MAX_OPTIONS = 10
# After so many in a row nobody is there, and a program that keeps asking must not hold its conversation for ever.
MAX_EXPIRED = 3

log = logging.getLogger(__name__)


class RunClient:
    def __init__(self, supervision: Supervision, permission_timeout: int) -> None:
        self.progress = Progress()
        self._supervision, self._permission_timeout = supervision, permission_timeout
        self._server = Waits(supervision.server)
        self._reporting, self._asking = asyncio.Lock(), asyncio.Lock()
        self._keys, self._expired = count(), 0

    def hang_up(self) -> None:
        """Every request is answered as cancelled from now on."""
        self._server.hang_up()

    async def session_update(self, update: Any, **_: Any) -> None:
        self.progress.follow(update)

    async def request_permission(
        self, tool_call: ToolCallUpdate, options: list[PermissionOption], **_: Any
    ) -> RequestPermissionResponse:
        call = self.progress.asked(tool_call)
        allowing = [option for option in options if option.kind.startswith("allow")][:MAX_OPTIONS]
        request = {"title": title_of(call), "detail": detail_of(call), "options": [_offer(each) for each in allowing]}
        async with self._asking:
            is_worth_asking = allowing and self._expired < MAX_EXPIRED
            answer: dict[str, Any] = await self._ask(request) if is_worth_asking else {"state": "rejected"}
        if answer.get("state") == "allowed":
            chosen: PermissionOption | None = allowing[answer["option"]]
        else:
            self.progress.rejected(tool_call)
            chosen = next((option for option in options if option.kind == "reject_once"), None)
        if not (answer and chosen) or self._server.hung_up.is_set():
            return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))
        return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=chosen.option_id))

    async def keep_reporting(self) -> None:
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            await asyncio.shield(self.report())

    async def report(self) -> None:
        """Steps that cannot be stored are no reason to fail the run."""
        async with self._reporting:
            if steps := self.progress.take_steps():
                await self._call("run_report", patience=REPORT_PATIENCE_SECONDS, steps=steps)

    async def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Gives nothing if the run has ended meanwhile."""
        await self.report()
        seconds = self._permission_timeout
        ask = partial(self._call, "run_request_permission", patience=seconds, key=str(next(self._keys)), **request)
        with self._supervision.off_the_clock():
            try:
                answer: dict[str, Any] = {"state": "open"}
                while answer.get("state") == "open":
                    waiting = asyncio.create_task(ask(expires_in_seconds=seconds, wait_seconds=WAIT_SECONDS))
                    answer = await asyncio.shield(waiting)
            except asyncio.CancelledError:  # The program has taken its request back.
                await ask(expires_in_seconds=0)
                await waiting  # Or it could open this request anew, in place of the next.
                raise
        self._expired = self._expired + 1 if answer.get("state") == "expired" else 0
        return answer

    async def _call(self, tool: str, *, patience: float, **arguments: Any) -> dict[str, Any]:
        """Gives nothing if it fails."""
        if self._server.hung_up.is_set():
            return {}
        call = partial(self._server.call, tool, self._supervision.run | arguments)
        try:
            return await asyncio.to_thread(persist, call, self._server.hung_up, patience=countdown(patience))
        except CommandError as failure:
            if failure.code != "conflict" and not self._server.hung_up.is_set():  # The lease tells of a run's end.
                log.warning("%s: %s failed: %s", self._supervision.run["run_id"], tool, failure)
            return {}


def _offer(option: PermissionOption) -> dict[str, Any]:
    return {"name": as_line(option.name) or option.kind, "always": option.kind == "allow_always"}
