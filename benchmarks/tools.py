"""Time every tool through every interface, one call at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import jsonschema
import uvloop

from benchmarks import cases, http, report
from benchmarks.cache import progress
from benchmarks.cases import Case
from benchmarks.data.size import Size
from benchmarks.installation import Backend, Installation, installation
from benchmarks.interfaces import INTERFACES
from benchmarks.process import PATIENCE_SECONDS, serving_kollege
from benchmarks.trial import Trial
from kollege.core.operation import Operation

Chosen = Sequence[tuple[Operation, Case]]
# For each case, the seconds through each interface.
Medians = list[list[float]]


def time_tools(
    cache: Path, backends: Sequence[Backend], sizes: Sequence[Size], only: Sequence[str], calls: int
) -> Iterator[str]:
    """Gives the report, paragraph by paragraph."""
    chosen = cases.load(only)
    yield f"{report.machine()}\n"
    for backend in backends:
        by_size = []
        for size in sizes:
            with installation(cache, backend, size) as installed:
                progress(f"Timing {len(chosen)} cases on {backend}, {size.name}")
                by_size.append(uvloop.run(_time_all(installed, chosen, calls)))
                database = report.durability(installed.site)
        yield f"{database}. Median of {calls} calls in ms: {' / '.join(size.name for size in sizes)}.\n"
        yield report.table(
            ["tool", *(interface.name for interface in INTERFACES), "growth"],
            ([case.label, *_cells([medians[row] for medians in by_size])] for row, (_, case) in enumerate(chosen)),
        )


def _cells(by_size: Sequence[list[float]]) -> list[str]:
    """The growth is the largest of any size over the first, through any interface."""
    by_interface = list(zip(*by_size, strict=True))
    growth = max(max(seconds) / seconds[0] for seconds in by_interface)
    return [*(" / ".join(map(report.milliseconds, seconds)) for seconds in by_interface), f"{growth:.1f}×"]


async def _time_all(installed: Installation, chosen: Chosen, calls: int) -> Medians:
    async with serving_kollege(installed.site.settings) as server, http.connect(server.port) as connection:
        medians = []
        for operation, case in chosen:
            trials = [Trial(installed, connection, operation, interface) for interface in INTERFACES]
            for trial in trials:
                await run_case(case, trial)  # The first call compiles the tool's statements.
                jsonschema.validate(trial.last_result, operation.output_schema)
                trial.seconds.clear()
            # In turns, so that what one interface's calls write does not weigh on the next one's alone.
            for trial in trials * calls:
                await run_case(case, trial)
            medians.append([median(trial.seconds) for trial in trials])
        return medians


async def run_case(case: Case, trial: Trial) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await case.script(trial)
    except Exception as error:
        error.add_note(f"In the case {case.label}. Its last result: {str(trial.last_result)[:1_000]}")
        raise
