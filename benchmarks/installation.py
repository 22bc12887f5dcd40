"""A throwaway copy of a generated account, on either database."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from benchmarks.cache import fingerprint, prepared
from benchmarks.data.generate import generate
from benchmarks.data.size import Size
from benchmarks.data.team import Team
from kollege.core.due import Ticker
from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.core.text import words
from kollege.db.migrate import MIGRATIONS, known_revisions
from kollege.identity.tokens.tables import tokens
from tests.support.servers.postgres import Postgres, find_binaries


class Backend(StrEnum):
    sqlite = "sqlite"
    postgres = "postgres"


@dataclass(frozen=True)
class Installation:
    site: Site
    team: Team


@contextmanager
def installation(cache: Path, backend: Backend, size: Size) -> Iterator[Installation]:
    original = prepared(cache, f"{backend}-{size.name}", _version(size), lambda into: _generate(into, backend, size))
    with ExitStack() as stack:
        # Beside the cache, because the system's temporary folder may be in memory, where a commit costs nothing.
        data = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=cache))) / "data"
        shutil.copytree(original / "data", data)
        url = None
        if backend == "postgres":
            server = stack.enter_context(throwaway_postgres(durable=True))
            _restore(server, original / "cluster")
            url = server.url("postgres")
        site = stack.enter_context(closing(Site.open(Settings(data=data, database_url=url, rate_limit=0))))
        with site.operate("benchmark") as tx:
            # As if everyone were at work. A token's first call in five minutes also writes this.
            tx.update(tokens, {}, last_used_at=tx.now)
        # Or the day's sweep, which finds a year's old events, would run beside whatever is measured first.
        with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one.
            thread.submit(asyncio.run, Ticker(site, lambda: None).tick()).result()
        os.sync()  # Or the first commits would wait for the copy to reach the disk.
        yield Installation(site, Team.model_validate_json((original / "team.json").read_bytes()))


def _version(size: Size) -> str:
    """Of the sizes, only this one's values count, so that a change to another leaves its data as it is."""
    generator = (path for path in Path(__file__).with_name("data").glob("*.py") if path.name != "size.py")
    sources = [*generator, *MIGRATIONS.glob("versions/*.py"), Path(words.__file__)]
    return f"{known_revisions()[-1]}-{fingerprint(sources, repr(size))}"


def _generate(folder: Path, backend: Backend, size: Size) -> None:
    with ExitStack() as stack:
        server = stack.enter_context(throwaway_postgres(durable=False)) if backend == "postgres" else None
        settings = Settings(data=folder / "data", database_url=server and server.url("postgres"))
        with closing(Site.open(settings)) as site:
            (folder / "team.json").write_text(generate(site, size).model_dump_json())
        if server:
            server.stop()
            shutil.copytree(server.folder / "data", folder / "cluster")
            server.start()


@contextmanager
def throwaway_postgres(*, durable: bool) -> Iterator[Any]:
    if not (binaries := find_binaries()):
        raise SystemExit("PostgreSQL is not installed: initdb was not found.")
    server = Postgres(binaries, durable=durable)
    try:
        yield server
    finally:
        server.remove()


def _restore(server: Any, cluster: Path) -> None:
    server.stop()
    data = server.folder / "data"
    shutil.rmtree(data)
    shutil.copytree(cluster, data)
    for path in (data, *data.rglob("*")):
        shutil.chown(path, server.folder.owner())
    server.start()
