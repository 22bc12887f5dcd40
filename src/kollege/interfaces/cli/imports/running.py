"""What the import commands share: their options, and showing progress."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kollege.interfaces.cli.output import CommandError, Misuse

if TYPE_CHECKING:
    from kollege.administration.imports.common.importer import Progress
    from kollege.core.site import Site

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and write nothing.")]
DateOrder = Annotated[Literal["day-first", "month-first"] | None, typer.Option(help="For dates such as 03/04/2027.")]
PeopleMap = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="NAME=HANDLE", help="This name or address is that member, or - for nobody. Repeat for more."
    ),
]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """From an option that is repeated, such as `--map NAME=HANDLE`."""
    found: dict[str, str] = {}
    for text in given or ():
        source, _, target = (part.strip() for part in text.rpartition("="))
        if not (source and target):
            raise Misuse(f"{option}: '{text}' needs what the file says, then =, then what it is to become.")
        if found.setdefault(source, target) != target:
            raise Misuse(f"{option}: '{source}' cannot become both '{found[source]}' and '{target}'.")
    return found


@contextmanager
def importing(*, checks: str, writes: str) -> Iterator[tuple["Site", "Progress"]]:
    """`checks` and `writes` name what progress counts in the two stages."""
    from kollege.interfaces.cli.installation import as_last_served, opened, read_settings

    try:
        with opened(as_last_served(read_settings())) as site, _Progress(checks, writes) as progress:
            yield site, progress
    except KeyboardInterrupt:
        raise CommandError("unavailable", "Interrupted. The same command goes on where this one stopped.") from None


class _Progress:
    """On standard error: one line that a terminal rewrites, or now and then a new line for a log."""

    def __init__(self, checks: str, writes: str) -> None:
        self._units = {"checking": checks, "importing": writes}
        self._rewrites = sys.stderr.isatty()
        self._shown_at = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._shown_at >= (0.2 if self._rewrites else 10):
            self._shown_at = time.monotonic()
            line = f"{stage.capitalize()}: {done:,}{f' of {total:,}' if total else ''} {self._units[stage]}"
            print(f"\r{line}\x1b[K" if self._rewrites else f"{line}\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._rewrites:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
