"""Run each workload on each side in turn. Only one server is ever running."""

import sys
import tempfile
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager
from enum import StrEnum
from itertools import repeat
from pathlib import Path

import uvloop

from benchmarks.cache import progress
from benchmarks.interfaces import MCP_ERAS, Mcp
from benchmarks.peer import bare_server
from benchmarks.peer.api import Call, Side
from benchmarks.peer.figures import Figures
from benchmarks.peer.kollege_side import kollege_sides
from benchmarks.peer.load import Rate, measure
from benchmarks.peer.synapse_side import synapse_side
from benchmarks.peer.wake import send_to_wake
from benchmarks.peer.workloads import WORKLOADS
from benchmarks.process import Server, serving
from tests.support.postgres import free_port


class Work(StrEnum):
    whoami = "whoami"
    send = "send"
    read = "read"
    dm = "dm"
    search = "search"
    wake = "wake"


def compare(
    cache: Path, work: Collection[Work], *, seconds: float, wakes: int, with_peer: bool, synapse_venv: Path | None
) -> Iterator[str]:
    """Gives the report, paragraph by paragraph."""
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        peers = [synapse_side(cache, Path(scratch), synapse_venv)] if with_peer else []
        figures = Figures([*uvloop.run(kollege_sides(Path(scratch))), *peers])
        uvloop.run(_measure(figures, work, seconds, wakes))
    return figures.paragraphs()


async def _measure(figures: Figures, work: Collection[Work], seconds: float, wakes: int) -> None:
    @asynccontextmanager
    async def idle(side: Side) -> AsyncIterator[Server]:
        async with side.start() as server:
            await server.settle()
            figures.note_start(side, server)
            yield server

    for name in work:
        for side in figures.sides:
            progress(f"{name}: {side.name}")
            async with idle(side) as server:
                if name == "wake":
                    figures.wakes[side.name] = await send_to_wake(server, side, wakes)
                else:
                    title, workload = WORKLOADS[name]
                    figures.rates[title][side.name] = await workload(server, side, seconds)
        if name == "whoami":
            figures.bare = {era.name: await _bare_rate(era, seconds) for era in MCP_ERAS}


async def _bare_rate(era: Mcp, seconds: float) -> Rate:
    port = free_port()
    async with serving([sys.executable, bare_server.__file__, str(port)], port, "/") as server:
        call = Call(era.request("none", "do_nothing", {}), era.result)
        outcome = await measure(server, repeat((None, call)), seconds)
    assert all(result == {"ok": True} for _, result in outcome.results)
    return outcome.rate
