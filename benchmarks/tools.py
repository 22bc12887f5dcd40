"""Time every tool through every interface, one call at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from statistics import median

import jsonschema
import uvloop

from benchmarks import cases, http, report
from benchmarks.cache import progress
from benchmarks.cases import Case
from benchmarks.data.size import Size
from benchmarks.installation import Backend, Installation, installation
from benchmarks.interfaces import INTERFACES, JSON_API
from benchmarks.process import PATIENCE_SECONDS, serving_kollege
from benchmarks.trial import Trial
from kollege.core.calls.operation import Operation

Chosen = Sequence[tuple[Operation, Case]]


def time_tools(
    cache: Path, backends: Sequence[Backend], sizes: Sequence[Size], only: Sequence[str], calls: int
) -> Iterator[str]:
    """Gives the report, paragraph by paragraph."""
    chosen = cases.load(only)
    yield f"{report.machine()}\n"
    for backend in backends:
        with ExitStack() as stack:
            accounts = [stack.enter_context(installation(cache, backend, size)) for size in sizes]
            progress(f"Timing {len(chosen)} cases on {backend}")
            rows = uvloop.run(_time_all(accounts, chosen, calls))
            database = report.durability(accounts[0].site)
        yield (
            f"{database}. Median of {calls} calls in ms: {' / '.join(size.name for size in sizes)}. The last columns "
            f"give the most that the time and the answer's length grow from {sizes[0].name}.\n"
        )
        yield report.table(["tool", *(interface.name for interface in INTERFACES), "time", "answer"], rows)


async def _time_all(accounts: Sequence[Installation], chosen: Chosen, calls: int) -> list[list[str]]:
    async with AsyncExitStack() as stack:
        served = []
        for installed in accounts:
            server = await stack.enter_async_context(serving_kollege(installed.site.settings))
            served.append((installed, await stack.enter_async_context(http.connect(server.port))))
        rows = []
        for operation, case in chosen:
            interfaces = INTERFACES if operation.is_tool else [JSON_API]
            by_interface = [[Trial(*each, operation, interface) for each in served] for interface in interfaces]
            trials = [trial for by_size in by_interface for trial in by_size]
            for trial in trials:
                await run_case(case, trial)  # The first call compiles the tool's statements.
                jsonschema.validate(trial.last_result, operation.output_schema)
                trial.seconds.clear()
            # In turns, so that neither earlier writes nor the machine's moods weigh on one column alone.
            for trial in trials * calls:
                await run_case(case, trial)
            rows.append([case.label, *_cells(by_interface)])
        return rows


def _cells(by_interface: list[list[Trial]]) -> list[str]:
    """The times, and then the most that the time and the answer's length grow from the first size."""
    seconds = [[median(trial.seconds) for trial in by_size] for by_size in by_interface]
    lengths = [median(trial.reply_bytes) for trial in by_interface[0]]
    return [
        *(" / ".join(map(report.milliseconds, by_size)) for by_size in seconds),
        *[""] * (len(INTERFACES) - len(seconds)),
        f"{max(max(by_size) / by_size[0] for by_size in seconds):.1f}×",
        f"{max(lengths) / lengths[0]:.1f}×",
    ]


async def run_case(case: Case, trial: Trial) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await case.script(trial)
    except Exception as error:
        error.add_note(f"In the case {case.label}. Its last result: {str(trial.last_result)[:1_000]}")
        raise
