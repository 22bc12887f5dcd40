"""How a feature learns of changes in one that it builds on, which never imports it."""

from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class Hook(Generic[P, R]):
    """Listeners run at once, inside the caller's transaction."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, R]] = []

    def listen(self, listener: Callable[P, R]) -> Callable[P, R]:
        self._listeners.append(listener)
        return listener

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        return [listener(*args, **kwargs) for listener in self._listeners]
