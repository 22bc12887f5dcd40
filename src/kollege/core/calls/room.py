"""How much a result may hold."""

from bisect import bisect
from itertools import accumulate
from typing import TypeVar

import msgspec
from pydantic_core import to_jsonable_python

from kollege.core.site import Origin

T = TypeVar("T")

RESULT_CHARACTERS = 40_000
# What Claude Code, Codex, Gemini CLI and opencode all pass on to their model uncut.
MCP_CHARACTERS = 16_000
# For a result's field names, flags and cursor.
FRAME_CHARACTERS = 200

# A result as it is sent. A list is encoded to be measured too, and msgspec takes a third of pydantic's time.
as_json = msgspec.json.Encoder(enc_hook=to_jsonable_python).encode


class Room:
    """What is left of one result. The first row always fits, however long it is, so that paging advances."""

    def __init__(self, origin: Origin, characters: int | None = None) -> None:
        self.is_tight = origin.over_mcp
        whole = characters or RESULT_CHARACTERS
        self.left = (min(whole, MCP_CHARACTERS) if self.is_tight else whole) - FRAME_CHARACTERS
        self._has_row = False

    @property
    def is_overfull(self) -> bool:
        """A client would cut this result, so whatever can be had elsewhere should make way for its one row."""
        return self.is_tight and self.left < 0

    def size(self, value: object) -> int:
        text = as_json(value)
        if not self.is_tight:
            return len(text.decode()) + 1
        # Codex counts the bytes of both copies of a result, and in one of them these two are escaped again.
        return len(text) + (text.count(b'"') + text.count(b"\\")) // 2 + 1

    def reserve(self, value: object) -> None:
        """For what stands beside the rows."""
        self.left -= self.size(value)

    def add(self, row: object) -> bool:
        """Whether it fits. If so, it has taken its room."""
        size = self.size(row)
        if size > self.left and self._has_row:
            return False
        self.left -= size
        self._has_row = True
        return True

    def share(self, entries: list[T], part: float = 1) -> list[T]:
        """For a list beside the rows: as many as fit in that part of a tight room, and at least one."""
        if not self.is_tight:
            return entries
        return entries[: bisect(list(accumulate(map(self.size, entries))), self.left * part) or 1]

    def start_of(self, text: str) -> str:
        """As much of it as fits a tight room."""
        if not self.is_tight:
            return text
        return text[: bisect(range(1, len(text) + 1), self.left, key=lambda length: self.size(text[:length]))]

    def take(self, rows: list[T]) -> list[T]:
        """The first rows, as far as they fit."""
        # Most pages fit, or nearly, and one look at the whole is faster than one at each row.
        size, count = self.size(rows), len(rows)
        while size > self.left and count > (0 if self._has_row else 1):
            count -= 1
            size -= self.size(rows[count])
        if count:
            self.left -= size
            self._has_row = True
        return rows[:count]
