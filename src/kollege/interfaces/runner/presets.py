"""Claude Code and Codex as commands that have Kollege's tools, the user's login, and nothing else of this machine.

Each run gets a new folder for the program's settings, so it finds no instructions, skills or memories, and leaves none.
Tokens are shared and never copied: a refresh token works once, so refreshing a copy would sign the user out.
`scripts/check-presets` tries all this on the real programs.
"""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from kollege.core.clock import system_clock
from kollege.interfaces.runner.command import Command, Launch, private_file


class ClaudeCode(Command):
    # Not --bare, which ignores a subscription's login, and not --safe-mode, which drops Kollege's tools too.
    start = shlex.split("""
        claude --print --restricted --tools "" --setting-sources "" --disable-slash-commands
        --strict-mcp-config --mcp-config {mcp_config} --allowedTools mcp__kollege__* --permission-mode dontAsk
        --no-chrome --no-session-persistence
    """)

    def furnish(self, home: Path) -> dict[str, str]:
        usual = self.environment.get("CLAUDE_CONFIG_DIR", "")
        with suppress(FileNotFoundError, ValueError):
            settings = json.loads((Path(usual or Path.home()) / ".claude.json").read_bytes())
            private_file(home / ".claude.json", json.dumps(_login_among(settings)))
        return {
            "CLAUDE_CONFIG_DIR": str(home),
            "CLAUDE_SECURESTORAGE_CONFIG_DIR": self.environment.get("CLAUDE_SECURESTORAGE_CONFIG_DIR", usual),
            "XDG_CACHE_HOME": str(home),
            "TMPDIR": str(home),
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
            "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
            "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def errors(self, output: bytes) -> Iterator[str]:
        yield from output.decode(errors="replace").splitlines()


def _login_among(settings: dict[str, Any]) -> dict[str, Any]:
    """Claude Code tells the model its user's e-mail address, and looks that up unless it has a fresh profile."""
    login = {name: settings[name] for name in ("primaryApiKey", "oauthAccount") if settings.get(name)}
    if account := login.get("oauthAccount"):
        account.update(emailAddress="", profileFetchedAt=system_clock())
    return login


class Codex(Command):
    FEATURES_OFF = """
        shell_tool unified_exec shell_snapshot view_image image_generation browser_use computer_use apps plugins
        tool_suggest hooks memories goals sleep_tool unbounded_connection_retries
    """
    # Without --json, it repeats the prompt and each tool's result on standard error, which is the runner's log.
    # Features are set by -c, since --disable fails for one that a version does not have.
    start = shlex.split("""
        codex exec - --json --output-last-message answer --ephemeral --skip-git-repo-check --sandbox read-only
        -c approval_policy=never -c web_search=disabled -c agents.enabled=false -c project_doc_max_bytes=0
        -c skills.include_instructions=false -c skills.bundled.enabled=false
        -c mcp_servers.kollege.url={mcp_url} -c mcp_servers.kollege.bearer_token_env_var=KOLLEGE_TOKEN
        -c mcp_servers.kollege.default_tools_approval_mode=approve -c mcp_servers.kollege.required=true
    """) + [f"--config=features.{name}=false" for name in FEATURES_OFF.split()]

    def furnish(self, home: Path) -> dict[str, str]:
        usual = Path(self.environment.get("CODEX_HOME") or Path.home() / ".codex")
        (home / "auth.json").symlink_to(usual.absolute() / "auth.json")
        (home / "tmp").mkdir()
        return {
            "CODEX_HOME": str(home),
            "HOME": str(home),  # It also looks for skills in ~/.agents.
            "TMPDIR": str(home / "tmp"),  # It warns about a home inside the temporary folder.
            "RUST_LOG": self.environment.get("RUST_LOG", "off"),  # Its log quotes what a tool refused.
            # No machine to work on. apply_patch has no switch, and would tell whether a guessed line is in a file.
            "CODEX_EXEC_SERVER_URL": "none",
        }

    def answer(self, launch: Launch, output: bytes) -> bytes:
        written = launch.folder / "answer"
        return written.read_bytes() if written.exists() else b""

    def errors(self, output: bytes) -> Iterator[str]:
        for line in output.splitlines():
            with suppress(ValueError):
                match json.loads(line):
                    case {"type": "turn.failed", "error": {"message": str(message)}}:
                        yield message


PRESETS: dict[str, type[Command]] = {"claude": ClaudeCode, "codex": Codex}
