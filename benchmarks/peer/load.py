"""Sixteen connections, each sending its next request as soon as the last is answered."""

import asyncio
import gc
import math
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from benchmarks import http
from benchmarks.http import Connection
from benchmarks.peer.api import WARM_UP_SECONDS, Call, Series
from benchmarks.process import PATIENCE_SECONDS, Server

CONNECTIONS = 16
LONGEST_SECONDS = 900

Note = TypeVar("Note")
T = TypeVar("T")
Calls = Iterable[tuple[Note, Call[T] | Series[T]]]


@dataclass(frozen=True)
class Rate:
    per_second: float
    # CPU seconds for each call.
    server_cost: float
    own_cost: float


@dataclass(frozen=True)
class Outcome(Generic[Note, T]):
    results: list[tuple[Note, T]]
    rate: Rate


async def drive(server: Server, calls: Calls[Note, T], seconds: float = math.inf) -> Outcome[Note, T]:
    """Until the calls or the seconds run out. Replies are read after the clock has stopped, and paired with notes."""
    remaining = iter(calls)
    answered: list[tuple[Note, Call[T] | Series[T], Any]] = []

    async def work(connection: Connection) -> None:
        for note, call in remaining:
            answered.append((note, call, await call.send(connection)))
            if time.perf_counter() - started > seconds:
                return

    async with AsyncExitStack() as stack, asyncio.timeout(min(seconds, LONGEST_SECONDS) + PATIENCE_SECONDS):
        connections = [await stack.enter_async_context(http.connect(server.port)) for _ in range(CONNECTIONS)]
        gc.disable()  # A collection would stall all sixteen.
        stack.callback(gc.enable)
        started, server_cpu, own_cpu = time.perf_counter(), server.cpu_seconds(), time.process_time()
        await asyncio.gather(*map(work, connections))
        count = len(answered)
        rate = Rate(
            per_second=count / (time.perf_counter() - started),
            server_cost=(server.cpu_seconds() - server_cpu) / count,
            own_cost=(time.process_time() - own_cpu) / count,
        )
    return Outcome([(note, call.read(reply)) for note, call, reply in answered], rate)


async def measure(
    server: Server, calls: Calls[Note, T], seconds: float, warm_up_seconds: float = WARM_UP_SECONDS
) -> Outcome[Note, T]:
    """The results include the warm-up's, and the rate does not."""
    remaining = iter(calls)
    warm_up = await drive(server, remaining, warm_up_seconds)
    timed = await drive(server, remaining, seconds)
    return Outcome(warm_up.results + timed.results, timed.rate)
