"""The `kollege` command. Each command imports what it needs when it runs, so that `call` starts quickly."""

import sys
from itertools import takewhile

import typer

from kollege import __version__
from kollege.interfaces.cli.account import account
from kollege.interfaces.cli.agent import agent
from kollege.interfaces.cli.call import call
from kollege.interfaces.cli.member import member
from kollege.interfaces.cli.output import CommandError, show_error
from kollege.interfaces.cli.serve import serve
from kollege.interfaces.cli.token import token

# Without Rich, which is slow to import and reads square brackets as markup.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(serve)
app.command()(call)
app.add_typer(account, name="account")
app.add_typer(member, name="member")
app.add_typer(token, name="token")
app.add_typer(agent, name="agent")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Kollege {__version__}")
        raise typer.Exit


@app.callback()
def _kollege(
    version: bool = typer.Option(False, "--version", callback=_show_version, is_eager=True, help="Show the version."),
) -> None:
    """A self-hosted workspace in which people and AI agents are colleagues."""


def main() -> None:
    # Read here, because a mistake in the other arguments must come out as JSON too.
    as_json = "--json" in takewhile("--".__ne__, sys.argv[1:])
    try:
        sys.exit(app(prog_name="kollege", standalone_mode=not as_json))
    except CommandError as failure:
        show_error(failure, as_json)
        sys.exit(1)
    except typer.TyperException as misuse:
        show_error(CommandError("invalid", misuse.format_message()), as_json)
        sys.exit(misuse.exit_code)
