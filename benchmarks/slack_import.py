"""Time `kollege import slack` as a process of its own, and hold what it stored against what the export holds."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil

from benchmarks import report
from benchmarks.installation import Backend, throwaway_postgres
from benchmarks.slack_export import write_export
from kollege.core.settings import Settings
from kollege.core.site import Site
from tests.support.transports import KOLLEGE, environment

HEAD = ("database", "messages", "seconds", "CPU seconds", "messages a second", "peak memory, MB")


def time_import(cache: Path, backends: Sequence[Backend], messages: int) -> Iterator[str]:
    yield report.machine() + "\n"
    cache.mkdir(parents=True, exist_ok=True)
    rows = []
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        export = Path(scratch) / "export.zip"
        expected = write_export(export, messages)
        for backend in backends:
            with ExitStack() as stack:
                server = stack.enter_context(throwaway_postgres(durable=True)) if backend == "postgres" else None
                settings = Settings(data=Path(scratch) / backend, database_url=server and server.url("postgres"))
                seconds, cpu_seconds, memory = _import(settings, export, expected)
                figures = (messages, seconds, cpu_seconds, messages / seconds, memory / 1e6)
                rows.append([_check_stored(settings, messages), *(f"{figure:,.0f}" for figure in figures)])
    yield report.table(HEAD, rows)


def _import(settings: Settings, export: Path, expected: dict[str, int]) -> tuple[float, float, int]:
    """Seconds, and the CPU seconds and peak resident bytes of all its processes, sampled every 100 ms."""
    env = environment(settings)
    created = subprocess.check_output([*KOLLEGE, "account", "create", "Bench", "--admin", "boss", "--json"], env=env)
    command = [*KOLLEGE, "import", "slack", str(export), "--account", json.loads(created)["id"], "--json"]
    started, cpu_seconds, memory = time.perf_counter(), 0.0, 0
    with tempfile.TemporaryFile() as output, psutil.Popen(command, env=env, stdout=output) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                # The third and fourth are those of children that have ended.
                cpu_seconds = sum(sum(each.cpu_times()[:4]) for each in family)
                memory = max(memory, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        output.seek(0)
        summary = json.load(output)
    if {name: summary.get(name) for name in expected} != expected:
        raise SystemExit(f"The export holds {expected}, but the import reported {summary}.")
    return seconds, cpu_seconds, memory


def _check_stored(settings: Settings, messages: int) -> str:
    """Gives the database's description."""
    with closing(Site.open(settings)) as site, site.database.transaction(write=False) as connection:
        for table in ("messages", "search_entries"):
            if (stored := connection.execute(f"SELECT count(*) FROM {table}", {})[0][0][0]) != messages:
                raise SystemExit(f"The export holds {messages} messages, but {table} has {stored} rows.")
        return report.durability(site)
