"""Run each workload on each side in turn. Only one server is ever at work."""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import uvloop

from benchmarks import http, report
from benchmarks.cache import progress
from benchmarks.installation import Backend, throwaway_postgres
from benchmarks.interfaces import MCP_ERAS
from benchmarks.peer import bare_server, chat_work, crowd, task_work
from benchmarks.peer.api import CONNECTIONS, Call, ChatApi, Side
from benchmarks.peer.figures import Figures, Measured
from benchmarks.peer.gitea_side import gitea_side
from benchmarks.peer.kollege_side import Gather, kollege_sides, postgres_sides
from benchmarks.peer.load import Load
from benchmarks.peer.synapse_side import synapse_side
from benchmarks.peer.wake import send_to_wake
from benchmarks.peer.workloads import Work, Workload, assert_equal
from benchmarks.process import Server, serving
from kollege.core.due import TICK_SECONDS
from tests.support.servers.postgres import free_port
from tests.support.transports import KOLLEGE, environment

COMMANDS = 21
# A server's memory is read once its timers have rung for the first time.
RESTING_SECONDS = TICK_SECONDS + 2


@dataclass(frozen=True)
class Plan:
    work: Collection[Work]
    seconds: float
    rounds: int
    wakes: int


def compare(
    cache: Path, backend: Backend, plan: Plan, *, with_peers: bool, synapse_venv: Path | None, gitea: Path | None
) -> Iterator[str]:
    """Gives the report, paragraph by paragraph."""
    started, for_tasks = time.perf_counter(), {workload.work for workload in task_work.WORKLOADS}
    cache.mkdir(parents=True, exist_ok=True)
    yield f"{report.machine()}\n"
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=cache)))
        postgres = stack.enter_context(throwaway_postgres(durable=True)) if backend == "postgres" else None

        def own(handles: list[str], gather: Gather) -> list[Side[Any]]:
            sides = uvloop.run(kollege_sides(scratch, handles, gather))
            return [sides[0], *uvloop.run(postgres_sides(scratch, handles, gather, postgres))] if postgres else sides

        if set(plan.work) - for_tasks:
            synapse = synapse_side(cache, scratch, synapse_venv) if with_peers else None
            figures = Figures("Chat", own(crowd.CHAT_HANDLES, crowd.gather_in_channels), synapse, backend)
            uvloop.run(_measure_chat(figures, plan))
            yield from figures.paragraphs()
        if set(plan.work) & for_tasks:
            peer = gitea_side(cache, gitea) if with_peers else None
            figures = Figures("Tasks", own(crowd.TASK_HANDLES, crowd.gather_in_workspaces), peer, backend)
            uvloop.run(_measure_rates(figures, task_work.WORKLOADS, plan))
            yield from figures.paragraphs()
    yield f"The run took {(time.perf_counter() - started) / 60:.1f} minutes."


async def _measure_chat(figures: Figures, plan: Plan) -> None:
    await _measure_rates(figures, chat_work.WORKLOADS, plan)
    if Work.whoami in plan.work and figures.backend == "sqlite":
        figures.bare = await _bare_rates(plan)
    for side in figures.sides if Work.wake in plan.work else ():
        progress(f"send to wake: {side.name}")
        async with _idle(figures, side) as server:
            await asyncio.sleep(RESTING_SECONDS)
            figures.idle_megabytes[side] = server.memory_megabytes()
            figures.wakes[side] = await send_to_wake(server, side, plan.wakes)
    if Work.command in plan.work:
        async with _idle(figures, figures.own[0]) as server:
            figures.commands = [_time_command(server, figures.own[0]) for _ in range(COMMANDS)]


async def _measure_rates(figures: Figures, workloads: Sequence[Workload[Any]], plan: Plan) -> None:
    """Each side warms up once. Then they take turns, so that a change in the machine's speed meets them all."""
    for workload in (each for each in workloads if each.work in plan.work):
        for seating, seats in workload.seatings.items():
            async with AsyncExitStack() as stack:
                running, measured = {}, {}
                for side in figures.sides:
                    progress(f"{workload.title} {seating}".strip() + f": {side.name}")
                    server = await stack.enter_async_context(_idle(figures, side))
                    load = await stack.enter_async_context(workload.load(server, side, seats(side.crowd)))
                    running[side], measured[side] = (server, load), Measured(await load.warm_up())
                    await server.settle()
                for _ in range(plan.rounds):
                    for side, (server, load) in running.items():
                        for connections in side.connections:
                            measured[side].rounds[connections].append(await load.rate(plan.seconds, connections))
                        await server.settle()
            figures.rates[workload.title][seating] = measured


@asynccontextmanager
async def _idle(figures: Figures, side: Side[Any]) -> AsyncIterator[Server]:
    async with side.start() as server:
        async with http.connect(server.port) as connection:
            await side.api.whoami(side.crowd.users[0]).over(connection)  # The first call over MCP loads the SDK.
        await server.settle()
        figures.starts[side].append(server.startup_seconds)
        yield server


def _time_command(server: Server, side: Side[ChatApi]) -> float:
    user = side.crowd.users[0]
    env = environment(KOLLEGE_URL=f"http://127.0.0.1:{server.port}", KOLLEGE_TOKEN=user.token)
    started = time.perf_counter()
    printed = subprocess.run([*KOLLEGE, "call", "whoami", "--json"], env=env, check=True, capture_output=True).stdout
    seconds = time.perf_counter() - started
    assert json.loads(printed)["current_user"]["handle"] == user.handle
    return seconds


async def _bare_rates(plan: Plan) -> dict[str, Measured]:
    port, measured = free_port(), {}
    async with serving([sys.executable, bare_server.__file__, str(port)], port, "/") as server:
        for era in MCP_ERAS:
            call = Call(era.request("none", "do_nothing", {}), era.result)
            load = Load(server, repeat(({"ok": True}, call)), assert_equal, turns=1)
            measured[era.name] = each = Measured(await load.warm_up())
            each.rounds[CONNECTIONS] = [await load.rate(plan.seconds) for _ in range(plan.rounds)]
    return measured
