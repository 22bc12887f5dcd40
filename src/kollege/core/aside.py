"""Slow computing that a write finds it needs, such as parsing a stored text, done while the writer is free."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class _NotYetError(Exception):
    """Its arguments are a function and that function's."""


class Aside:
    """The write is undone, the function runs in a thread, and the write starts over and finds the outcome."""

    def __init__(self) -> None:
        self._outcomes: dict[tuple[Any, ...], asyncio.Future[Any]] = {}

    def __call__(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """For a function that depends on its arguments alone."""
        if (function, *arguments) not in self._outcomes:
            raise _NotYetError(function, *arguments)
        result: T = self._outcomes[function, *arguments].result()
        return result

    async def until_done(self, write: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await write()
            except _NotYetError as wanted:
                outcome = self._outcomes[wanted.args] = asyncio.ensure_future(asyncio.to_thread(*wanted.args))
                await asyncio.gather(outcome, return_exceptions=True)


def on_the_spot(function: Callable[..., T], *arguments: Hashable) -> T:
    """For transactions outside the write queue."""
    return function(*arguments)
