"""The log: one JSON object a line on standard error, with neither secrets nor anything that users wrote."""

import logging
import traceback
from contextvars import ContextVar
from typing import Any

from pydantic_core import to_json

from kollege.core.clock import rfc3339

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Libraries quote requests in their messages, so of all others only the place in their code is logged.
_TRUSTED = ("kollege", "uvicorn.error")


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("kollege").setLevel(level.upper())


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        is_trusted = record.name.startswith(_TRUSTED)
        line: dict[str, Any] = {
            "time": rfc3339(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage() if is_trusted else f"logged at {record.filename}:{record.lineno}",
        }
        if current := request_id.get():
            line["request_id"] = current
        line |= getattr(record, "fields", {})
        if record.exc_info and record.exc_info[1]:
            line["exception"] = _describe(record.exc_info[1])
        return to_json(line).decode()


def _describe(error: BaseException) -> dict[str, Any]:
    """Its type and where it came from. An exception's own text may quote a message or a token."""
    frames = traceback.extract_tb(error.__traceback__)
    described: dict[str, Any] = {
        "type": type(error).__qualname__,
        "stack": [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames],
    }
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else filter(None, [error.__cause__])
    if listed := [_describe(cause) for cause in causes]:
        described["causes"] = listed
    return described
