"""`kollege backup` and `kollege restore`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from kollege.interfaces.cli.options import AsJson
from kollege.interfaces.cli.output import show


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The zip file to write. An earlier backup is replaced.")],
    as_json: AsJson = False,
) -> None:
    """Save the whole installation, files included, while it runs."""
    from kollege.features.backup.backing_up import back_up

    _run(back_up, file, as_json, "Saved to {}. It holds everything, unencrypted: keep it as safe as the server.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `kollege backup`.")],
    as_json: AsJson = False,
) -> None:
    """Fill an empty installation from a backup, on either database."""
    from kollege.features.backup.restoring import restore

    _run(restore, file, as_json, "Restored from {}. Start the server now, or restart it if it runs.")


def _run(work: Callable[..., Any], file: Path, as_json: bool, outcome: str) -> None:
    from kollege.interfaces.cli.installation import opened, read_settings, using_file

    with opened(read_settings()) as site, using_file(file):
        manifest = work(site, file)
    counts = {name: manifest.rows[name] for name in ("accounts", "users", "messages")} | {"files": manifest.files}
    summary = ", ".join(f"{name}: {count}" for name, count in counts.items())
    show(
        {"file": str(file), "created_at": manifest.created_at, **counts}, as_json, f"{outcome.format(file)}\n{summary}"
    )
