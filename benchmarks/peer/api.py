"""What both products can do, in common terms, so that each workload and its checks are written once."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from benchmarks.http import Connection, Reply
from benchmarks.process import Server

T = TypeVar("T", covariant=True)

SEARCH_HITS = 10
WARM_UP_SECONDS = 1


@dataclass(slots=True)
class Call(Generic[T]):
    request: bytes
    read: Callable[[Reply], T]

    def send(self, connection: Connection) -> Awaitable[Reply]:
        return connection.exchange(self.request)

    async def over(self, connection: Connection) -> T:
        return self.read(await self.send(connection))


@dataclass(slots=True)
class Series(Generic[T]):
    """Calls that are made one after the other, and count as one."""

    calls: list[Call[Any]]
    join: Callable[[list[Any]], T]

    async def send(self, connection: Connection) -> list[Reply]:
        return [await call.send(connection) for call in self.calls]

    def read(self, replies: list[Reply]) -> T:
        return self.join([call.read(reply) for call, reply in zip(self.calls, replies, strict=True)])


class User(BaseModel):
    handle: str
    token: str


class Channel(BaseModel):
    id: str
    members: list[User]
    # Bodies by id, oldest first.
    messages: dict[str, str] = {}


class Crowd(BaseModel):
    """What a server holds when a measurement begins."""

    users: list[User]
    channels: list[Channel]
    dm: Channel


class Messages(NamedTuple):
    # By id, oldest first.
    bodies: dict[str, str]
    cursor: str | None


class Api(Protocol):
    def whoami(self, user: User) -> Call[str]:
        """Gives the handle."""

    def create_channel(self, user: User, name: str) -> Call[str]: ...

    def join(self, user: User, channel_id: str) -> Call[object]: ...

    def open_dm(self, user: User, partner: User) -> Call[str]: ...

    def accept_dm(self, user: User, channel_id: str) -> Call[object] | None: ...

    def members(self, user: User, channel_id: str) -> Call[set[str]]: ...

    def send(self, user: User, channel_id: str, body: str) -> Call[str]: ...

    def history(self, user: User, channel_id: str, limit: int, cursor: str | None = None) -> Call[Messages]:
        """The cursor goes back in time."""

    def search(self, user: User, word: str) -> Call[list[str]]:
        """Gives the ids of the newest `SEARCH_HITS` messages."""

    def wait(self, user: User, seconds: int, cursor: str | None) -> Call[Messages]:
        """For messages to the user that are newer than the cursor."""


@dataclass(frozen=True)
class Side:
    product: str
    name: str
    api: Api
    crowd: Crowd
    durability: str
    # A new process on a new copy of the prepared data.
    start: Callable[[], AbstractAsyncContextManager[Server]]
    warm_up_seconds: float = WARM_UP_SECONDS
