"""The work whose rate is measured. Each checks every reply, and reads back every write."""

from collections.abc import Awaitable, Callable, Iterator
from itertools import cycle
from random import Random

from benchmarks import http
from benchmarks.data.prose import Prose
from benchmarks.peer.api import SEARCH_HITS, Channel, Messages, Series, Side, User
from benchmarks.peer.crowd import TALKERS
from benchmarks.peer.load import Rate, drive, measure
from benchmarks.process import Server

Workload = Callable[[Server, Side, float], Awaitable[Rate]]

READ = 50


async def whoami(server: Server, side: Side, seconds: float) -> Rate:
    calls = [(user, side.api.whoami(user)) for user in side.crowd.users[:TALKERS]]
    outcome = await measure(server, cycle(calls), seconds, side.warm_up_seconds)
    assert all(handle == user.handle for user, handle in outcome.results)
    return outcome.rate


async def send(server: Server, side: Side, seconds: float) -> Rate:
    prose = Prose(Random(1))
    posts = zip(cycle(_seats(side)), cycle([prose.message() for _ in range(5_003)]))
    calls = (((channel.id, body), side.api.send(user, channel.id, body)) for (user, channel), body in posts)
    outcome = await measure(server, calls, seconds, side.warm_up_seconds)
    assert len({message_id for _, message_id in outcome.results}) == len(outcome.results)
    for channel in side.crowd.channels:
        sent = {message_id: body for (channel_id, body), message_id in outcome.results if channel_id == channel.id}
        assert await _whole_history(server, side, channel) == channel.messages | sent
    return outcome.rate


async def read(server: Server, side: Side, seconds: float) -> Rate:
    async with http.connect(server.port) as connection:
        calls = [(channel, await _last_messages(connection, side, user, channel)) for user, channel in _seats(side)]
    outcome = await measure(server, cycle(calls), seconds, side.warm_up_seconds)
    assert all(found == list(channel.messages.items())[-READ:] for channel, found in outcome.results)
    return outcome.rate


async def open_dm(server: Server, side: Side, seconds: float) -> Rate:
    outcome = await measure(
        server,
        ((pair, side.api.open_dm(*pair)) for pair in _strangers(side.crowd.users)),
        seconds,
        side.warm_up_seconds,
    )
    checks = await drive(server, ((pair, side.api.members(pair[0], dm_id)) for pair, dm_id in outcome.results))
    assert all(handles == {user.handle for user in pair} for pair, handles in checks.results)
    return outcome.rate


async def search(server: Server, side: Side, seconds: float) -> Rate:
    """For a word of a message that the user can see, so frequent words are sought as often as they are written."""
    random, calls = Random(2), []
    for user, channel in _seats(side) * 10:
        message_id, body = random.choice(list(channel.messages.items()))
        if words := [word for word in body.split() if word.isalpha() and word.isascii() and len(word) > 3]:
            calls.append((message_id, side.api.search(user, random.choice(words))))
    outcome = await measure(server, cycle(calls), seconds, side.warm_up_seconds)
    known = {message_id for channel in side.crowd.channels for message_id in channel.messages}
    for message_id, hits in outcome.results:
        assert known.issuperset(hits)
        assert message_id in hits or len(hits) == SEARCH_HITS
    return outcome.rate


WORKLOADS: dict[str, tuple[str, Workload]] = {
    "whoami": ("whoami", whoami),
    "send": ("send a message", send),
    "read": (f"read the last {READ}", read),
    "dm": ("open a new DM", open_dm),
    "search": ("search", search),
}


def _seats(side: Side) -> list[tuple[User, Channel]]:
    seats = [(user, channel) for channel in side.crowd.channels for user in channel.members]
    Random(0).shuffle(seats)
    return seats


def _strangers(users: list[User]) -> Iterator[tuple[User, User]]:
    """Pairs that have no DM yet. Each user has a turn before anyone has a second."""
    for distance in range(2, len(users) // 2):
        yield from zip(users, users[distance:] + users[:distance], strict=True)


async def _last_messages(
    connection: http.Connection, side: Side, user: User, channel: Channel
) -> Series[list[tuple[str, str]]]:
    """A page over MCP may hold fewer. The cursors are found beforehand, since replies are read after the clock."""
    calls, missing, cursor = [], READ, None
    while missing > 0:
        calls.append(side.api.history(user, channel.id, missing, cursor))
        bodies, cursor = await calls[-1].over(connection)
        missing -= len(bodies)
        assert cursor or not missing
    return Series(calls, _oldest_first)


def _oldest_first(pages: list[Messages]) -> list[tuple[str, str]]:
    return [message for page in reversed(pages) for message in page.bodies.items()]


async def _whole_history(server: Server, side: Side, channel: Channel) -> dict[str, str]:
    bodies: dict[str, str] = {}
    cursor = None
    async with http.connect(server.port) as connection:
        while True:
            page = await side.api.history(channel.members[0], channel.id, 200, cursor).over(connection)
            bodies |= page.bodies
            if not (cursor := page.cursor):
                return bodies
