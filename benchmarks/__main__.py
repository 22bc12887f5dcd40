"""The command line behind scripts/bench."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from benchmarks.busy.run import Strain, time_under_strain
from benchmarks.cache import DEFAULT_CACHE
from benchmarks.data.size import SIZES
from benchmarks.deliveries import time_deliveries
from benchmarks.hosted import time_hosted
from benchmarks.imports.uploads import time_uploads
from benchmarks.installation import Backend
from benchmarks.peer.compare import Plan, compare
from benchmarks.peer.workloads import Work
from benchmarks.photos import time_photos
from benchmarks.runs import time_runs
from benchmarks.slack_import import time_import
from benchmarks.tools import time_tools
from benchmarks.web import time_web
from kollege.interfaces.server import allow_many_connections
from tests.support.browser.chromium import find_chromium, launched

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


class SizeName(StrEnum):
    small = "small"
    medium = "medium"
    large = "large"
    tenfold = "tenfold"


Cache = Annotated[Path, Option(help="Where generated data is kept. The servers' data is on this disk too.")]


@app.command()
def tools(
    database: Annotated[list[Backend] | None, Option(help="Repeat for both. By default SQLite.")] = None,
    size: Annotated[list[SizeName] | None, Option(help="Repeat for more. By default medium and large.")] = None,
    only: Annotated[list[str] | None, Option(help="A tool. Repeat for more.")] = None,
    calls: Annotated[int, Option(min=1, max=100_000, help="For each case, interface and size.")] = 100,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Time every tool through the JSON API and both MCP eras."""
    sizes = [SIZES[name] for name in size or [SizeName.medium, SizeName.large]]
    _print(time_tools(cache.absolute(), database or [Backend.sqlite], sizes, only or [], calls))


@app.command()
def runs(
    database: Annotated[list[Backend] | None, Option(help="Repeat for both. By default SQLite.")] = None,
    size: Annotated[list[SizeName] | None, Option(help="Repeat for more. By default small and large.")] = None,
    calls: Annotated[int, Option(min=1, max=5_000, help="For each read, token and interface.")] = 500,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Time typical reads with a run's token against the same with an ordinary one."""
    sizes = [SIZES[name] for name in size or [SizeName.small, SizeName.large]]
    _print(time_runs(cache.absolute(), database or [Backend.sqlite], sizes, calls))


@app.command()
def hosted(
    database: Backend = Backend.sqlite,
    size: SizeName = SizeName.large,
    mentions: Annotated[int, Option(min=1, max=5_000, help="Each is timed until the model is asked.")] = 100,
    seconds: Annotated[float, Option(min=0.1, max=30, help="For each rate of sends.")] = 5,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Mention a hosted agent, and send messages while fifty of its runs wait for a slow model."""
    _print(time_hosted(cache.absolute(), database, SIZES[size], mentions, seconds))


@app.command()
def deliveries(
    database: Backend = Backend.sqlite,
    size: SizeName = SizeName.large,
    messages: Annotated[int, Option(min=1, max=5_000, help="Each is timed until the receiver has it.")] = 30,
    seconds: Annotated[float, Option(min=0.1, max=30, help="For each rate of sends.")] = 5,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Time an outgoing webhook's deliveries, and send messages while webhooks follow the account's events."""
    _print(time_deliveries(cache.absolute(), database, SIZES[size], messages, seconds))


@app.command()
def peer(
    only: Annotated[list[Work] | None, Option(help="Repeat for more. By default all.")] = None,
    database: Annotated[Backend, Option(help="With postgres, it is set beside Kollege on SQLite.")] = Backend.sqlite,
    with_peers: Annotated[bool, Option("--peer/--no-peer", help="Measure Synapse and Gitea too.")] = True,
    synapse_venv: Annotated[Path | None, Option(exists=True, help="By default one is made in the cache.")] = None,
    gitea: Annotated[Path | None, Option(exists=True, help="The program. By default micromamba fetches it.")] = None,
    seconds: Annotated[float, Option(min=0.1, max=60, help="For each round of a rate, after the warm-up.")] = 1.5,
    wakes: Annotated[int, Option(min=1, max=5_000, help="Sends that are timed until they wake a wait.")] = 500,
    rounds: Annotated[int, Option(min=1, max=99, help="Rates are those of the middle one.")] = 3,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Run Kollege side by side with Matrix Synapse for chat, and with Gitea for tasks."""
    plan = Plan(only or list(Work), seconds, rounds, wakes)
    _print(compare(cache.absolute(), database, plan, with_peers=with_peers, synapse_venv=synapse_venv, gitea=gitea))


@app.command()
def busy(
    only: Annotated[list[Strain] | None, Option(help="Repeat for more. By default all.")] = None,
    database: Backend = Backend.sqlite,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Strain one server with open waits and pages, and with slow reads beside sends."""
    _print(time_under_strain(cache.absolute(), database, only or list(Strain)))


@app.command("import")
def slack_import(
    database: Annotated[list[Backend] | None, Option(help="Repeat for both. By default SQLite.")] = None,
    messages: Annotated[int, Option(min=1, help="In the generated export.")] = 1_000_000,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Import a generated Slack export."""
    _print(time_import(cache.absolute(), database or [Backend.sqlite], messages))


@app.command()
def uploads(
    database: Annotated[list[Backend] | None, Option(help="Repeat for both. By default SQLite.")] = None,
    tasks: Annotated[int, Option(min=1, help="In the generated export of Jira.")] = 50_000,
    entries: Annotated[int, Option(min=1, help="In the generated export of Toggl.")] = 200_000,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Import tasks and hours through a running server, and time sends meanwhile."""
    _print(time_uploads(cache.absolute(), database or [Backend.sqlite], tasks, entries))


@app.command()
def web(
    database: Backend = Backend.sqlite,
    size: SizeName = SizeName.large,
    rounds: Annotated[int, Option(min=1, max=100, help="Each starts with an empty browser cache.")] = 5,
    only: Annotated[list[str] | None, Option(help="A screen in the sidebar, such as tasks. Repeat for more.")] = None,
    cache: Cache = DEFAULT_CACHE,
) -> None:
    """Weigh the web app's first load, and time opening channels and each other screen."""
    with launched(_chromium()) as chromium:
        _print(time_web(chromium, cache.absolute(), database, SIZES[size], rounds, only or []))


@app.command()
def photos(
    count: Annotated[int, Option(min=1, max=40, help="One to a message.")] = 20, cache: Cache = DEFAULT_CACHE
) -> None:
    """Open a channel of phone photos over a mobile line, with previews and with the originals."""
    with launched(_chromium()) as chromium:
        _print(time_photos(chromium, cache.absolute(), count))


def _chromium() -> str:
    if not (program := find_chromium()):
        raise SystemExit("Chromium is not installed: chromium was not found.")
    return str(program)


def _print(paragraphs: Iterable[str]) -> None:
    for paragraph in paragraphs:
        print(paragraph, flush=True)


allow_many_connections()
app(prog_name="scripts/bench")
