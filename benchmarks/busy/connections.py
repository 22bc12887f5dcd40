"""What open waits and streams cost, and how soon a message reaches all of them."""

import asyncio
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from benchmarks import http
from benchmarks.busy.pages import HEARTBEAT_SECONDS, open_pages, sign_in
from benchmarks.data.prose import Prose
from benchmarks.installation import Installation
from benchmarks.interfaces import INTERFACES, JSON_API
from benchmarks.peer.api import User
from benchmarks.peer.kollege_side import KollegeApi
from benchmarks.peer.wake import WAIT_SECONDS, wait_in_vain
from benchmarks.process import PATIENCE_SECONDS, Server

# Long enough for the server to ping each page and to check its token once.
SILENT_SECONDS = 40


@dataclass(frozen=True)
class Idling:
    megabytes: float
    share_of_a_core: float


async def idle(installed: Installation, server: Server, count: int) -> tuple[Idling, Idling]:
    """Half are pages, and half are waits, through each interface in turn.

    First no client says anything. Then they go on as real ones do: pages report, and waits are renewed.
    """
    team = installed.team
    sessions = sign_in(installed, list(islice(cycle(team.people), count // 2)))
    apis = [KollegeApi(interface, team.account_id) for interface in INTERFACES]

    async def watch(seconds: float) -> Idling:
        before = server.cpu_seconds()
        await asyncio.sleep(seconds)
        return Idling(server.memory_megabytes(), (server.cpu_seconds() - before) / seconds)

    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        waits = []
        for member, api in islice(zip(cycle(team.members), cycle(apis)), count - len(sessions)):
            user = User(handle=member.handle, token=member.token)
            connection = await stack.enter_async_context(http.connect(server.port))
            cursor = None
            while (unread := await api.wait(user, 0, cursor).over(connection)).bodies:
                cursor = unread.cursor
            waits.append((connection, api, user, cursor))
        pages = await stack.enter_async_context(open_pages(server.port, team.account_id, sessions, reporting=False))
        running = [tasks.create_task(wait_in_vain(*wait)) for wait in waits]
        await asyncio.sleep(WAIT_SECONDS - SILENT_SECONDS - 1)
        silent = await watch(SILENT_SECONDS)
        running += [tasks.create_task(page.report()) for page in pages]
        await asyncio.sleep(HEARTBEAT_SECONDS)
        alive = await watch(2 * WAIT_SECONDS)
        for task in running:
            task.cancel()
    return silent, alive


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
