"""What open waits and streams cost, and how soon a message reaches all of them."""

import asyncio
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from benchmarks import http
from benchmarks.busy.pages import open_pages, sign_in
from benchmarks.data.prose import Prose
from benchmarks.installation import Installation
from benchmarks.interfaces import INTERFACES, JSON_API
from benchmarks.peer.api import User
from benchmarks.peer.kollege_side import KollegeApi
from benchmarks.peer.wake import wait_in_vain
from benchmarks.process import PATIENCE_SECONDS, Server


@dataclass(frozen=True)
class Idling:
    megabytes: float
    share_of_a_core: float


async def idle(installed: Installation, server: Server, count: int, seconds: float) -> Idling:
    """Half are pages, and half are waits, through each interface in turn. Both renew themselves as real ones do."""
    team = installed.team
    sessions = sign_in(installed, list(islice(cycle(team.people), count // 2)))
    apis = [KollegeApi(interface, team.account_id) for interface in INTERFACES]
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        waits = []
        for member, api in islice(zip(cycle(team.members), cycle(apis)), count - len(sessions)):
            user = User(handle=member.handle, token=member.token)
            connection = await stack.enter_async_context(http.connect(server.port))
            cursor = None
            while (unread := await api.wait(user, 0, cursor).over(connection)).bodies:
                cursor = unread.cursor
            waits.append(tasks.create_task(wait_in_vain(connection, api, user, cursor)))
        async with open_pages(server.port, team.account_id, sessions):
            await asyncio.sleep(seconds / 20)
            before = server.cpu_seconds()
            await asyncio.sleep(seconds)
            idling = Idling(server.memory_megabytes(), (server.cpu_seconds() - before) / seconds)
        for wait in waits:
            wait.cancel()
    return idling


async def fan_out(installed: Installation, server: Server, count: int, messages: int) -> list[float]:
    """From the start of a send in #general until the last of that many people's pages has it."""
    team, prose, seconds = installed.team, Prose(Random(4)), []
    api, admin = KollegeApi(JSON_API, team.account_id), User(handle=team.admin.handle, token=team.admin.token)
    sessions = sign_in(installed, team.people[:count])
    async with open_pages(server.port, team.account_id, sessions) as pages, http.connect(server.port) as connection:
        for _ in range(1 + messages):
            await server.settle()
            body, started = prose.message(), time.perf_counter()
            message_id = await api.send(admin, "#general", body).over(connection)
            await server.settle()  # So that checking the first arrivals does not delay the last.
            async with asyncio.timeout(PATIENCE_SECONDS):
                seconds.append(max([await page.shows(message_id, body) for page in pages]) - started)
    return seconds[1:]
