"""Time every tool through every interface, one call at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path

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
# For each case, one cell for each interface.
Cells = list[list[str]]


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
        yield f"{database}. Median / 99th percentile of {calls} calls, in ms.\n"
        head = ["tool", *(f"{interface.name}, {size.name}" for interface in INTERFACES for size in sizes)]
        yield report.table(
            head,
            (
                [case.label, *(cells[row][column] for column in range(len(INTERFACES)) for cells in by_size)]
                for row, (_, case) in enumerate(chosen)
            ),
        )


async def _time_all(installed: Installation, chosen: Chosen, calls: int) -> Cells:
    async with serving_kollege(installed.site.settings) as server, http.connect(server.port) as connection:
        cells = []
        for operation, case in chosen:
            trials = [Trial(installed, connection, operation, interface) for interface in INTERFACES]
            for trial in trials:
                await run_case(case, trial)  # The first call compiles the tool's statements.
                jsonschema.validate(trial.last_result, operation.output_schema)
                trial.seconds.clear()
            # In turns, so that what one interface's calls write does not weigh on the next one's alone.
            for trial in trials * calls:
                await run_case(case, trial)
            cells.append([report.latency(trial.seconds) for trial in trials])
        return cells


async def run_case(case: Case, trial: Trial) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await case.script(trial)
    except Exception as error:
        error.add_note(f"In the case {case.label}. Its last result: {str(trial.last_result)[:1_000]}")
        raise
