"""Keyset paging: a cursor holds the last row's sort key, so new rows cause neither repeats nor skips."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field, WithJsonSchema
from pydantic_core import to_json

from kollege.core.errors import Invalid
from kollege.core.fields import AccountInput
from kollege.core.site import Transaction
from kollege.db.query import Row

T = TypeVar("T")

DEFAULT_LIMIT = 50
MAX_LIMIT = 200
RESULT_CHARACTERS = 40_000
# Larger than any row id: where a list that runs backwards starts.
NEWEST = 2**62

# Published without its minimum, which would tell a model nothing in every list.
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT), WithJsonSchema({"type": "integer", "maximum": MAX_LIMIT})]


class PagedInput(AccountInput):
    limit: Limit | None = Field(default=None, description="Default 50.")
    cursor: str | None = Field(default=None, description="Last next_cursor.")


class Page:
    """One page of the list called `name`. Query `fetch` rows past `position`, then `close` it."""

    def __init__(self, tx: Transaction, args: PagedInput, name: str, *, start: Any) -> None:
        self._site = tx.site
        self._purpose = f"{args.account_id} {name}"
        self.limit = args.limit or DEFAULT_LIMIT
        self.fetch = self.limit + 1
        self.position = self._site.unseal(self._purpose, args.cursor) if args.cursor else start
        if args.cursor and self.position is None:
            raise Invalid(
                "cursor",
                "is not a next_cursor of this list. Pass it unchanged, or leave it out to start again.",
                de="ist kein next_cursor dieser Liste. Gib ihn unverändert an oder lass ihn weg.",
            )

    def close(
        self, rows: Sequence[Row], describe: Callable[[Sequence[Row]], list[T]], key: Callable[[Row], Any]
    ) -> tuple[list[T], str | None]:
        """The described rows that fit, and the cursor for the rest."""
        # Whoever asks for more rows than the default gets room for them.
        room = RESULT_CHARACTERS * max(self.limit, DEFAULT_LIMIT) // DEFAULT_LIMIT
        shown = fitting(describe(rows[: self.limit]), room)
        return shown, self.cursor_at(key(rows[len(shown) - 1])) if len(shown) < len(rows) else None

    def cursor_at(self, position: Any) -> str:
        return self._site.seal(self._purpose, position)


def fitting(items: list[T], room: int) -> list[T]:
    """The first items whose JSON fits into `room` characters, and at least one, so that paging always advances."""
    if len(to_json(items)) <= room:
        return items
    for count, item in enumerate(items):
        room -= len(to_json(item).decode()) + 1
        if room < 0:
            return items[: max(count, 1)]
    return items
