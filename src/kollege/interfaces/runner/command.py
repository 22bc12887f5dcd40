"""What a run's command is given: its arguments, its folder, its environment and its files."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class BadCommand(Exception):
    """No run of it could go well, so no item is leased for it."""


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    environment: dict[str, str]
    folder: Path
    prompt: Path
    scratch: Path
    """Holds all that is deleted after the run."""


class Command:
    """Any program, as the user gave it. A preset overrides `start`, `furnish`, `answer` and `errors`."""

    start: Sequence[str] = ()
    """What comes before the user's arguments."""

    def __init__(
        self, arguments: Sequence[str], *, url: str, own_token: str, environment: Mapping[str, str], folder: Path | None
    ) -> None:
        if any(own_token in argument for argument in arguments):
            raise BadCommand(
                "The command's arguments hold the agent's own token. Leave it out: each run gets a token of its own, "
                "in the variable KOLLEGE_TOKEN and in the file {mcp_config}."
            )
        program, *rest = *self.start, *arguments
        if not (found := shutil.which(program)):
            raise BadCommand(f"The command {program!r} was not found, or is not executable.")
        self._program = str(Path(found).absolute())
        self._arguments = rest if folder else [_anchored(argument) for argument in rest]
        self._url, self.environment, self._folder = url, environment, folder

    def furnish(self, home: Path) -> dict[str, str]:
        """Fills a folder that lasts for one run, and gives the variables that lead the program there."""
        return {}

    def answer(self, launch: Launch, output: bytes) -> bytes:
        return output

    def errors(self, output: bytes) -> Iterator[str]:
        """Why it failed, if it says so on standard output."""
        yield from ()

    @contextmanager
    def prepared(self, account_id: str, run: dict[str, Any], prompt: str) -> Iterator[Launch]:
        mcp_url = f"{self._url}/mcp"
        server = {"type": "http", "url": mcp_url, "headers": {"Authorization": f"Bearer {run['token']}"}}
        mcp_config = json.dumps({"mcpServers": {"kollege": server}})
        with tempfile.TemporaryDirectory(prefix="kollege-run-", ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            folder, home = self._folder or scratch / "work", scratch / "home"
            home.mkdir()
            folder.mkdir(exist_ok=True)
            config_file = private_file(scratch / "mcp.json", mcp_config)
            arguments = [
                argument.replace("{mcp_config}", str(config_file)).replace("{mcp_url}", mcp_url)
                for argument in self._arguments
            ]
            environment = {
                **self.environment,
                **self.furnish(home),
                "PWD": str(folder),
                "KOLLEGE_URL": self._url,
                "KOLLEGE_TOKEN": run["token"],
                "KOLLEGE_ACCOUNT_ID": account_id,
                "KOLLEGE_MCP_CONFIG": mcp_config,
                "KOLLEGE_MCP_CONFIG_FILE": str(config_file),
                "KOLLEGE_ITEM_FILE": str(private_file(scratch / "item.json", json.dumps(run["item"]))),
            }
            prompt_file = private_file(scratch / "prompt.txt", prompt)
            yield Launch([self._program, *arguments], environment, folder, prompt_file, scratch)


def _anchored(argument: str) -> str:
    """`python agent.py` must find its script from the run's empty folder. A bare word is never taken for a file."""
    try:
        names_file = ("." in argument or "/" in argument) and Path(argument).is_file()
    except OSError:  # Too long for a file's name.
        return argument
    return str(Path(argument).absolute()) if names_file else argument


def private_file(path: Path, text: str) -> Path:
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")
    return path
