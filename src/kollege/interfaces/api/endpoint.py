"""One route for all operations."""

import codecs
from difflib import get_close_matches
from typing import Any

from pydantic_core import from_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from kollege.core.errors import Invalid, NotFound, Refusal
from kollege.core.operation import Operation
from kollege.core.pipeline import Pipeline
from kollege.core.text import quoted
from kollege.interfaces import http
from kollege.interfaces.api import PREFIX


class ApiEndpoint:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = None
        try:
            body = await http.read_body(scope, receive)
            caller = await self._pipeline.authenticate(http.bearer_token(scope))
            operation = self._operation(scope["path"].removeprefix(PREFIX))
            call = self._pipeline.call(caller, operation, _arguments(body))
            result = await (http.while_connected(receive, call) if operation.wait else call)
        except Refusal as refusal:
            await http.send_refusal(send, refusal, http.language_for(scope, caller))
        except ClientDisconnect:
            pass
        else:
            await http.send_json(send, 200, result)

    def _operation(self, name: str) -> Operation:
        if operation := self._pipeline.operations.get(name):
            return operation
        nearest = get_close_matches(name[:80], self._pipeline.operations, n=1)
        raise NotFound(
            f"There is no tool {quoted(name)}. " + (f"Did you mean {nearest[0]}?" if nearest else "See /docs/agents."),
            de=f"Es gibt kein Tool {quoted(name)}. "
            + (f"Meintest du {nearest[0]}?" if nearest else "Siehe /docs/agents."),
        )


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        arguments = from_json(body.removeprefix(codecs.BOM_UTF8) or b"{}", allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise Invalid("arguments", f"not valid JSON ({error}).", de=f"kein gültiges JSON ({error}).") from None
    if not isinstance(arguments, dict):
        raise Invalid("arguments", "must be a JSON object.", de="muss ein JSON-Objekt sein.")
    return arguments
